"""What every family builds, and what it can tell of its worlds before it builds one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from logicbench.configs.world_ladder.chronicles import Chronicle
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
    newcomers: Sequence[str]  # the sorts of the next entities, which they are the first to use


class World(NamedTuple):
    sorts: list[str]  # of each entity, by its number
    statements: Chronicle
    query: Query
    answer: str | int
    proof: set[int]  # positions in `statements`
    fillers: Iterator[Filler]  # endless; any number of the first ones may be added
