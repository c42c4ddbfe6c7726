"""Rules between the parts, which look like the rules within them."""

from collections import defaultdict
from itertools import combinations

from logicbench.configs.constraint_ladder.conflicting.parts import CRITICAL, Recipe, Rule, Unknown
from logicbench.core.randomness import RandomStream, shuffled

End = tuple[Unknown, str]
"""An unknown that wants a link, and the value that the link is to be about."""


class Linker:
    """Ends are drawn alike in all parts, so an unknown's degree does not tell its part.

    Each link needs a keeper: an unknown of a decoy whose planted value meets the link on its own.
    """

    def __init__(self, recipe: Recipe, unknowns: list[Unknown], random: RandomStream) -> None:
        self._recipe, self._unknowns, self._random = recipe, unknowns, random
        self._links: list[Rule] = []
        self._linked: set[frozenset[Unknown]] = set()
        self._keepers: dict[str, list[Unknown]] = defaultdict(list)
        self._others: dict[str, list[Unknown]] = defaultdict(list)
        ends = [(unknown, value) for unknown in unknowns for value in unknown.values]
        for unknown, value in shuffled(random, filter(self._wants_link, ends)):
            if unknown.part == CRITICAL or unknown.planted == value:
                self._others[value].append(unknown)
            else:
                self._keepers[value].append(unknown)

    def links(self, loose_ends: list[End]) -> list[Rule]:
        """Every unknown with a loose end gets a link. Any other end that finds no partner is left out."""
        for unknown, value in loose_ends:
            alone = Rule((unknown,), value)
            self._add(self._joined(alone, self._keepers[value]) or self._last_resort(alone))
        # Keepers pair off last, once all those that depend on them are served.
        for waiting in (self._others, self._keepers):
            for value, unknowns in list(waiting.items()):
                while unknowns:
                    link = self._joined(Rule((unknowns.pop(),), value), self._keepers[value])
                    if link and self._random() < self._recipe.third_member_chance:
                        link = self._with_third_member(link)
                    self._add(link)
        return self._links

    def _wants_link(self, end: End) -> bool:
        unknown, value = end
        if value == unknown.planted:
            return self._random() < self._recipe.planted_link_chance
        return self._random() < self._recipe.other_link_chance

    def _joined(self, link: Rule, waiting: list[Unknown]) -> Rule | None:
        """The link with one more member, which is taken from `waiting`."""
        for position in reversed(range(len(waiting))):
            if self._is_stranger(waiting[position], link):
                longer = Rule((*link.members, waiting[position]), link.value)
                if self._recipe.harmless(longer):
                    del waiting[position]
                    return longer
        return None

    def _with_third_member(self, link: Rule) -> Rule:
        # Keepers are scarce, so the next of the others is offered the place first.
        others = self._others[link.value]
        if longer := self._joined(link, others[-1:]):
            others.pop()
            return longer
        return self._joined(link, self._keepers[link.value]) or link

    def _last_resort(self, alone: Rule) -> Rule | None:
        """For a loose end that no keeper fits, as in small problems: any link that the planted values meet."""
        links = [
            Rule((*alone.members, other), alone.value)
            for other in self._unknowns
            if self._is_stranger(other, alone)
        ]

        def merit(link: Rule) -> tuple[bool, bool]:
            return self._recipe.harmless(link), link.value in link.members[-1].values

        return max(filter(self._recipe.kept, links), key=merit, default=None)

    def _is_stranger(self, unknown: Unknown, link: Rule) -> bool:
        return all(
            member.part != unknown.part and frozenset((member, unknown)) not in self._linked
            for member in link.members
        )

    def _add(self, link: Rule | None) -> None:
        if link:
            self._links.append(link)
            self._linked.update(map(frozenset, combinations(link.members, 2)))
