"""The requests that a fresh run would send, without sending any."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from logicbench.core.columns import Row, optional
from logicbench.core.terminal import table
from logicbench.models.endpoint import RENDERER, SOLVER
from logicbench.runs.plans import place_of
from logicbench.runs.renderer import RenderedFrom
from logicbench.runs.retelling import CHUNK_ATTEMPTS, LONGEST_PLAN, Retelling
from logicbench.runs.solver import first_messages
from logicbench.runs.tasks import TEMPLATE, Task

CHARACTERS_IN_A_TOKEN = 3


@dataclass
class Load:
    """Some requests, and the size of their inputs if none is repeated."""

    requests: int = 0
    most_requests: int = 0  # with every retry of a chunk and every repair
    characters: int = 0
    largest: int = 0
    tokens: int = 0
    most_tokens: int = 0  # in one request

    def add(self, characters: int, most_requests: int, tokens: int | None = None) -> None:
        self.requests += 1
        self.most_requests += most_requests
        self.characters += characters
        self.largest = max(self.largest, characters)
        if tokens is None:
            tokens = characters // CHARACTERS_IN_A_TOKEN
        self.tokens += tokens
        self.most_tokens = max(self.most_tokens, tokens)


class Estimate(NamedTuple):
    by_role: dict[str, Load]
    by_rung: dict[int, Load]  # the solver's


def estimate(task: Task, rendered_from: RenderedFrom | None) -> Estimate:
    by_role, by_rung = defaultdict[str, Load](Load), defaultdict[int, Load](Load)
    most_requests = 1 + task.repair_rounds * task.sampling[SOLVER].choices
    for row in task.source.rows():
        if rendered_from:
            row = rendered_from.lookup(row)
        elif task.renderer != TEMPLATE:
            _add_rendering(by_role[RENDERER], row, task.render_chunk_size)
        characters = sum(len(message["content"]) for message in first_messages(row, task))
        tokens = optional(row, "tokens")  # the row's own estimate, if it has one
        if isinstance(tokens, int):
            tokens += len(task.system or "") // CHARACTERS_IN_A_TOKEN
        else:
            tokens = None
        for load in (by_role[SOLVER], by_rung[place_of(task.source.kind, row).rung]):
            for _ in range(task.samples):
                load.add(characters, most_requests, tokens)
    return Estimate(dict(by_role), dict(sorted(by_rung.items())))


def _add_rendering(load: Load, row: Row, chunk_size: int) -> None:
    rendering = Retelling(row, chunk_size)
    load.add(len(rendering.plan_prompt()), most_requests=1)
    for chunk in rendering.chunks:
        load.add(len(rendering.chunk_prompt("", chunk)) + LONGEST_PLAN, CHUNK_ATTEMPTS)


def dry_run_tables(task: Task, estimate: Estimate) -> str:
    lines = [["role", "requests", "at most", "characters", "largest", "about tokens"]]
    for role, load in estimate.by_role.items():
        figures = (load.requests, load.most_requests, load.characters, load.largest, load.tokens)
        lines.append([role, *(f"{figure:,}" for figure in figures)])
    tables = [table(lines)]
    notes = [
        f"These are the inputs of a fresh run of {task.source.count:,} rows. Tokens are a row's own "
        f"estimate, or {CHARACTERS_IN_A_TOKEN} characters each.",
        '"At most" counts every retried chunk and repair round.',
    ]
    if rung := task.source.kind.rung:
        tables.insert(0, _by_rung(rung, estimate.by_rung))
        if not task.all_rungs:
            notes.append("A climb stops two rungs above the last one with a row solved.")
    return "\n\n".join([*tables, "\n".join([*notes, "Nothing was sent or written."])])


def _by_rung(name: str, loads: Mapping[int, Load]) -> str:
    lines, so_far = [[name, "requests", "about tokens", "in the largest", "up to here"]], 0
    for rung, load in loads.items():
        so_far += load.tokens
        figures = (rung, load.requests, load.tokens, load.most_tokens, so_far)
        lines.append([f"{figure:,}" for figure in figures])
    return table(lines)
