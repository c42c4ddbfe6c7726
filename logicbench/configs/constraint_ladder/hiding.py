"""Makes a problem with no solution by hiding one critical part among decoys.

Every part is drawn in the same way. A decoy then loses its gap, the one rule that its planted values break. Links
between the parts give the gap's members their degree back, and make the whole one connected tangle.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from logicbench.configs.constraint_ladder.puzzle import (
    Puzzle,
    StatedRule,
    conflict_puzzle,
    numbered,
)
from logicbench.core.randomness import RandomStream, shuffled

CRITICAL = 0
"""The number of the part that is left whole."""

_SLACK = 1.25
"""How much longer than the gold conflict a reply may be."""


@dataclass(eq=False)
class Unknown:
    """A variable. It gets its name last of all, so that the name tells nothing."""

    values: Sequence[str]
    planted: str
    part: int = 0


class Restriction(NamedTuple):
    members: tuple[Unknown, ...]
    value: str  # which the members may not all take; a "must differ" rule also bars every other


class MinimalPart(NamedTuple):
    """Rules that cannot all hold, though without any one of them the rest can."""

    unknowns: list[Unknown]
    rules: list[Restriction]
    gap: Restriction  # the one rule that the planted values break


class Recipe(NamedTuple):
    """All that differs between the domains when a part is hidden."""

    letter: str  # with which the names begin
    opening: Callable[[Mapping[str, Sequence[str]]], str]  # from each name's values
    state: Callable[[list[str], str], StatedRule]  # from a rule's names and value
    smallest_part: int
    part: Callable[[int, RandomStream], MinimalPart]  # with at most this many unknowns
    spare: Callable[[RandomStream], Unknown]  # to make up the size
    kept: Callable[[Restriction], bool]  # whether the planted values meet a rule
    harmless: Callable[[Restriction], bool]  # whether a link can be added, and open no short cut
    planted_link_chance: float  # that an unknown has a link about its planted value
    other_link_chance: float  # and about each other value
    third_member_chance: float = 0.0


End = tuple[Unknown, str]
"""An unknown that wants a link, and the value that the link is to be about."""


def planted_values_differ(rule: Restriction) -> bool:
    first, second = rule.members
    return first.planted != second.planted


def hide(recipe: Recipe, size: int, random: RandomStream) -> Puzzle:
    parts = _parts(recipe, size, random)
    critical, *decoys = parts
    unknowns = [unknown for part in parts for unknown in part.unknowns]
    spares = [recipe.spare(random) for _ in range(size - len(unknowns))]
    for number, part in enumerate(parts):
        for unknown in part.unknowns:
            unknown.part = number
    for number, spare in enumerate(spares, len(parts)):
        spare.part = number
    unknowns = shuffled(random, unknowns + spares)

    loose_ends = [(member, decoy.gap.value) for decoy in decoys for member in decoy.gap.members]
    loose_ends += [(spare, value) for spare in spares for value in spare.values]
    rules = critical.rules + _Linker(recipe, unknowns, random).links(loose_ends)
    rules += [rule for decoy in decoys for rule in decoy.rules if rule is not decoy.gap]
    rules = shuffled(random, rules)

    conflict = [
        index
        for index, rule in enumerate(rules)
        if all(member.part == CRITICAL for member in rule.members)
    ]
    most_rules = min(math.ceil(_SLACK * len(conflict)), len(rules) // _fewest_parts(size))
    return _named(recipe, unknowns, rules, conflict, most_rules)


def _named(
    recipe: Recipe,
    unknowns: list[Unknown],
    rules: list[Restriction],
    conflict: list[int],
    most_rules: int,
) -> Puzzle:
    names = numbered(recipe.letter, len(unknowns))
    domains = {name: unknown.values for name, unknown in zip(names, unknowns, strict=True)}
    position = {unknown: index for index, unknown in enumerate(unknowns)}
    stated = []
    for rule in rules:
        members = sorted(position[member] for member in rule.members)
        stated.append(recipe.state([names[member] for member in members], rule.value))
    return conflict_puzzle(recipe.opening(domains), domains, stated, conflict, most_rules)


def _fewest_parts(size: int) -> int:
    """Full parts have equally many rules, so a reply can be held to this fraction of them all."""
    return 2 if size < 40 else 4


def _parts(recipe: Recipe, size: int, random: RandomStream) -> list[MinimalPart]:
    full = min(4 + size // 6, size // _fewest_parts(size))
    parts, room = [], size
    while room >= recipe.smallest_part:
        parts.append(recipe.part(min(full, room), random))
        room -= len(parts[-1].unknowns)
    return parts


class _Linker:
    """Makes rules between the parts, which look like the rules within them.

    Ends are drawn alike in all parts, so an unknown's degree does not tell its part. Each link needs
    a keeper: an unknown of a decoy whose planted value meets the link on its own.
    """

    def __init__(self, recipe: Recipe, unknowns: list[Unknown], random: RandomStream) -> None:
        self._recipe, self._unknowns, self._random = recipe, unknowns, random
        self._links: list[Restriction] = []
        self._linked: set[frozenset[Unknown]] = set()
        self._keepers: dict[str, list[Unknown]] = defaultdict(list)
        self._others: dict[str, list[Unknown]] = defaultdict(list)
        ends = [(unknown, value) for unknown in unknowns for value in unknown.values]
        for unknown, value in shuffled(random, filter(self._wants_link, ends)):
            if unknown.part == CRITICAL or unknown.planted == value:
                self._others[value].append(unknown)
            else:
                self._keepers[value].append(unknown)

    def links(self, loose_ends: list[End]) -> list[Restriction]:
        """Every unknown with a loose end gets a link. Any other end that finds no partner is left out."""
        for unknown, value in loose_ends:
            alone = Restriction((unknown,), value)
            self._add(self._joined(alone, self._keepers[value]) or self._last_resort(alone))
        # Keepers pair off last, once all those that depend on them are served.
        for waiting in (self._others, self._keepers):
            for value, unknowns in list(waiting.items()):
                while unknowns:
                    link = self._joined(Restriction((unknowns.pop(),), value), self._keepers[value])
                    if link and self._random() < self._recipe.third_member_chance:
                        link = self._with_third_member(link)
                    self._add(link)
        return self._links

    def _wants_link(self, end: End) -> bool:
        unknown, value = end
        if value == unknown.planted:
            return self._random() < self._recipe.planted_link_chance
        return self._random() < self._recipe.other_link_chance

    def _joined(self, link: Restriction, waiting: list[Unknown]) -> Restriction | None:
        """The link with one more member, which is taken from `waiting`."""
        for position in reversed(range(len(waiting))):
            if self._is_stranger(waiting[position], link):
                longer = Restriction((*link.members, waiting[position]), link.value)
                if self._recipe.harmless(longer):
                    del waiting[position]
                    return longer
        return None

    def _with_third_member(self, link: Restriction) -> Restriction:
        # Keepers are scarce, so the next of the others is offered the place first.
        others = self._others[link.value]
        if longer := self._joined(link, others[-1:]):
            others.pop()
            return longer
        return self._joined(link, self._keepers[link.value]) or link

    def _last_resort(self, alone: Restriction) -> Restriction | None:
        """For a loose end that no keeper fits, as in small problems: any link that the planted values meet."""
        links = [
            Restriction((*alone.members, other), alone.value)
            for other in self._unknowns
            if self._is_stranger(other, alone)
        ]

        def merit(link: Restriction) -> tuple[bool, bool]:
            return self._recipe.harmless(link), link.value in link.members[-1].values

        return max(filter(self._recipe.kept, links), key=merit, default=None)

    def _is_stranger(self, unknown: Unknown, link: Restriction) -> bool:
        return all(
            member.part != unknown.part and frozenset((member, unknown)) not in self._linked
            for member in link.members
        )

    def _add(self, link: Restriction | None) -> None:
        if link:
            self._links.append(link)
            self._linked.update(map(frozenset, combinations(link.members, 2)))
