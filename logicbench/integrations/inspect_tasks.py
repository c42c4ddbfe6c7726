"""Inspect tasks, such as `inspect eval logicbench/world_ladder -T depth=4,16`."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import GenerateConfig, ModelOutput, get_model
from inspect_ai.scorer import (
    Metric,
    SampleScore,
    Score,
    Scorer,
    Target,
    mean,
    metric,
    scorer,
    stderr,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver

from logicbench.configs import CONFIGS, open_config
from logicbench.core.errors import InputError
from logicbench.integrations.harnesses import every_rate, figure_of
from logicbench.models.base import RAISED_LIMIT
from logicbench.models.errors import says_too_long
from logicbench.results.grading import row_info, samples_of


@task
def world_ladder(**parameters: Any) -> Task:
    """Takes seed, count, split, depth, context, style and families."""
    return _task("world-ladder", parameters)


@task
def constraint_ladder(**parameters: Any) -> Task:
    """Takes seed, count, split, task, size and domains."""
    return _task("constraint-ladder", parameters)


@task
def constraint_ladder_explain(**parameters: Any) -> Task:
    """Takes seed, count, split, size and domains."""
    return _task("constraint-ladder-explain", parameters)


@task
def logic_skeleton(**parameters: Any) -> Task:
    """Takes seed, count, split, length, entity_count, simulation_steps, families and unknown_fraction."""
    return _task("logic-skeleton", parameters)


@task
def default(**parameters: Any) -> Task:
    """The 77 constraint problems, or those in the folder `problems`."""
    return _task("default", parameters)


@task
def generated_constraints(**parameters: Any) -> Task:
    """Takes seed, count, split, size, domains and infeasible_fraction."""
    return _task("generated-constraints", parameters)


def _task(name: str, parameters: dict[str, Any]) -> Task:
    source = open_config(name, {"split": CONFIGS[name].splits[0], **parameters})
    if source.count is None:
        raise InputError("an evaluation needs a count of 1 or more")
    samples = [
        Sample(
            source.kind.prompt(row),
            id=row["id"],
            target=source.kind.target(row),
            metadata={
                **{column: value for column, value in row.items() if column != "prompt"},
                "question_key": row_info(row).question,
            },
        )
        for row in source.rows()
    ]
    return Task(
        MemoryDataset(samples, name=name),
        solver=ask(),
        scorer=checked_on_ladder() if source.kind.rung else checked(),
        version=source.version,
    )


@solver
def ask() -> Solver:
    """As in a run, a reply that a low default limit truncates is asked for again with a higher one."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        messages = list(state.messages)
        try:
            state = await generate(state)
        except RuntimeError as error:
            # Inspect knows only some servers' words for a prompt that is too long.
            said = getattr(error, "provider_message", None) or ""
            if not says_too_long(said):
                raise
            state.output = ModelOutput.from_content(str(state.model), said, "model_length")
        if not _hit_default_limit(state.output):
            return state
        with suppress(RuntimeError):  # the server will not go higher, so the first reply stands
            raised = GenerateConfig(max_tokens=RAISED_LIMIT)
            output = await get_model().generate(messages, config=raised)
            if output.stop_reason != "model_length":
                state.output, state.messages = output, [*messages, output.message]
        return state

    return solve


def _hit_default_limit(output: ModelOutput) -> bool:
    if output.stop_reason != "max_tokens" or get_model().config.max_tokens is not None:
        return False
    return output.usage is None or 2 * output.usage.output_tokens <= RAISED_LIMIT


@metric(scores="unreduced")  # several epochs are several samples of a row
def horizon() -> Metric:
    def fit(scores: list[SampleScore]) -> float:
        return figure_of("horizon", (each.score.metadata or {} for each in scores))

    return fit


@scorer(metrics={"*": [mean(), stderr()]})
def checked() -> Scorer:
    return _grader()


# One question at several contexts is one piece of evidence.
@scorer(metrics=[{"*": [mean(), stderr(cluster="question_key")]}, horizon()])
def checked_on_ladder() -> Scorer:
    return _grader()


def _grader() -> Scorer:
    async def grade(state: TaskState, target: Target) -> Score:
        row = state.metadata
        sample = replace(samples_of(row, state.output)[0], number=state.epoch)
        return Score(
            value=every_rate(sample),  # Inspect leaves NaN out of a mean
            answer=str(sample.score.answer),
            explanation=sample.score.reason,
            metadata=sample.abridged().to_json(),
        )

    return grade
