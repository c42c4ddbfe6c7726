"""How often the horizon's interval holds the truth, and what it costs: `python -m benchmarks.horizon [TRIALS]`.

Simulated models answer the rows that a run's own plans choose. It exits 1 if a target is missed.
"""

import math
import random
import statistics
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import Any, NamedTuple

from logicbench.configs.ladder import Ladder
from logicbench.runs.search import plan_for
from logicbench.runs.spending import Ledger
from logicbench.runs.tasks import Task, open_task
from logicbench.scoring.horizon import Point, horizon, horizon_ratio
from logicbench.scoring.logistic import Observation, best_through, fit, log_likelihood

LEAST_COVERAGE = 0.92
MOST_OF_A_CLIMB = 1 / 6

Curve = Callable[[float, int], float]
"""The chance of solving a row, from its rung over the model's scale, and its family's number."""


def logistic(x: float, family: int) -> float:
    return 1 / (1 + math.pow(x, 1.5))


def constant_error(x: float, family: int) -> float:
    return math.pow(0.5, x)


def slips(x: float, family: int) -> float:
    """One row in ten is lost at any rung."""
    return 0.9 * constant_error(x, family)


def uneven_families(x: float, family: int) -> float:
    return constant_error(x / (1, 1 / 4, 8, 1 / 2, 2)[family], family)


def shallow(x: float, family: int) -> float:
    return 1 / (1 + math.pow(x, 0.7))


def step(x: float, family: int) -> float:
    return float(x < 1)


class Shape(NamedTuple):
    curve: Curve
    samples: int = 1


class Design(NamedTuple):
    config: str
    settings: Mapping[str, Any]
    horizons: tuple[float, float]  # the truth is drawn from this range
    has_target: bool = False


SHAPES = {
    "logistic": Shape(logistic),
    "constant error": Shape(constant_error),
    "4 samples": Shape(constant_error, samples=4),
    "slips": Shape(slips),
    "uneven families": Shape(uneven_families),
    "shallow": Shape(shallow),
    "step": Shape(step),
}
DESIGNS = {
    "20%": Design("world-ladder", {"precision": 0.2}, (2, 512), has_target=True),
    "50%": Design("world-ladder", {"precision": 0.5}, (2, 512), has_target=True),
    "constraints, 20%": Design("constraint-ladder", {"precision": 0.2}, (20, 160), has_target=True),
    "climb": Design("world-ladder", {}, (2, 512)),
    "constraints, climb": Design("constraint-ladder", {}, (20, 160)),
    "one family": Design("world-ladder", {"families": "number"}, (2, 512)),
    "1,100 rows": Design("world-ladder", {"count": 1100}, (2, 512)),
    "close rungs": Design(
        "world-ladder", {"depth": range(16, 65, 2), "count": 250}, (28, 36), has_target=True
    ),
}


class Trial(NamedTuple):
    truth: float
    points: dict[str, Point]
    tokens: int


def tokens_at(rung: float) -> float:
    return 500 + 120 * rung


@cache
def _task(design: str) -> Task:
    return open_task(DESIGNS[design].config, None, DESIGNS[design].settings)


def simulate(task: Task, shape: Shape, truth: float, luck: Callable[[str], float]) -> Trial:
    """`luck` gives a draw for each name. Half of a row's further samples repeat its first draw."""
    kind, plan = task.source.kind, plan_for(task, Ledger(), lambda _: None)
    assert isinstance(task.source, Ladder)
    numbers = list(dict.fromkeys(cell._asdict()[kind.groups[0]] for cell in task.source.cells))
    scale = truth / _half_way(shape.curve, len(numbers))
    points, indexes, tokens = {}, Counter[tuple[str, int]](), 0

    def place(position: int) -> tuple[str, str, int]:
        cell = plan.cell_at(position)
        family, rung = cell[kind.groups[0]], cell[str(kind.rung)]
        indexes[family, rung] += 1
        return f"{family} {rung} {indexes[family, rung]}", family, rung

    for positions in plan.rounds():
        for position in positions:
            name, family, rung = place(position)
            draws = [luck(name)]
            for sample in range(1, shape.samples):
                is_repeated = luck(f"{name} repeats {sample}") < 0.5
                draws.append(draws[0] if is_repeated else luck(f"{name} sample {sample}"))
            solved = sum(draw < shape.curve(rung / scale, numbers.index(family)) for draw in draws)
            plan.record(position, Counter(solved=solved, unsolved=shape.samples - solved))
            points[name] = (rung, solved / shape.samples)
            tokens += round(tokens_at(rung))
    for position, _ in plan.skipped():
        name, _, rung = place(position)
        points[name] = (rung, 0.0)
    return Trial(truth, points, tokens)


@cache
def _half_way(curve: Curve, families: int) -> float:
    """Where the mean of the families' chances is 50%."""
    low, high = 0.01, 100.0
    for _ in range(50):
        middle = math.sqrt(low * high)
        if statistics.fmean(curve(middle, family) for family in range(families)) > 0.5:
            low = middle
        else:
            high = middle
    return low


def _some_horizon(ends: tuple[float, float], rng: random.Random) -> float:
    return math.exp(rng.uniform(*map(math.log, ends)))


def _trials(task: Task, shape: Shape, ends: tuple[float, float], count: int) -> list[Trial]:
    rng = random.Random(0)
    return [
        simulate(task, shape, _some_horizon(ends, rng), lambda _: rng.random())
        for _ in range(count)
    ]


class Coverage(NamedTuple):
    covered: float  # the share of the trials that gave a figure or a bound
    width: float  # the median of high / low
    silent: float  # the share of trials that gave neither

    def __str__(self) -> str:
        silent = f" ({self.silent:.0%} none)" if self.silent >= 0.005 else ""
        return f"{self.covered:.1%}, {self.width:.2g}{silent}"


def _width(results: Iterable[Mapping[str, Any]], key: str) -> float:
    ends = ((result[f"{key}_low"], result[f"{key}_high"]) for result in results)
    return float(statistics.median(high / low if low and high else math.inf for low, high in ends))


def coverage(design: str, shape: str, count: int) -> Coverage:
    trials = _trials(_task(design), SHAPES[shape], DESIGNS[design].horizons, count)
    results = [horizon(trial.points.values()) for trial in trials]
    covered = []
    for result, trial in zip(results, trials, strict=True):
        if result["horizon"] or result["horizon_above"] or result["horizon_below"]:
            low = result["horizon_low"] or result["horizon_above"] or 0
            high = result["horizon_high"] or result["horizon_below"] or math.inf
            covered.append(low <= trial.truth <= high)
    return Coverage(statistics.fmean(covered), _width(results, "horizon"), 1 - len(covered) / count)


def plain_logistic_coverage(design: str, shape: str, count: int) -> float:
    """The same for one logistic curve through all rungs, with its profile-likelihood interval."""
    covered = []
    for trial in _trials(_task(design), SHAPES[shape], DESIGNS[design].horizons, count):
        shares = defaultdict(list)
        for rung, share in trial.points.values():
            shares[math.log2(rung)].append(share)
        data = [Observation(x, statistics.fmean(each), len(each)) for x, each in shares.items()]
        best = log_likelihood(data, fit(data, ridge=1e-8))
        covered.append(best - best_through(data, math.log2(trial.truth)) <= 1.96**2 / 2)
    return statistics.fmean(covered)


def ratio_coverage(design: str, shared: float, count: int) -> Coverage:
    """`shared` is the chance that a row's luck is the same for both models."""
    rng, results, covered = random.Random(0), [], []
    task, shape, ends = _task(design), SHAPES["constant error"], DESIGNS[design].horizons
    for _ in range(count):
        common: dict[str, float] = defaultdict(rng.random)
        a = simulate(task, shape, _some_horizon(ends, rng), common.__getitem__)

        def luck(name: str, common: dict[str, float] = common) -> float:
            return common[name] if rng.random() < shared else rng.random()

        b = simulate(task, shape, rng.choice([a.truth, _some_horizon(ends, rng)]), luck)
        if (result := horizon_ratio(a.points, b.points))["ratio"]:
            results.append(result)
            low, high = result["ratio_low"] or 0, result["ratio_high"] or math.inf
            covered.append(low <= b.truth / a.truth <= high)
    return Coverage(statistics.fmean(covered), _width(results, "ratio"), 1 - len(results) / count)


def cost(settings: Mapping[str, Any], count: int) -> tuple[float, float]:
    """The median width, and the mean cost in rows of the horizon's own depth, at a constant error."""
    task = open_task("world-ladder", None, settings)
    trials = _trials(task, SHAPES["constant error"], (8, 128), count)
    width = _width((horizon(trial.points.values()) for trial in trials), "horizon")
    return width, statistics.fmean(trial.tokens / tokens_at(trial.truth) for trial in trials)


def _print_costs(count: int) -> bool:
    width, searched = cost({"precision": 0.25}, count)
    rows = 880
    while (climb := cost({"count": rows}, count // 2))[0] > 1.25**2:
        rows += 55
    limit = (1.96 / (math.log(2) * math.log(1.25))) ** 2  # every row at the horizon, slope known
    print(
        f"\nAt 25%, a run reaches {width:.2f} for the cost of {searched:.0f} rows of the horizon's depth."
    )
    print(
        f"A climb of {rows:,} rows reaches {climb[0]:.2f}, and costs {climb[1] / searched:.1f} times as much."
    )
    print(f"The run costs {searched / limit:.2f} times the limit, which is {limit:.0f} rows.")
    return searched / climb[1] <= MOST_OF_A_CLIMB


def _print_row(cells: Sequence[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main(count: int) -> int:
    print("The share covered, and the median of upper end / lower end\n")
    _print_row(["", *DESIGNS])
    missed = []
    with ProcessPoolExecutor() as pool:
        for shape in SHAPES:
            jobs = {design: pool.submit(coverage, design, shape, count) for design in DESIGNS}
            _print_row([shape, *(job.result() for job in jobs.values())])
            for design, job in jobs.items():
                if DESIGNS[design].has_target and job.result().covered < LEAST_COVERAGE:
                    missed.append(f"{shape} at {design}")
        ratios = {
            (design, shared): pool.submit(ratio_coverage, design, shared, count)
            for design in ("50%", "climb")
            for shared in (0, 0.9)
        }
        for (design, shared), job in ratios.items():
            print(
                f"The ratio of two horizons, at {design} with {shared:.0%} shared luck: {job.result()}"
            )
    for shape in ("constant error", "slips"):
        plain = [
            plain_logistic_coverage(design, shape, count) for design in ("climb", "1,100 rows")
        ]
        print(
            f"One logistic curve covers {plain[0]:.1%} and {plain[1]:.1%} of climbs with {shape}."
        )
    if not _print_costs(count):
        missed.append("the cost")
    for target in missed:
        print(f"MISSED: {target}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 500))
