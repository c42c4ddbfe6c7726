"""What a reader may know of a constraint problem: its names, and the layouts that are natural to it."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from logicbench.constraints.kinds import WeightedCapacity
from logicbench.constraints.problem import Problem

UNSAT = "unsat"

Pairs = list[tuple[str, str]]


class Names:
    """Finds a name as it is written or, if that leaves no doubt, whatever its case, markup or number form."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = dict.fromkeys(names)

    def find(self, written: str) -> str | None:
        if written in self._exact:
            return written
        bare = written.strip(" \t*`\"'“”$")
        return bare if bare in self._exact else self._folded.get(_fold(bare))

    @cached_property
    def _folded(self) -> dict[str, str | None]:
        folded: dict[str, str | None] = {}
        for name in self._exact:
            key = _fold(name)
            folded[key] = None if key in folded else name
        return folded


def _fold(name: str) -> str:
    return name.casefold().replace("\\_", "_").removesuffix(".0")


class Shape:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.domains = problem.domains
        self.variables = Names(problem.domains)
        self.values = Names(value for domain in problem.domains.values() for value in domain)

    def assignment(self, pairs: Iterable[tuple[str, str]]) -> dict[str, str] | None:
        """The pairs as a dict, or None if they give some variable two values."""
        result: dict[str, str] = {}
        for variable, written in pairs:
            value = self.values.find(written) or written
            if result.setdefault(variable, value) != value:
                return None
        return result

    @cached_property
    def selected(self) -> str | None:
        """In a knapsack, the value of an item that is taken."""
        values = {c.value for c in self._problem.constraints if isinstance(c, WeightedCapacity)}
        if len(values) == 1 and all(
            len(domain) == 2 and values <= {*domain} for domain in self.domains.values()
        ):
            return values.pop()
        return None

    def selection(self, written: Sequence[str]) -> Pairs | None:
        """The assignment that takes these items and leaves the rest."""
        taken = {self.variables.find(item) for item in written}
        if self.selected is None or None in taken:
            return None
        return [
            (item, self.selected if item in taken else domain[domain[0] == self.selected])
            for item, domain in self.domains.items()
        ]

    @cached_property
    def cells(self) -> list[list[str]]:
        """The variables row by row, if each is named after a row and a column of one square."""
        side = math.isqrt(len(self.domains))
        if side < 2 or side * side != len(self.domains):
            return []
        places = {
            tuple(map(int, re.findall("[0-9]{1,9}", variable))): variable
            for variable in self.domains
        }
        for first in (0, 1):
            span = range(first, first + side)
            if all((row, column) in places for row in span for column in span):
                return [[places[row, column] for column in span] for row in span]
        return []

    def grid(self, rows: Sequence[Sequence[str]]) -> Pairs | None:
        if not rows or [len(row) for row in rows] != [len(row) for row in self.cells]:
            return None
        return [
            pair
            for cells, row in zip(self.cells, rows, strict=True)
            for pair in zip(cells, row, strict=True)
        ]
