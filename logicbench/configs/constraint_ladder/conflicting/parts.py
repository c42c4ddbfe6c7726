"""The pieces from which every domain builds a problem with no solution."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from logicbench.core.randomness import RandomStream


@dataclass(eq=False)
class Unknown:
    """A variable. It gets its name last of all, so that the name tells nothing."""

    values: Sequence[str]
    planted: str
    part: int = 0
    number: int = 0


class Rule(NamedTuple):
    members: tuple[Unknown, ...]
    value: str  # which the members may not all take; a "must differ" rule also bars every other


class Part(NamedTuple):
    """Rules that cannot all hold, though without any one of them the rest can."""

    unknowns: list[Unknown]
    rules: list[Rule]
    gap: Rule  # the one rule that the planted values break


class Recipe(NamedTuple):
    """All that differs between the domains when a part is hidden."""

    smallest_part: int
    part: Callable[[int, RandomStream], Part]  # with at most this many unknowns
    spare: Callable[[RandomStream], Unknown]  # to make up the size
    kept: Callable[[Rule], bool]  # whether the planted values meet a rule
    harmless: Callable[[Rule], bool]  # whether a link can be added, and open no short cut
    planted_link_chance: float  # that an unknown has a link about its planted value
    other_link_chance: float  # and about each other value
    third_member_chance: float = 0.0


CRITICAL = 0
"""The number of the part that is left whole."""


def planted_values_differ(rule: Rule) -> bool:
    first, second = rule.members
    return first.planted != second.planted
