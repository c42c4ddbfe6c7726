"""Inspect tasks, such as `inspect eval logicbench/logic_skeleton -T seed=7`."""

import math
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState, generate

from logicbench.configs import open_config
from logicbench.core.errors import InputError
from logicbench.scoring.benchmarks import prompt
from logicbench.scoring.outcomes import outcome
from logicbench.scoring.scores import score
from logicbench.scoring.summary import MEANS, contributions


@task
def logic_skeleton(**parameters: Any) -> Task:
    """Takes seed, count, length, entity_count, simulation_steps, families and unknown_fraction."""
    return _task("logic-skeleton", parameters)


@task
def default(**parameters: Any) -> Task:
    """The 77 constraint problems, or those in the folder `problems`."""
    return _task("default", parameters)


@task
def generated_constraints(**parameters: Any) -> Task:
    """Takes seed, count, size, domains and infeasible_fraction."""
    return _task("generated-constraints", parameters)


def _task(name: str, parameters: dict[str, Any]) -> Task:
    source = open_config(name, parameters)
    if source.count is None:
        raise InputError("an evaluation needs a count of 1 or more")
    samples = [
        Sample(
            prompt(row),
            id=row["id"],
            target=row.get("answer") or row["reference_witness"] or "unsatisfiable",
            metadata={column: value for column, value in row.items() if column != "prompt"},
        )
        for row in source.rows()
    ]
    return Task(
        MemoryDataset(samples, name=name),
        solver=generate(),
        scorer=checked(),
        version=source.version,
    )


@scorer(metrics={"*": [mean(), stderr()]})
def checked() -> Scorer:
    async def grade(state: TaskState, target: Target) -> Score:
        verdict = score(state.metadata, state.output.completion)
        result = outcome(state.metadata, verdict)
        # Inspect leaves NaN out of a mean.
        values = dict.fromkeys(MEANS[result.benchmark], math.nan) | contributions(result)
        return Score(value=values, answer=str(verdict.answer), explanation=verdict.reason)

    return grade
