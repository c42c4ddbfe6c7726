"""The problems of the `default` config: our 77, unless a Hub package bundled others."""

import json
from collections.abc import Iterator
from typing import Any

from logicbench.configs.problems.builders import (
    Draft,
    band,
    circulant,
    coloring,
    finished,
    king,
    knapsack,
    knight,
    latin_square,
    moser_spindle,
    mycielski,
    pairs,
    petersen,
    queen,
    rook,
    rota,
    seating,
    teams,
    timetable,
    wheel,
)
from logicbench.constraints.labels import WITNESS, labelled
from logicbench.core.version import LIBRARY

BUNDLE = LIBRARY / "constraints/bundled.json"

Entries = Iterator[tuple[str, str, Draft]]
"""Problems, each with its id and its variant."""


def all_instances() -> list[dict[str, Any]]:
    """The specs without their labels."""
    if not BUNDLE.exists():
        return _catalogue()
    labels = ("feasible", "optimal_value", WITNESS)
    return [
        {key: value for key, value in spec.items() if key not in labels}
        for spec in labelled_instances()
    ]


def labelled_instances() -> list[dict[str, Any]]:
    if BUNDLE.exists():
        return list(json.loads(BUNDLE.read_bytes()))
    return [labelled(spec) for spec in _catalogue()]


def _catalogue() -> list[dict[str, Any]]:
    """The 77 specs, without labels, in the order of their ids."""
    domains = (_colorings, _rotas, _knapsacks, _teams, _seatings, _timetables, _latin_squares)
    return sorted(
        (finished(*entry) for entries in domains for entry in entries()),
        key=lambda spec: spec["id"],
    )


def _colorings() -> Entries:
    groetzsch = mycielski(circulant(5, 1))
    yield "coloring_diamond", "feasible", coloring(band(4, 1, 2), 3)
    yield "coloring_prism", "feasible", coloring(petersen(5, 1), 3)
    yield "coloring_knight3x4", "feasible", coloring(knight(3, 4), 2)
    yield "coloring_king2x5", "feasible", coloring(king(2, 5), 4)
    yield "coloring_duerer", "tight", coloring(petersen(6, 2), 3)
    yield "coloring_circulant13", "tight", coloring(circulant(13, 1, 5), 4)
    yield "coloring_queen4x4", "tight", coloring(queen(4, 4), 5)
    yield "coloring_antiprism", "tight", coloring(circulant(8, 1, 2), 4)
    yield "coloring_moebius", "infeasible", coloring(circulant(12, 1, 6), 2)  # an odd cycle
    yield "coloring_king3x3", "infeasible", coloring(king(3, 3), 3)  # a clique
    yield "coloring_groetzsch", "infeasible", coloring(groetzsch, 3)  # with no triangle
    yield "coloring_spindle", "infeasible", coloring(moser_spindle(), 3)  # two forced colours meet
    # A colour covers two nodes at most.
    yield "coloring_antihole", "infeasible", coloring(circulant(9, 2, 3, 4), 4)
    yield "coloring_queen5x5", "stress", coloring(queen(5, 5), 5)
    yield "coloring_mycielski23", "stress", coloring(mycielski(groetzsch), 5)
    yield "coloring_kneser21", "stress", coloring(pairs(7, shared=0), 5)
    yield "coloring_king6x7", "xl", coloring(king(6, 7), 4)
    yield "coloring_band58", "xl", coloring(band(58, 1, 5, 22), 3)
    draft = coloring(circulant(90, 1, 2, 3, 4, 7, 11, 18, 24, 32, 43), 5)
    yield "coloring_circulant90", "xl", draft


def _rotas() -> Entries:
    yield "rota_3x3", "feasible", rota([2, 2, 2], [1, 2, 2], away=[(0, 1)])
    yield "rota_3x4", "feasible", rota([3, 2, 3], [2, 1, 2, 2], away=[(2, 3), (1, 0)])
    yield "rota_4x3", "feasible", rota([2, 3, 1, 2], [2, 2, 3], away=[(1, 2)])
    yield "rota_3x5", "feasible", rota([3, 4, 3], [1, 2, 2, 1, 3], away=[(2, 1), (1, 3)])
    yield "rota_4x4_a", "tight", rota([3, 2, 2, 3], [2, 2, 3, 3], away=[(2, 2), (3, 0)])
    yield "rota_4x5", "tight", rota([2, 4, 3, 3], [2, 3, 1, 3, 3], away=[(1, 4), (3, 1), (2, 0)])
    # There are too few shifts in all.
    yield "rota_3x5_b", "infeasible", rota([3, 3, 4], [2, 3, 2, 2, 2], away=[(0, 3)])
    # There are enough shifts, but on the wrong days.
    yield "rota_4x4_b", "infeasible", rota([4, 1, 4, 2], [3, 1, 4, 3], away=[(1, 1)])
    draft = rota([3, 2, 4, 3, 2, 4], [3, 4, 2, 4, 5], away=[(0, 4), (2, 1), (5, 3), (3, 0)])
    yield "rota_6x5", "stress", draft
    away = [(0, 5), (1, 6), (2, 2), (4, 5), (5, 0), (7, 3)]
    yield "rota_8x7", "stress", rota([4, 3, 5, 4, 3, 5, 4, 3], [3, 4, 5, 3, 4, 6, 6], away)
    draft = rota([3, 5, 4, 2, 5, 4, 3, 5, 4, 3], [4, 5, 6, 4, 5, 7, 7], [*away, (8, 6), (9, 1)])
    yield "rota_10x7", "xl", draft
    away = [(worker, (3 * worker + shift) % 10) for worker in range(12) for shift in (1, 5)]
    draft = rota([5, 6, 4, 7, 5, 6, 4, 5, 7, 6, 4, 5], [6, 5, 7, 6, 8, 5, 6, 7, 6, 8], away)
    yield "rota_12x10", "xl", draft


def _knapsacks() -> Entries:
    yield "knapsack_4", "feasible", knapsack(11, [3, 9, 4, 6], [12, 27, 14, 15])
    yield "knapsack_5_a", "feasible", knapsack(17, [10, 5, 14, 3, 4], [29, 17, 29, 10, 14])
    yield "knapsack_6_a", "feasible", knapsack(30, [17, 16, 5, 3, 13, 18], [42, 38, 14, 9, 29, 43])
    draft = knapsack(38, [8, 16, 14, 7, 3, 20, 9], [21, 35, 36, 17, 15, 48, 26])
    yield "knapsack_7", "feasible", draft
    draft = knapsack(51, [5, 14, 21, 4, 12, 22, 11, 18], [15, 36, 47, 13, 30, 47, 23, 44])
    yield "knapsack_8_a", "feasible", draft
    yield "knapsack_5_b", "tight", knapsack(28, [8, 12, 16, 11, 5], [22, 31, 39, 29, 14])
    yield "knapsack_6_b", "tight", knapsack(37, [12, 18, 14, 9, 16, 5], [29, 41, 36, 23, 39, 11])
    draft = knapsack(53, [10, 18, 4, 23, 22, 11, 16, 5], [25, 41, 16, 54, 53, 24, 33, 13])
    yield "knapsack_8_b", "tight", draft
    weights = [3, 16, 24, 22, 21, 18, 15, 20, 9]
    yield "knapsack_9", "tight", knapsack(72, weights, [10, 37, 56, 46, 47, 37, 37, 45, 26])
    weights = [12, 13, 18, 25, 20, 33, 34, 31, 7, 16, 21, 28, 4, 5]
    draft = knapsack(114, weights, [28, 31, 38, 52, 41, 72, 75, 64, 21, 40, 43, 58, 10, 14])
    yield "knapsack_14", "stress", draft
    weights = [11, 21, 31, 12, 14, 41, 29, 13, 7, 16, 5, 9, 24, 15, 26, 35, 45, 4, 44]
    worths = [24, 49, 65, 25, 35, 84, 64, 34, 22, 38, 16, 19, 51, 35, 55, 79, 95, 17, 97]
    yield "knapsack_19", "stress", knapsack(188, weights, worths)


def _teams() -> Entries:
    yield "teams_path", "feasible", teams(band(7, 1), [3, 4])
    yield "teams_ring", "feasible", teams(circulant(7, 1), [3, 3, 2], together=[(0, 3)])
    yield "teams_knight", "feasible", teams(knight(3, 3), [4, 3, 3], together=[(4, 0)])
    yield "teams_cube", "feasible", teams(petersen(4, 1), [3, 3, 3])
    yield "teams_torus", "tight", teams(rook(3, 3), [3, 3, 3])
    yield "teams_ladder", "tight", teams(petersen(6, 1), [3, 3, 3, 3], together=[(0, 2)])
    yield "teams_crowded", "infeasible", teams(band(10, 3), [3, 3, 3])  # pigeonhole
    # A chain of team-mates joins two who must be apart.
    draft = teams(band(8, 3), [4, 4], together=[(0, 1), (1, 2), (2, 3)])
    yield "teams_triangles", "infeasible", draft
    yield "teams_hub", "infeasible", teams(wheel(8), [3, 3, 3])  # the hub needs a team to itself
    yield "teams_king", "stress", teams(king(4, 4), [4, 4, 4, 4])
    yield "teams_league", "xl", teams(band(29, 1, 11), [5] * 6, together=[(0, 9)])


def _seatings() -> Entries:
    yield "seating_path", "feasible", seating(band(6, 2), [3, 3], together=[(0, 3)])
    yield "seating_fan", "feasible", seating(band(7, 1, 4), [3, 2, 3])
    yield "seating_couples", "feasible", seating(band(8, 2), [3, 3, 3], together=[(0, 1), (4, 7)])
    yield "seating_ring", "tight", seating(circulant(9, 1), [4, 3, 2], together=[(0, 4)])
    yield "seating_prism", "tight", seating(petersen(5, 1), [3, 3, 2, 2])
    draft = seating(band(8, 4), [3, 3, 2], together=[(0, 1), (2, 3), (4, 6), (5, 7)])
    yield "seating_pairs", "infeasible", draft
    yield "seating_wheel", "infeasible", seating(wheel(7), [4, 4, 4])  # an odd ring round a hub
    yield "seating_knight", "stress", seating(knight(4, 3), [3, 3, 3, 3])
    yield "seating_banquet", "xl", seating(band(21, 1, 10), [4, 4, 4, 3, 3, 3])


def _timetables() -> Entries:
    draft = timetable(petersen(3, 1), 3, barred=[("Algebra", "Monday")])
    yield "timetable_prism", "feasible", draft
    yield "timetable_strip", "feasible", timetable(band(7, 1, 2), 3, barred=[("Art", "Tuesday")])
    yield "timetable_grid", "feasible", timetable(rook(2, 4), 5)
    yield "timetable_electives", "tight", timetable(pairs(5, shared=1), 5)
    yield "timetable_wheel", "tight", timetable(wheel(9), 4)
    # A slot holds two exams at most.
    yield "timetable_antihole", "infeasible", timetable(circulant(7, 2, 3), 3)
    yield "timetable_band", "infeasible", timetable(band(8, 1, 2, 3, 4), 4)  # a clique
    yield "timetable_years", "stress", timetable(rook(4, 4), 4)
    yield "timetable_college", "xl", timetable(band(31, 1, 2, 3, 6, 11), 4)


def _latin_squares() -> Entries:
    yield "latin_3", "feasible", latin_square(".3. ..2 ...")
    yield "latin_4_a", "feasible", latin_square("..1. .... 24.. ...3")
    yield "latin_4_b", "tight", latin_square("2..4 .... ..3. ...2")
    yield "latin_6", "stress", latin_square(".5216. ..351. 5....6 ...... .3.45. ..1..5")
    draft = latin_square("7.61..3. 2...73.1 .7.8..2. .48..71. .6.54.7. ..72.45. ....168. .....56.")
    yield "latin_8", "xl", draft
    top = "56X18....3 .1.4.8.... 7...1.X... 9..6.58.7X .9.7243.65"
    draft = latin_square(f"{top} 3.296..5.. .X6...73.. 18..73.62. 2..8..1.X. 8.459.....")
    yield "latin_10", "xl", draft
