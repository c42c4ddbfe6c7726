"""Fixed graphs, whose edges become the pairs that must differ."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import TypeVar

T = TypeVar("T")
Edge = tuple[int, int]


@dataclass(frozen=True)
class Graph:
    order: int
    edges: tuple[Edge, ...]


def from_edges(order: int, edges: Iterable[Edge]) -> Graph:
    return Graph(order, tuple(sorted({(min(edge), max(edge)) for edge in edges})))


def _where(points: Sequence[T], joined: Callable[[T, T], bool]) -> Graph:
    every_pair = combinations(range(len(points)), 2)
    return from_edges(len(points), ((a, b) for a, b in every_pair if joined(points[a], points[b])))


def _board(rows: int, columns: int, attacks: Callable[[int, int], bool]) -> Graph:
    squares = list(product(range(rows), range(columns)))
    return _where(squares, lambda a, b: attacks(abs(a[0] - b[0]), abs(a[1] - b[1])))


def circulant(order: int, *steps: int) -> Graph:
    return from_edges(order, ((i, (i + step) % order) for i in range(order) for step in steps))


def band(order: int, *steps: int) -> Graph:
    return from_edges(order, ((i, i + step) for step in steps for i in range(order - step)))


def wheel(rim: int) -> Graph:
    return from_edges(rim + 1, [*circulant(rim, 1).edges, *((i, rim) for i in range(rim))])


def petersen(n: int, step: int) -> Graph:
    """The generalised Petersen graph: a ring and a star polygon, joined by spokes."""
    star = ((n + a, n + b) for a, b in circulant(n, step).edges)
    return from_edges(2 * n, [*circulant(n, 1).edges, *star, *((i, n + i) for i in range(n))])


def mycielski(graph: Graph) -> Graph:
    """A graph that needs one colour more than `graph`, and has no new triangle."""
    n = graph.order
    shadows = (edge for a, b in graph.edges for edge in ((a, n + b), (b, n + a)))
    return from_edges(2 * n + 1, [*graph.edges, *shadows, *((n + i, 2 * n) for i in range(n))])


def moser_spindle() -> Graph:
    return from_edges(
        7, [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (0, 4), (0, 5), (4, 5), (4, 6), (5, 6), (3, 6)]
    )


def pairs(n: int, *, shared: int) -> Graph:
    """The pairs from n things, joined when they have `shared` things in common."""
    return _where(list(combinations(range(n), 2)), lambda a, b: len({*a} & {*b}) == shared)


def king(rows: int, columns: int) -> Graph:
    return _board(rows, columns, lambda down, across: max(down, across) == 1)


def knight(rows: int, columns: int) -> Graph:
    return _board(rows, columns, lambda down, across: down * across == 2)


def rook(rows: int, columns: int) -> Graph:
    return _board(rows, columns, lambda down, across: down * across == 0)


def queen(rows: int, columns: int) -> Graph:
    return _board(rows, columns, lambda down, across: down * across == 0 or down == across)
