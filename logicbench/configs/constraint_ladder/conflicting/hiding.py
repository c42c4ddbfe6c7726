"""Hides one critical part among decoys.

Every part is drawn in the same way. A decoy then loses its gap, the one rule that its planted values break. Links
between the parts give the gap's members their degree back, and make the whole one connected tangle.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from logicbench.configs.constraint_ladder.conflicting.linking import Linker
from logicbench.configs.constraint_ladder.conflicting.parts import (
    CRITICAL,
    Part,
    Recipe,
    Rule,
    Unknown,
)
from logicbench.configs.constraint_ladder.draft import Draft, rule_id
from logicbench.core.randomness import RandomStream, shuffled

_SLACK = 1.25
"""How much longer than the gold conflict a reply may be."""


class Hidden(NamedTuple):
    unknowns: list[Unknown]  # in the order of their numbers
    rules: list[Rule]
    conflict: list[int]
    most_rules: int


def hide(recipe: Recipe, size: int, random: RandomStream) -> Hidden:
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
    for number, unknown in enumerate(unknowns, 1):
        unknown.number = number

    loose_ends = [(member, decoy.gap.value) for decoy in decoys for member in decoy.gap.members]
    loose_ends += [(spare, value) for spare in spares for value in spare.values]
    rules = critical.rules + Linker(recipe, unknowns, random).links(loose_ends)
    rules += [rule for decoy in decoys for rule in decoy.rules if rule is not decoy.gap]
    rules = shuffled(random, rules)

    conflict = [
        index
        for index, rule in enumerate(rules)
        if all(member.part == CRITICAL for member in rule.members)
    ]
    most_rules = min(math.ceil(_SLACK * len(conflict)), len(rules) // _fewest_parts(size))
    return Hidden(unknowns, rules, conflict, most_rules)


def _fewest_parts(size: int) -> int:
    """Full parts have equally many rules, so a reply can be held to this fraction of them all."""
    return 2 if size < 40 else 4


def _parts(recipe: Recipe, size: int, random: RandomStream) -> list[Part]:
    full = min(4 + size // 6, size // _fewest_parts(size))
    parts, room = [], size
    while room >= recipe.smallest_part:
        parts.append(recipe.part(min(full, room), random))
        room -= len(parts[-1].unknowns)
    return parts


def written(
    hidden: Hidden,
    letter: str,
    opening: str,
    state: Callable[[list[str], str], tuple[str, dict[str, Any]]],
) -> Draft:
    """`state` turns a rule's names and value into its sentence and its constraint."""
    lines, constraints = [], []
    for index, rule in enumerate(hidden.rules):
        numbers = sorted(member.number for member in rule.members)
        sentence, constraint = state([f"{letter}{number}" for number in numbers], rule.value)
        lines.append(f"[{rule_id(index)}] {sentence}")
        constraints.append(constraint)
    paragraphs = [opening, "There is no way to meet all of these rules at once:", "\n".join(lines)]
    return Draft(
        "\n\n".join(paragraphs),
        {f"{letter}{unknown.number}": unknown.values for unknown in hidden.unknowns},
        constraints,
        conflict=hidden.conflict,
        most_rules=hidden.most_rules,
    )
