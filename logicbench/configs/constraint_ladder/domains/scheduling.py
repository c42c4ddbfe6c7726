"""Rotas that fail by counting: some rules need one more staffed shift than some others allow.

Every shift of a part is in one need ("at least one") and one limit ("at most one"), and there is one more need than
there are limits. The needs are the nodes of a tree and the limits are its edges, so whichever rule is dropped, each
other need can take the limit on its way towards it.
"""

from collections.abc import Mapping, Sequence
from functools import partial

from logicbench.configs.constraint_ladder.hiding import (
    CRITICAL,
    MinimalPart,
    Recipe,
    Restriction,
    Unknown,
    hide,
)
from logicbench.configs.constraint_ladder.puzzle import LadderDomain, StatedRule, series
from logicbench.core.randomness import RandomStream, pick, shuffled

STAFFED, EMPTY = STATUSES = ("staffed", "empty")
_MAX_BRANCHES = 3
_REACH = 4
"""How far along the tree a need may share a limit. Counting over far-flung shifts would stall a solver."""


def _opening(domains: Mapping[str, Sequence[str]]) -> str:
    size = len(domains)
    return f"A rota has {size} shifts, S1 to S{size}. Each shift must be either staffed or empty."


def _state(names: list[str], barred: str) -> StatedRule:
    if barred == EMPTY:
        need = {"type": "min_count", "value": STAFFED, "min": 1, "vars": names}
        return StatedRule(f"At least one of {series(names)} must be staffed.", need)
    limit = {"type": "capacity", "value": STAFFED, "max": 1, "vars": names}
    return StatedRule(f"At most one of {series(names)} may be staffed.", limit)


def _part(size: int, random: RandomStream) -> MinimalPart:
    # This many needs leave a shift over for each leaf of the tree, so that no rule has one member.
    tree = _tree((size + 2) * 3 // 8, random)
    unmet = int(random() * len(tree))
    needs: list[list[Unknown]] = [[] for _ in tree]
    limits: dict[frozenset[int], list[Unknown]] = {}

    def add_shift(need: int, edge: tuple[int, int], planted: str) -> None:
        shift = Unknown(STATUSES, planted)
        needs[need].append(shift)
        limits.setdefault(frozenset(edge), []).append(shift)

    reached = [unmet]
    for near in reached:
        for far in tree[near]:
            if not needs[far] and far != unmet:
                add_shift(far, (near, far), STAFFED)
                add_shift(near, (near, far), EMPTY)
                reached.append(far)
    fewest_first = sorted(shuffled(random, range(len(tree))), key=lambda need: len(tree[need]))
    for turn in range(size - 2 * len(limits)):
        need = fewest_first[turn % len(tree)]
        add_shift(need, _edge_near(need, tree, random), EMPTY)

    rules = [Restriction(tuple(shifts), EMPTY) for shifts in needs]
    rules += [Restriction(tuple(shifts), STAFFED) for shifts in limits.values()]
    return MinimalPart([shift for shifts in needs for shift in shifts], rules, gap=rules[unmet])


def _tree(size: int, random: RandomStream) -> list[list[int]]:
    """A random tree, as the neighbours of each node."""
    tree: list[list[int]] = [[]]
    with_room = [0]
    for node in range(1, size):
        parent = pick(random, with_room)
        tree[parent].append(node)
        tree.append([parent])
        with_room.append(node)
        if len(tree[parent]) == _MAX_BRANCHES:
            with_room.remove(parent)
    return tree


def _edge_near(start: int, tree: list[list[int]], random: RandomStream) -> tuple[int, int]:
    """The last edge of a short walk that never turns back."""
    behind, here = start, pick(random, tree[start])
    for _ in range(_REACH - 1):
        onward = [node for node in tree[here] if node != behind]
        if not onward:
            break
        behind, here = here, pick(random, onward)
    return behind, here


def _holds(rule: Restriction, statuses: list[str]) -> bool:
    if rule.value == EMPTY:
        return STAFFED in statuses
    return statuses.count(STAFFED) <= 1


def _kept(rule: Restriction) -> bool:
    return _holds(rule, [shift.planted for shift in rule.members])


def _harmless(link: Restriction) -> bool:
    """Whether the decoys' planted values meet the link, even if the critical part does its worst."""
    worst = [link.value if shift.part == CRITICAL else shift.planted for shift in link.members]
    return _holds(link, worst)


_RECIPE = Recipe(
    letter="S",
    opening=_opening,
    state=_state,
    smallest_part=4,
    part=_part,
    spare=lambda random: Unknown(STATUSES, pick(random, STATUSES)),
    kept=_kept,
    harmless=_harmless,
    planted_link_chance=0.25,
    other_link_chance=0.9,
    third_member_chance=0.45,
)

DOMAIN = LadderDomain(partial(hide, _RECIPE))
