"""A world's statements, in the order in which they were made."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from logicbench.configs.skeleton.rows import json_entries
from logicbench.configs.world_ladder.names import Names, symbol
from logicbench.configs.world_ladder.wording import WORDING
from logicbench.core.randomness import RandomStream
from logicbench.worlds import english
from logicbench.worlds.ir import Statement


class Written(NamedTuple):
    sentences: Iterator[str]
    json_entries: str


class Chronicle(ABC):
    """A time only orders the history. Of two with one time, the first made comes first."""

    def __init__(self) -> None:
        self.times = array("q")

    @abstractmethod
    def extend(self, statements: Sequence[Statement]) -> None: ...

    @abstractmethod
    def write(
        self, positions: Sequence[int], ids: list[str], names: Names, random: RandomStream
    ) -> Written:
        """The statements at `positions`, at one draw from `random` each."""


class PlainChronicle(Chronicle):
    """For statements of any kind, about a small cast."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        super().__init__()
        self._statements: list[Statement] = []
        self.extend(statements)

    def extend(self, statements: Sequence[Statement]) -> None:
        self.times.extend([time for time, _, _ in statements])
        self._statements += statements

    def write(
        self, positions: Sequence[int], ids: list[str], names: Names, random: RandomStream
    ) -> Written:
        statements = [self._statements[position] for position in positions]
        word = english.Words(names.items()).__getitem__
        sentences = english.sentences(statements, word, random, WORDING)
        return Written(sentences, json_entries(ids, statements))


class PairChronicle(Chronicle):
    """For statements about two entities, which are given by their numbers and not as symbols.

    A deep maze has 100,000 of them, made in no order of time. As tuples they would outgrow the
    processor's caches, and the cost of a row would grow faster than its length.
    """

    def __init__(self) -> None:
        super().__init__()
        self._ops: list[str] = []
        self._pairs = array("i")

    def extend(self, statements: Sequence[Statement]) -> None:
        for time, op, pair in statements:
            self.times.append(time)
            self._ops.append(op)
            self._pairs.extend(pair)

    def last(self) -> Statement:
        """The one that ends the history."""
        latest_first = reversed(range(len(self.times)))
        [statement] = self._at([max(latest_first, key=self.times.__getitem__)])
        return statement

    def write(
        self, positions: Sequence[int], ids: list[str], names: Names, random: RandomStream
    ) -> Written:
        statements = self._at(positions)
        entries = [
            f'{{"id": "{id_}", "op": "{op}", "args": ["{symbol(first)}", "{symbol(second)}"]}}'
            for id_, (_, op, (first, second)) in zip(ids, statements, strict=True)
        ]
        sentences = english.sentences(statements, names.of_number, random, WORDING)
        return Written(sentences, ", ".join(entries))

    def _at(self, positions: Sequence[int]) -> list[Statement]:
        times, ops, pairs = self.times, self._ops, self._pairs
        return [(times[n], ops[n], (pairs[2 * n], pairs[2 * n + 1])) for n in positions]
