"""The ladder's own parameters, and the cells that they choose."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from logicbench.configs.ladder import rungs
from logicbench.core.checks import one_of, some_of
from logicbench.core.parameters import Parameter, with_defaults

CONFIG = "constraint-ladder"
SOLVE, EXPLAIN = "solve", "explain"
DOMAINS = {
    SOLVE: ("graph_coloring", "latin_square", "history"),
    EXPLAIN: ("graph_coloring", "timetabling", "scheduling"),
}
SMALLEST, LARGEST = 10, 1000
PARAMETERS = {
    "task": Parameter(SOLVE, "solve or explain (default: solve)"),
    "size": Parameter(
        (10, 20, 40, 80, 160, 320),
        f"unknowns in a problem, {SMALLEST} to {LARGEST} (default: 10,20,40,80,160,320)",
    ),
    "domains": Parameter(None, "problem domains, with commas between (default: all)"),
}


class ConstraintCell(NamedTuple):
    task: str
    domain: str
    size: int

    @property
    def rung(self) -> int:
        return self.size

    @property
    def track(self) -> str:
        return f"{self.task}-{self.domain}"

    @property
    def label(self) -> str:
        return f"{self.track}-s{self.size}"


@dataclass(frozen=True)
class ConstraintLadderParameters:
    task: str
    size: tuple[int, ...]
    domains: tuple[str, ...]

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        values = with_defaults(given, PARAMETERS)
        task = one_of("task", values["task"], DOMAINS)
        return cls(
            task=task,
            size=rungs("size", values["size"], SMALLEST, LARGEST),
            domains=some_of("domains", f"{task} domain", values["domains"], DOMAINS[task]),
        )

    def cells(self) -> list[ConstraintCell]:
        return [
            ConstraintCell(self.task, domain, size) for size in self.size for domain in self.domains
        ]
