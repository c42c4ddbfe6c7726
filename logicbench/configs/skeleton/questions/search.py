"""What every finder is given, and what it gives back."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, TypeAlias

from logicbench.core.randomness import RandomStream, shuffled
from logicbench.worlds.history import History, events_in
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import Query

_MOST_SUBJECTS = 48  # keeps the search linear in the size of the world


class Question(NamedTuple):
    query: Query
    proof: Collection[Statement]


Offer: TypeAlias = dict[str, Question]
"""A question for each label, or nothing."""


class Search(NamedTuple):
    histories: Mapping[str, History]
    pools: Mapping[str, list[str]]
    length: int
    with_unknown: bool  # whether unknown is among the labels
    # Chooses between two kinds of query. It is kept through retries, or the easier kind would win.
    coin: bool
    random: RandomStream

    def fits(self, proof: Iterable[Statement]) -> bool:
        return self.length <= events_in(proof) <= self.length + 1

    def subjects(self, pool: str) -> list[str]:
        return shuffled(self.random, self.pools[pool])[:_MOST_SUBJECTS]
