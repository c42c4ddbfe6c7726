"""Networks to paint in three colours, for both tasks."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations

from logicbench.configs.constraint_ladder.hiding import (
    MinimalPart,
    Recipe,
    Restriction,
    Unknown,
    hide,
    planted_values_differ,
)
from logicbench.configs.constraint_ladder.puzzle import (
    LadderDomain,
    Puzzle,
    StatedRule,
    assignment_request,
    numbered,
    series,
)
from logicbench.core.randomness import RandomStream, pick, shuffled

_COLOURS = ("red", "green", "blue")

_MEAN_DEGREE = 5.3
"""Tuned for the most clingo conflicts. With fewer edges solutions abound; with more, one stands out."""


def _opening(domains: Mapping[str, Sequence[str]]) -> str:
    return (
        f"A network has {len(domains)} nodes, N1 to N{len(domains)}. "
        f"Each node must be painted in exactly one colour: {series(_COLOURS, 'or')}."
    )


def _colourable(size: int, random: RandomStream) -> Puzzle:
    """A network with a planted colouring, and nothing that points to it.

    The colours are used equally, degrees are nearly equal, and there is no triangle to start from.
    """
    colours = shuffled(random, _COLOURS)
    planted = shuffled(random, (colours[node % len(colours)] for node in range(size)))
    neighbours = _join(planted, random)

    names = numbered("N", size)
    domains = dict.fromkeys(names, _COLOURS)
    lines, constraints = [], []
    for node, name in enumerate(names):
        later = [names[other] for other in sorted(neighbours[node]) if other > node]
        if later:
            lines.append(f"{name} is joined to {series(later)}.")
            constraints += [{"type": "not_equal", "a": name, "b": other} for other in later]
    paragraphs = [
        f"{_opening(domains)} Two nodes that are joined must have different colours. "
        "A join works both ways, and is listed only once.",
        "\n".join(lines),
        "Paint the nodes. There is at least one solution, and any solution is accepted.",
    ]
    return Puzzle(
        "\n\n".join(paragraphs),
        assignment_request("the colour of every node", "node", "colour"),
        domains,
        constraints,
        witness=dict(zip(names, planted, strict=True)),
    )


def _join(planted: list[str], random: RandomStream) -> list[set[int]]:
    """Each node's neighbours. The ends of edges are dealt out evenly, and then paired at random."""
    size = len(planted)
    nodes = shuffled(random, range(size))
    ends = shuffled(random, (nodes[turn % size] for turn in range(round(_MEAN_DEGREE * size))))
    neighbours: list[set[int]] = [set() for _ in planted]
    while ends:
        node = ends.pop()
        near = neighbours[node]
        # An end that fits no other is left out. That happens to the last few, and in small networks.
        for position in reversed(range(len(ends))):
            other = ends[position]
            if planted[other] == planted[node] or other in near:
                continue
            if near.isdisjoint(neighbours[other]):
                near.add(other)
                neighbours[other].add(node)
                del ends[position]
                break
    return neighbours


def _state(names: list[str], _: str) -> StatedRule:
    a, b = names
    constraint = {"type": "not_equal", "a": a, "b": b}
    return StatedRule(f"{a} and {b} must have different colours.", constraint)


def _part(size: int, random: RandomStream) -> MinimalPart:
    """A network that three colours cannot paint, grown from four nodes that are all joined."""
    colours = shuffled(random, _COLOURS)
    nodes = [Unknown(_COLOURS, colour) for colour in [*colours, colours[0]]]
    neighbours = {node: [other for other in nodes if other is not node] for node in nodes}
    while len(nodes) + 3 <= size:
        nodes += _split(pick(random, nodes), neighbours, random)

    position = {node: number for number, node in enumerate(nodes)}
    rules = [
        Restriction((node, other), node.planted)
        for node in nodes
        for other in neighbours[node]
        if position[node] < position[other]
    ]
    return MinimalPart(
        nodes, rules, next(rule for rule in rules if not planted_values_differ(rule))
    )


def _split(
    node: Unknown, neighbours: dict[Unknown, list[Unknown]], random: RandomStream
) -> list[Unknown]:
    """A Hajós sum with K4: a twin takes over some of the node's edges, and two new nodes force it to the same colour.

    If the twin takes no more than two edges, every edge is still needed.
    """
    twin = Unknown(_COLOURS, node.planted)
    sides = [Unknown(_COLOURS, colour) for colour in _COLOURS if colour != node.planted]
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
    letter="N",
    opening=_opening,
    state=_state,
    smallest_part=4,
    part=_part,
    spare=lambda random: Unknown(_COLOURS, pick(random, _COLOURS)),
    kept=planted_values_differ,
    harmless=planted_values_differ,
    planted_link_chance=0.1,
    other_link_chance=0.35,
)

COLOURABLE = LadderDomain(_colourable)
UNCOLOURABLE = LadderDomain(partial(hide, _RECIPE))
