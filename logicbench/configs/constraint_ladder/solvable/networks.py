"""Networks with a planted 3-colouring, and nothing that points to it.

The colours are used equally, degrees are nearly equal, and there is no triangle to start from.
"""

from logicbench.configs.constraint_ladder.draft import (
    COLOURS,
    Draft,
    colouring_task,
    numbered,
    series,
)
from logicbench.core.randomness import RandomStream, shuffled

MEAN_DEGREE = 5.3
"""Tuned for the most clingo conflicts. With fewer edges solutions abound; with more, one stands out."""


def colourable_network(size: int, random: RandomStream) -> Draft:
    colours = shuffled(random, COLOURS)
    planted = shuffled(random, (colours[node % len(colours)] for node in range(size)))
    neighbours = _join(planted, random)

    names = numbered("N", size)
    lines, constraints = [], []
    for node, name in enumerate(names):
        later = [names[other] for other in sorted(neighbours[node]) if other > node]
        if later:
            lines.append(f"{name} is joined to {series(later)}.")
            constraints += [{"type": "not_equal", "a": name, "b": other} for other in later]
    paragraphs = [
        f"{colouring_task(size)} Two nodes that are joined must have different colours. "
        "A join works both ways, and is listed only once.",
        "\n".join(lines),
        "Paint the nodes. There is at least one solution, and any solution is accepted.",
    ]
    return Draft(
        "\n\n".join(paragraphs),
        dict.fromkeys(names, COLOURS),
        constraints,
        witness=dict(zip(names, planted, strict=True)),
    )


def _join(planted: list[str], random: RandomStream) -> list[set[int]]:
    """Each node's neighbours. The ends of edges are dealt out evenly, and then paired at random."""
    size = len(planted)
    nodes = shuffled(random, range(size))
    ends = shuffled(random, (nodes[turn % size] for turn in range(round(MEAN_DEGREE * size))))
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
