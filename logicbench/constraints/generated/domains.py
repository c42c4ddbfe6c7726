"""Random problems in each domain, and the moves that change their structure but none of their counts."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, product
from typing import TypeVar

from logicbench.constraints.catalogue import builders
from logicbench.constraints.catalogue.builders import Draft
from logicbench.constraints.catalogue.graphs import Edge, from_edges
from logicbench.constraints.generated.boundary import Step, Walk
from logicbench.core.streams import Stream, pick, shuffled

T = TypeVar("T")
_TRIES = 40  # to find a legal move


def random_knapsack(size: int, random: Stream) -> Draft:
    """Worth follows weight closely, which makes the greedy choice a poor guide."""
    weights = [4 + int(random() * 45) for _ in range(size)]
    worths = [2 * weight + int(random() * 12) for weight in weights]
    return builders.knapsack(int(sum(weights) * (0.3 + 0.2 * random())), weights, worths)


def _coloring(size: int, tightness: float, random: Stream) -> Iterator[Step]:
    for edges in _graphs(size, _degree(size, 3, tightness), random):
        yield partial(builders.coloring, from_edges(size, edges), 3)


def _timetable(size: int, tightness: float, random: Stream) -> Iterator[Step]:
    exams = shuffled(random, builders.numbered(builders.SUBJECTS, size))[: size // 4]
    barred = sorted((exam, pick(random, builders.SLOTS[:4])) for exam in exams)
    for edges in _graphs(size, _degree(size, 4, tightness), random):
        yield partial(builders.timetable, from_edges(size, edges), 4, barred)


def _grouping(
    build: Callable[..., Draft], groups: int, size: int, tightness: float, random: Stream
) -> Iterator[Step]:
    """There is always room for everyone, so adding up the places tells nothing."""
    places = [math.ceil(size / groups) + (random() < 0.5) for _ in range(groups)]
    together = [(2 * pair, 2 * pair + 1) for pair in range(max(1, size // 10))]
    for edges in _graphs(size, _degree(size, groups, tightness) * 0.8, random, together):
        yield partial(build, from_edges(size, edges), places, together)


def _degree(size: int, colours: int, tightness: float) -> float:
    """Around the mean degree at which a random graph of this size stops having a colouring."""
    return {3: 4.6 - 13 / size, 4: 8.2 - 30 / size}[colours] * (0.8 + 0.4 * tightness)


def _graphs(
    size: int, degree: float, random: Stream, barred: Sequence[Edge] = ()
) -> Iterator[list[Edge]]:
    """Two edges trade ends at each move, so every vertex keeps its degree.

    Triangles make a colouring less likely, so a move must also keep the number of edges that lie in 0, 1, 2, … of them.
    """
    pairs = shuffled(random, (pair for pair in combinations(range(size), 2) if pair not in barred))
    start = pairs[: int(size * degree / 2)]

    def triangles(edges: list[Edge]) -> list[int]:
        near = [0] * size
        for a, b in edges:
            near[a] |= 1 << b
            near[b] |= 1 << a
        return sorted([(near[a] & near[b]).bit_count() for a, b in edges])

    def move(edges: list[Edge], i: int, j: int) -> list[Edge] | None:
        (a, b), (c, d) = edges[i], edges[j][:: pick(random, (1, -1))]
        new = [(min(a, d), max(a, d)), (min(c, b), max(c, b))]
        if len({a, b, c, d}) < 4 or any(edge in edges or edge in barred for edge in new):
            return None
        return (
            new
            if triangles(new + [edge for edge in edges if edge not in (edges[i], edges[j])]) == kept
            else None
        )

    kept = triangles(start)
    return _moves(start, move, random)


def _rota(size: int, tightness: float, random: Stream) -> Iterator[Step]:
    """The limits add up to the needs. Two absences trade days at each move, so each worker and day keeps its number."""
    days = max(4, math.isqrt(size))
    workers = max(4, round(size / days))
    while True:
        shifts = shuffled(random, product(range(workers), range(days)))
        worked, free = shifts[: len(shifts) * 9 // 20], shifts[len(shifts) * 9 // 20 :]
        limits = [sum(worker == w for worker, _ in worked) for w in range(workers)]
        needs = [sum(day == d for _, day in worked) for d in range(days)]
        if all(limits + needs):
            break

    def move(away: list[Edge], i: int, j: int) -> list[Edge] | None:
        new = [(away[i][0], away[j][1]), (away[j][0], away[i][1])]
        return new if {*new}.isdisjoint(away) else None

    for away in _moves(free[: int(len(free) * (0.5 + 0.35 * tightness))], move, random):
        yield partial(builders.rota, limits, needs, away)


def _latin_square(size: int, tightness: float, random: Stream) -> Iterator[Step]:
    """Two clues trade numbers at each move. No row or column ever shows a number twice."""
    side = max(4, round(math.sqrt(size)))
    clues: list[tuple[int, int, int]] = []

    def fits(clue: tuple[int, int, int], others: Sequence[tuple[int, int, int]]) -> bool:
        return not any(
            clue[2] == number and (clue[0] == row or clue[1] == column)
            for row, column, number in others
        )

    for row, column in shuffled(random, product(range(side), repeat=2))[
        : round(side * side * (0.3 + 0.2 * tightness))
    ]:
        clues += [
            clue
            for number in shuffled(random, range(side))
            if fits(clue := (row, column, number), clues)
        ][:1]

    def move(
        clues: list[tuple[int, int, int]], i: int, j: int
    ) -> list[tuple[int, int, int]] | None:
        new = [(*clues[i][:2], clues[j][2]), (*clues[j][:2], clues[i][2])]
        others = [clue for position, clue in enumerate(clues) if position not in (i, j)]
        return (
            new if clues[i][2] != clues[j][2] and all(fits(clue, others) for clue in new) else None
        )

    for moved in _moves(clues, move, random):
        given = {(row, column): str(number + 1) for row, column, number in moved}
        rows = (
            "".join(given.get((row, column), ".") for column in range(side)) for row in range(side)
        )
        yield partial(builders.latin_square, " ".join(rows))


def _moves(
    items: list[T], move: Callable[[list[T], int, int], list[T] | None], random: Stream
) -> Iterator[list[T]]:
    """`items`, then again and again with two of them replaced as `move` says."""
    while True:
        yield list(items)
        for _ in range(_TRIES):
            i, j = (int(random() * len(items)) for _ in range(2))
            if i != j and (new := move(items, i, j)):
                items[i], items[j] = new
                break


WALKS: Mapping[str, Walk] = {
    "graph_coloring": _coloring,
    "scheduling": _rota,
    "team_assignment": partial(_grouping, builders.teams, 3),
    "seating": partial(_grouping, builders.seating, 4),
    "timetabling": _timetable,
    "latin_square": _latin_square,
}
