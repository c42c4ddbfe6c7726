"""Random problems in each domain, and moves that change their structure but none of their counts.

Released seeds fix these rows, so the order in which random numbers are drawn must never change.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, product
from typing import NamedTuple, TypeVar

from logicbench.configs.problems import builders
from logicbench.configs.problems.builders import Draft, Edge, from_edges
from logicbench.core.randomness import RandomStream, pick, shuffled

T = TypeVar("T")

RandomWalk = Callable[[int, float, RandomStream], Iterator[Draft]]
"""From a size and a tightness between 0 and 1, endless problems, each one move from the last."""

Trade = Callable[[T, T, list[T]], tuple[T, T] | None]
"""From two items and all the others, what replaces the two; None if the move is not allowed."""

_TRIES = 40  # to find a move that is allowed


class _Threshold(NamedTuple):
    """The mean degree at which a random graph stops having a colouring: `limit - lag / size`."""

    limit: float  # for large graphs
    lag: int  # small graphs get there sooner


_THRESHOLD_BY_COLOURS = {3: _Threshold(4.6, 13), 4: _Threshold(8.2, 30)}

_GROUPING_SLACK = 0.8
"""Limits on places, and pairs that stay together, make a grouping fail at a lower degree."""


class _Shift(NamedTuple):
    worker: int
    day: int


class _Clue(NamedTuple):
    row: int
    column: int
    number: int


def random_knapsack(size: int, random: RandomStream) -> Draft:
    """Worth follows weight closely, which makes the greedy choice a poor guide."""
    weights = [4 + int(random() * 45) for _ in range(size)]
    worths = [2 * weight + int(random() * 12) for weight in weights]
    share_that_fits = 0.3 + 0.2 * random()
    return builders.knapsack(int(sum(weights) * share_that_fits), weights, worths)


def _coloring(size: int, tightness: float, random: RandomStream) -> Iterator[Draft]:
    colours = 3
    for edges in _graphs(size, _degree(size, colours, tightness), random):
        yield builders.coloring(from_edges(size, edges), colours)


def _timetable(size: int, tightness: float, random: RandomStream) -> Iterator[Draft]:
    """A quarter of the exams are each barred from one slot."""
    slots = 4
    exams = shuffled(random, builders.numbered(builders.SUBJECTS, size))
    barred = sorted((exam, pick(random, builders.SLOTS[:slots])) for exam in exams[: size // 4])
    for edges in _graphs(size, _degree(size, slots, tightness), random):
        yield builders.timetable(from_edges(size, edges), slots, barred)


def _grouping(
    build: Callable[..., Draft], groups: int, size: int, tightness: float, random: RandomStream
) -> Iterator[Draft]:
    """There is always room for everyone, so adding up the places tells nothing."""
    even_share = math.ceil(size / groups)
    places = [even_share + 1 if random() < 0.5 else even_share for _ in range(groups)]
    together = [(2 * pair, 2 * pair + 1) for pair in range(max(1, size // 10))]
    degree = _degree(size, groups, tightness) * _GROUPING_SLACK
    for edges in _graphs(size, degree, random, barred=together):
        yield build(from_edges(size, edges), places, together)


def _degree(size: int, colours: int, tightness: float) -> float:
    """From a fifth below the threshold to a fifth above it."""
    threshold = _THRESHOLD_BY_COLOURS[colours]
    return (threshold.limit - threshold.lag / size) * (0.8 + 0.4 * tightness)


def _graphs(
    size: int, degree: float, random: RandomStream, barred: Sequence[Edge] = ()
) -> Iterator[list[Edge]]:
    """Two edges trade ends at each move, so every vertex keeps its degree.

    Triangles make a colouring less likely, so a move must also keep their spread.
    """
    pairs = shuffled(random, (pair for pair in combinations(range(size), 2) if pair not in barred))
    start = pairs[: int(size * degree / 2)]
    triangles = _triangles_by_edge(size, start)

    def trade_ends(one: Edge, other: Edge, rest: list[Edge]) -> tuple[Edge, Edge] | None:
        a, b = one
        c, d = pick(random, (other, other[::-1]))
        if len({a, b, c, d}) < 4:
            return None
        traded = (min(a, d), max(a, d)), (min(c, b), max(c, b))
        if any(edge in rest or edge in barred for edge in traded):
            return None
        return traded if _triangles_by_edge(size, [*traded, *rest]) == triangles else None

    return _moves(start, trade_ends, random)


def _triangles_by_edge(size: int, edges: list[Edge]) -> list[int]:
    """How many triangles each edge lies in, in rising order."""
    neighbours = [0] * size  # as bit sets, for this is the hottest loop
    for a, b in edges:
        neighbours[a] |= 1 << b
        neighbours[b] |= 1 << a
    return sorted([(neighbours[a] & neighbours[b]).bit_count() for a, b in edges])


def _rota(size: int, tightness: float, random: RandomStream) -> Iterator[Draft]:
    """The limits add up to the needs, so no total gives the answer away.

    Two absences trade days at each move, so each worker and each day keeps its number of them.
    """
    days = max(4, math.isqrt(size))
    workers = max(4, round(size / days))
    every_shift = [_Shift(*pair) for pair in product(range(workers), range(days))]
    worked_count = len(every_shift) * 9 // 20

    # The limits and the needs are those of a random rota in which no worker or day is idle.
    limits, needs = [0], [0]
    while not all(limits + needs):
        shifts = shuffled(random, every_shift)
        worked, free = shifts[:worked_count], shifts[worked_count:]
        limits = [sum(shift.worker == worker for shift in worked) for worker in range(workers)]
        needs = [sum(shift.day == day for shift in worked) for day in range(days)]

    share_away = 0.5 + 0.35 * tightness
    for away in _moves(free[: int(len(free) * share_away)], _trade_days, random):
        yield builders.rota(limits, needs, away)


def _trade_days(one: _Shift, other: _Shift, rest: list[_Shift]) -> tuple[_Shift, _Shift] | None:
    traded = _Shift(one.worker, other.day), _Shift(other.worker, one.day)
    return traded if set(traded).isdisjoint([one, other, *rest]) else None


def _latin_square(size: int, tightness: float, random: RandomStream) -> Iterator[Draft]:
    """Two clues trade numbers at each move. No row or column ever shows a number twice."""
    side = max(4, round(math.sqrt(size)))
    share_given = 0.3 + 0.2 * tightness
    cells = shuffled(random, product(range(side), repeat=2))
    clues: list[_Clue] = []
    for row, column in cells[: round(side * side * share_given)]:
        for number in shuffled(random, range(side)):
            clue = _Clue(row, column, number)
            if _fits(clue, clues):
                clues.append(clue)
                break

    for moved in _moves(clues, _trade_numbers, random):
        grid = [["."] * side for _ in range(side)]
        for clue in moved:
            grid[clue.row][clue.column] = str(clue.number + 1)
        yield builders.latin_square(" ".join(map("".join, grid)))


def _trade_numbers(one: _Clue, other: _Clue, rest: list[_Clue]) -> tuple[_Clue, _Clue] | None:
    if one.number == other.number:
        return None
    traded = one._replace(number=other.number), other._replace(number=one.number)
    return traded if all(_fits(clue, rest) for clue in traded) else None


def _fits(clue: _Clue, others: Sequence[_Clue]) -> bool:
    return not any(
        clue.number == other.number and (clue.row == other.row or clue.column == other.column)
        for other in others
    )


def _moves(items: list[T], move: Trade[T], random: RandomStream) -> Iterator[list[T]]:
    """`items`, then again and again with two of them replaced as `move` says."""
    while True:
        yield list(items)
        for _ in range(_TRIES):
            i, j = (int(random() * len(items)) for _ in range(2))
            if i == j:
                continue
            low, high = sorted((i, j))
            rest = items[:low] + items[low + 1 : high] + items[high + 1 :]
            if traded := move(items[i], items[j], rest):
                items[i], items[j] = traded
                break


WALKS: Mapping[str, RandomWalk] = {
    "graph_coloring": _coloring,
    "scheduling": _rota,
    "team_assignment": partial(_grouping, builders.teams, 3),
    "seating": partial(_grouping, builders.seating, 4),
    "timetabling": _timetable,
    "latin_square": _latin_square,
}
