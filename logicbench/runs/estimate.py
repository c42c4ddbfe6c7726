"""The requests that a fresh run would send, without sending any."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from logicbench.core.columns import Row, optional
from logicbench.runs.climbing import place_of
from logicbench.runs.folder import RunFolder
from logicbench.runs.renderer import CHUNK_ATTEMPTS, LONGEST_PLAN, Rendering
from logicbench.runs.roles import RENDERER, SOLVER
from logicbench.runs.solving import first_messages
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


def estimate(task: Task, lender: RunFolder | None) -> Estimate:
    by_role, by_rung = defaultdict[str, Load](Load), defaultdict[int, Load](Load)
    most_requests = 1 + task.repair_rounds * task.sampling[SOLVER].choices
    for row in lender.rendered if lender else task.source.rows():
        if task.renderer != TEMPLATE and lender is None:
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
    rendering = Rendering(row, chunk_size)
    load.add(len(rendering.plan_prompt()), most_requests=1)
    for chunk in rendering.chunks:
        load.add(len(rendering.chunk_prompt("", chunk)) + LONGEST_PLAN, CHUNK_ATTEMPTS)
