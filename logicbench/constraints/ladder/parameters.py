"""The ladder's own parameters, and the cells that they choose."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from logicbench.core.checks import one_of, some_of, with_defaults
from logicbench.core.ladders import rungs

CONFIG = "constraint-ladder"
SOLVE, EXPLAIN = "solve", "explain"
DOMAINS = {
    SOLVE: ("graph_coloring", "latin_square", "history"),
    EXPLAIN: ("graph_coloring", "timetabling", "scheduling"),
}
SMALLEST, LARGEST = 10, 1000
DEFAULTS: dict[str, Any] = {"task": SOLVE, "size": (10, 20, 40, 80, 160, 320), "domains": None}


class Cell(NamedTuple):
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
class Parameters:
    task: str
    size: tuple[int, ...]
    domains: tuple[str, ...]

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        values = with_defaults(given, DEFAULTS)
        task = one_of("task", values["task"], DOMAINS)
        return cls(
            task=task,
            size=rungs("size", values["size"], SMALLEST, LARGEST),
            domains=some_of("domains", f"{task} domain", values["domains"], DOMAINS[task]),
        )

    def cells(self) -> list[Cell]:
        return [Cell(self.task, domain, size) for size in self.size for domain in self.domains]
