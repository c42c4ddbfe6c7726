"""What a family must say of itself, and what it builds."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from logicbench.core.randomness import RandomStream
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import Query

CAST, MAZE = "cast", "maze"


class Outline(NamedTuple):
    """How often each operator occurs in a family's worlds of one depth, before any filler.

    The prompt's rules and its `tokens` follow from this, so they are known with no world built.
    """

    query: str
    observations: Counter[str]
    events: Counter[str]


class Filler(NamedTuple):
    """One or two events that can join a world and change neither its answer nor its proof."""

    events: list[Statement]
    newcomers: Sequence[str]  # the sorts of the next entities, which they are the first to use


class LadderWorld(NamedTuple):
    """A time only orders the statements. Of two with one time, the first made comes first."""

    sorts: list[str]  # of each entity, by its number
    statements: list[Statement]  # in the order of making; observations have the time 0
    query: Query
    answer: str | int  # a symbol or a count
    proof: Collection[Statement]
    fillers: Iterator[Filler]  # endless; any number of the first ones may be added


class LadderFamily(NamedTuple):
    outline: Callable[[int], Outline]  # from a depth
    build: Callable[[int, RandomStream], LadderWorld]
    names: str  # which of a style's lists they come from: CAST or MAZE


def symbol(number: int) -> str:
    """Entities are numbered from 0."""
    return f"e{number + 1}"
