"""The five families."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from logicbench.configs.world_ladder import mazes, values
from logicbench.configs.world_ladder.names import LONG, SHORT, Style
from logicbench.configs.world_ladder.tokens import outline_tokens
from logicbench.configs.world_ladder.world import Outline, World
from logicbench.core.randomness import RandomStream


class Family(NamedTuple):
    outline: Callable[[int], Outline]
    build: Callable[[int, RandomStream], World]
    style: Style


def _maze(terms: mazes.Terms) -> Family:
    # A maze has long names at every depth, as a long context adds tens of thousands of them.
    return Family(partial(mazes.outline, terms), partial(mazes.build, terms), LONG)


FAMILIES = {
    "location": Family(values.location_outline, values.build_location, SHORT),
    "number": Family(values.number_outline, values.build_number, SHORT),
    "conditional": Family(values.conditional_outline, values.build_conditional, SHORT),
    "connectivity": _maze(mazes.PASSAGES),
    "order": _maze(mazes.RECORDS),
}


@cache
def least_context(family: str, depth: int) -> int:
    """The `tokens` of every row of this family and depth that has no context."""
    return outline_tokens(FAMILIES[family].outline(depth), FAMILIES[family].style)
