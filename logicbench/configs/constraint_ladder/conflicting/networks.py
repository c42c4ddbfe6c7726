"""Networks that three colours cannot paint, grown from four nodes that are all joined."""

from itertools import combinations
from typing import Any

from logicbench.configs.constraint_ladder.conflicting.hiding import hide, written
from logicbench.configs.constraint_ladder.conflicting.parts import (
    Part,
    Recipe,
    Rule,
    Unknown,
    planted_values_differ,
)
from logicbench.configs.constraint_ladder.draft import COLOURS, Draft, colouring_task
from logicbench.core.randomness import RandomStream, pick, shuffled


def uncolourable_network(size: int, random: RandomStream) -> Draft:
    return written(hide(_RECIPE, size, random), "N", colouring_task(size), _state)


def _state(names: list[str], _: str) -> tuple[str, dict[str, Any]]:
    a, b = names
    return f"{a} and {b} must have different colours.", {"type": "not_equal", "a": a, "b": b}


def _part(size: int, random: RandomStream) -> Part:
    colours = shuffled(random, COLOURS)
    nodes = [Unknown(COLOURS, colour) for colour in [*colours, colours[0]]]
    neighbours = {node: [other for other in nodes if other is not node] for node in nodes}
    while len(nodes) + 3 <= size:
        nodes += _split(pick(random, nodes), neighbours, random)

    position = {node: number for number, node in enumerate(nodes)}
    rules = [
        Rule((node, other), node.planted)
        for node in nodes
        for other in neighbours[node]
        if position[node] < position[other]
    ]
    return Part(nodes, rules, next(rule for rule in rules if not planted_values_differ(rule)))


def _split(
    node: Unknown, neighbours: dict[Unknown, list[Unknown]], random: RandomStream
) -> list[Unknown]:
    """A Hajós sum with K4: a twin takes over some of the node's edges, and two new nodes force it to the same colour.

    If the twin takes no more than two edges, every edge is still needed.
    """
    twin = Unknown(COLOURS, node.planted)
    sides = [Unknown(COLOURS, colour) for colour in COLOURS if colour != node.planted]
    neighbours.update({new: [] for new in (twin, *sides)})
    moved = shuffled(random, neighbours[node])[: pick(random, (1, 2))]
    for other in moved:
        neighbours[node].remove(other)
        neighbours[other].remove(node)

    edges = [(twin, other) for other in moved]
    edges += [(side, tip) for side in sides for tip in (node, twin)]
    for first, second in [*edges, *combinations(sides, 2)]:
        neighbours[first].append(second)
        neighbours[second].append(first)
    return [twin, *sides]


_RECIPE = Recipe(
    smallest_part=4,
    part=_part,
    spare=lambda random: Unknown(COLOURS, pick(random, COLOURS)),
    kept=planted_values_differ,
    harmless=planted_values_differ,
    planted_link_chance=0.1,
    other_link_chance=0.35,
)
