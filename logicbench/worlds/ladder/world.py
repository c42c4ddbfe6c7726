"""What every family builds, and what it can tell of its worlds before it builds one."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import Query


class Outline(NamedTuple):
    """How often each operator occurs in a family's worlds of one depth, before any filler."""

    query: str
    observations: Counter[str]
    events: Counter[str]


class Filler(NamedTuple):
    """One or two events that can join a world and change neither its answer nor its proof."""

    events: list[Statement]
    newcomers: Mapping[str, str]  # the sort of each symbol that they are the first to use


class World(NamedTuple):
    """An event's time only orders the history. Of two with one time, the first made comes first."""

    sorts: dict[str, str]
    statements: list[Statement]
    query: Query
    answer: str | int
    proof: set[Statement]
    fillers: Iterator[Filler]  # endless; any number of the first ones may be added


def symbol(number: int) -> str:
    return f"e{number + 1}"
