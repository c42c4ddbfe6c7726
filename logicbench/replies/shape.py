"""What a reader may know of a constraint problem: its names, and the layouts that suit it."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from logicbench.constraints.constraint_types import WeightedCapacity
from logicbench.constraints.problem import Problem
from logicbench.replies.scanning import plainly_typed

UNSAT = "unsat"

_MARKUP = " \t*`\"'“”$"
_EMPTY_STRINGS = ('""', "''", "“”")
_NUMBER = re.compile("[0-9]{1,9}")
_LIGHT_STATES = {"on": "lit", "off": "dark", "unlit": "dark"}


class ValuePair(NamedTuple):
    variable: str
    value: str  # as the reply wrote it


def folded(name: str) -> str:
    """`name` without what makes no difference: case, "the", and how accents or numbers are written."""
    name = name.casefold()
    if not name.isascii():
        name = unicodedata.normalize("NFC", plainly_typed(name)).replace("\uff1a", ":")
    return name.replace("\\_", "_").removeprefix("the ").removesuffix(".0")


class NameIndex:
    """Finds a name as it is written or, if that leaves no doubt, as it is when folded."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = dict.fromkeys(names)

    def find(self, written: str | None) -> str | None:
        """The result may be the empty string, so compare it with None."""
        if written is None or written in self._exact:
            return written
        bare = written.strip(_MARKUP)
        return bare if bare in self._exact else self._folded.get(folded(bare))

    def in_prose(self, written: str) -> str | None:
        """Outside JSON a blank is no name: the empty one must be written with its quotes."""
        name = self.find(written)
        return None if name == "" and written.strip() not in _EMPTY_STRINGS else name

    @cached_property
    def _folded(self) -> dict[str, str | None]:
        by_key: dict[str, str | None] = {}
        for name in self._exact:
            key = folded(name)
            by_key[key] = None if key in by_key else name
        is_about_lights = by_key.keys() == set(_LIGHT_STATES.values())
        if is_about_lights:
            by_key |= {word: by_key[state] for word, state in _LIGHT_STATES.items()}
        return by_key


class Shape:
    def __init__(self, problem: Problem, given: Mapping[str, object] | None = None) -> None:
        """`given` holds the clues: the values of variables that a reply may leave out."""
        self._problem = problem
        self.domains = problem.domains
        self.has_objective = problem.objective is not None
        self.given = {variable: str(value) for variable, value in (given or {}).items()}
        self.asked = problem.domains.keys() - self.given.keys()
        self.variables = NameIndex(problem.domains)
        self.values = NameIndex(chain.from_iterable(problem.domains.values()))

    def assignment(self, pairs: Iterable[ValuePair]) -> dict[str, str] | None:
        """The pairs and the clues as a dict, or None if the pairs give a variable two values."""
        result: dict[str, str] = {}
        for variable, written in pairs:
            value = self.values.find(written)
            if value is None:
                value = written
            if result.setdefault(variable, value) != value:
                return None
        return self.given | result

    def is_value(self, written: str) -> bool:
        return self.values.in_prose(written) is not None

    def all_variables(self, written: Iterable[str | None]) -> list[str] | None:
        """The variables with these names, or None if any is not one."""
        variables = []
        for name in written:
            variable = self.variables.find(name)
            if variable is None:
                return None
            variables.append(variable)
        return variables

    @cached_property
    def selected(self) -> str | None:
        """In a knapsack, the value of an item that is taken."""
        values = {c.value for c in self._problem.constraints if isinstance(c, WeightedCapacity)}
        if len(values) != 1:
            return None
        [value] = values
        two_ways = all(len(domain) == 2 and value in domain for domain in self.domains.values())
        return value if two_ways else None

    def selection(self, taken: Iterable[str]) -> list[ValuePair] | None:
        """In a knapsack, the assignment that takes these items and leaves the rest."""
        if self.selected is None:
            return None
        chosen, pairs = set(taken), []
        for item, domain in self.domains.items():
            [left] = (value for value in domain if value != self.selected)
            pairs.append(ValuePair(item, self.selected if item in chosen else left))
        return pairs

    def completed(self, grouped: list[ValuePair]) -> list[ValuePair]:
        """In a knapsack, naming only the group that is taken leaves the rest."""
        if all(pair.value == self.selected for pair in grouped):
            return self.selection(pair.variable for pair in grouped) or grouped
        return grouped

    @cached_property
    def cells(self) -> list[list[str]]:
        """The variables row by row, if each is named after a row and a column of one square."""
        side = math.isqrt(len(self.domains))
        if side < 2 or side * side != len(self.domains):
            return []
        places = {tuple(map(int, _NUMBER.findall(name))): name for name in self.domains}
        for first in (0, 1):
            span = range(first, first + side)
            if all((row, column) in places for row in span for column in span):
                return [[places[row, column] for column in span] for row in span]
        return []

    def grid(self, rows: Sequence[Sequence[str]]) -> list[ValuePair] | None:
        """The pairs, if `rows` has the size of the square."""
        if not rows or list(map(len, rows)) != list(map(len, self.cells)):
            return None
        return [
            ValuePair(cell, value)
            for cells, row in zip(self.cells, rows, strict=True)
            for cell, value in zip(cells, row, strict=True)
        ]
