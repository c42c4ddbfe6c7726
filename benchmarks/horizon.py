"""How often the horizon's interval covers the truth: `python -m benchmarks.horizon [TRIALS]`."""

import math
import random
import statistics
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from logicbench.scoring.horizon import horizon, horizon_ratio

Model = Callable[[float, int], float]
"""The chance of solving a row, from its rung over the model's scale, and the row's family."""


class Ladder(NamedTuple):
    rungs: Sequence[int]
    families: int
    rows_per_cell: int = 4


class Scenario(NamedTuple):
    model: Model
    samples: int = 1
    stops_early: bool = False


class Coverage(NamedTuple):
    covered: float  # the share of trials
    error: float  # the median of estimate / truth
    width: float  # the median of high / low


def logistic(depth: float, family: int) -> float:
    return 1 / (1 + math.pow(depth, 1.5))


def constant_error(depth: float, family: int) -> float:
    return math.pow(0.5, depth)


def shallow(depth: float, family: int) -> float:
    return 1 / (1 + math.pow(depth, 0.7))


def step(depth: float, family: int) -> float:
    return float(depth < 1)


def slips(depth: float, family: int) -> float:
    """One row in ten is lost at any rung."""
    return 0.9 * constant_error(depth, family)


def uneven_families(depth: float, family: int) -> float:
    return constant_error(depth / (1, 1 / 4, 8, 1 / 2, 2)[family], family)


DEPTHS = [2**n for n in range(11)]
LADDERS = {
    "11 depths, 20 rows each": Ladder(DEPTHS, families=5),
    "6 sizes, 12 rows each": Ladder([10 * 2**n for n in range(6)], families=3),
    "11 depths, 4 rows each": Ladder(DEPTHS, families=1),
    "6 sizes, 4 rows each": Ladder([10 * 2**n for n in range(6)], families=1),
    "11 depths, 100 rows each": Ladder(DEPTHS, families=5, rows_per_cell=20),
}
SCENARIOS = {
    "logistic": Scenario(logistic),
    "constant error": Scenario(constant_error),
    "shallow logistic": Scenario(shallow),
    "step": Scenario(step),
    "slips": Scenario(slips),
    "uneven families": Scenario(uneven_families),
    "constant error, stopped early": Scenario(constant_error, stops_early=True),
    "shallow, stopped early": Scenario(shallow, stops_early=True),
    "constant error, 4 samples": Scenario(constant_error, samples=4),
}


def coverage(ladder: Ladder, scenario: Scenario, trials: int = 500) -> Coverage:
    rng = random.Random(0)
    half_way = _half_way(ladder, scenario.model)
    results = []
    for _ in range(trials):
        truth = _some_horizon(ladder, rng)
        luck = _luck(ladder, scenario, rng)
        results.append((truth, horizon(_points(ladder, scenario, truth / half_way, luck))))
    covered = statistics.fmean(_covers(summary, truth) for truth, summary in results)
    return _described(covered, results, "horizon")


def ratio_coverage(
    ladder: Ladder, scenario: Scenario, shared: float, trials: int = 500
) -> Coverage:
    """`shared` is the chance that a row's luck is the same for both models."""
    rng = random.Random(0)
    half_way = _half_way(ladder, scenario.model)
    results = []
    for _ in range(trials):
        truth_a = _some_horizon(ladder, rng)
        truth_b = rng.choice([truth_a, _some_horizon(ladder, rng)])
        luck_a, other = _luck(ladder, scenario, rng), _luck(ladder, scenario, rng)
        luck_b = [a if rng.random() < shared else b for a, b in zip(luck_a, other, strict=True)]
        points_a = _points(ladder, scenario, truth_a / half_way, luck_a)
        points_b = _points(ladder, scenario, truth_b / half_way, luck_b)
        triples = [(rung, a, b) for (rung, a), (_, b) in zip(points_a, points_b, strict=True)]
        results.append((truth_b / truth_a, horizon_ratio(triples)))
    covered = statistics.fmean(
        (result["ratio_low"] or 0) <= truth <= (result["ratio_high"] or math.inf)
        for truth, result in results
        if result["ratio"] is not None
    )
    return _described(covered, results, "ratio")


def _some_horizon(ladder: Ladder, rng: random.Random) -> float:
    """Anywhere from the second rung to the last but one."""
    return math.exp(rng.uniform(math.log(ladder.rungs[1]), math.log(ladder.rungs[-2])))


def _half_way(ladder: Ladder, model: Model) -> float:
    """Where the mean of the families' chances is 50%."""
    low, high = 0.01, 100.0
    for _ in range(50):
        middle = math.sqrt(low * high)
        if statistics.fmean(model(middle, family) for family in range(ladder.families)) > 0.5:
            low = middle
        else:
            high = middle
    return low


def _luck(ladder: Ladder, scenario: Scenario, rng: random.Random) -> list[list[float]]:
    """A draw for each sample of each row. Half of the samples repeat their row's first draw."""
    rows = []
    for _ in range(len(ladder.rungs) * ladder.families * ladder.rows_per_cell):
        first = rng.random()
        rest = [rng.choice([first, rng.random()]) for _ in range(scenario.samples - 1)]
        rows.append([first, *rest])
    return rows


def _points(
    ladder: Ladder, scenario: Scenario, scale: float, luck: Sequence[Sequence[float]]
) -> list[tuple[int, float]]:
    points = []
    rows = iter(luck)
    for family in range(ladder.families):
        barren = 0  # rungs in a row with nothing solved
        for rung in ladder.rungs:
            stopped = scenario.stops_early and barren >= 2
            chance = 0 if stopped else scenario.model(rung / scale, family)
            shares = [
                sum(draw < chance for draw in next(rows)) / scenario.samples
                for _ in range(ladder.rows_per_cell)
            ]
            barren = 0 if any(shares) else barren + 1
            points += [(rung, share) for share in shares]
    return points


def _covers(summary: dict[str, Any], truth: float) -> bool:
    """A missing end is open. A result with neither a figure nor a bound counts as a miss."""
    if summary["horizon"] is None and not (summary["horizon_above"] or summary["horizon_below"]):
        return False
    low = summary["horizon_low"] or summary["horizon_above"] or 0
    high = summary["horizon_high"] or summary["horizon_below"] or math.inf
    return bool(low <= truth <= high)


def _described(covered: float, results: list[tuple[float, dict[str, Any]]], key: str) -> Coverage:
    figures = [(truth, result) for truth, result in results if result[key] is not None]
    errors = [result[key] / truth for truth, result in figures]
    widths = [
        result[f"{key}_high"] / result[f"{key}_low"]
        if result[f"{key}_high"] and result[f"{key}_low"]
        else math.inf
        for _, result in figures
    ]
    return Coverage(covered, statistics.median(errors), statistics.median(widths))


def main(trials: int) -> None:
    def show(name: str, results: Sequence[Coverage]) -> None:
        cells = [f"{r.covered:.1%}, {r.error:.2f}, {r.width:.1f}" for r in results]
        print("|", " | ".join([name, *cells]), "|", flush=True)

    print("Covered, median estimate / truth, median high / low\n")
    print("| Model |", " | ".join(LADDERS), "|")
    for name, scenario in SCENARIOS.items():
        show(name, [coverage(ladder, scenario, trials) for ladder in LADDERS.values()])
    for name in ("logistic", "constant error"):
        for shared in (0, 0.9):
            results = [
                ratio_coverage(ladder, SCENARIOS[name], shared, trials)
                for ladder in LADDERS.values()
            ]
            show(f"ratio, {name}, {shared:.0%} shared luck", results)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
