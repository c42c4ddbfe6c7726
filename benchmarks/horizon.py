"""How often the horizon's interval holds the truth, and what it costs: `python -m benchmarks.horizon [TRIALS]`.

Simulated models answer the rows that a search's own rule chooses. It exits 1 if a target is missed.
"""

import math
import random
import statistics
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import NamedTuple

from logicbench.runs.forecast import rounds_for, rows_for_precision
from logicbench.runs.plans import RETRIES_OF_A_ROUND
from logicbench.runs.search import EndedBy, SearchRule
from logicbench.scoring.horizon import Horizon, Point, estimate_horizon
from logicbench.scoring.logistic import Observation, fit, log_likelihood, profile_log_likelihood
from logicbench.scoring.ratio import compare_horizons

MIN_COVERAGE = 0.92
MAX_ROUNDS = 8  # the median of a search to 20%
MAX_COST = 2  # times the statistical limit, at 25%
# At 20%, a search in small rounds costs as much as 409 rows of the horizon's depth. Large rounds
# save waiting, and may cost a fifth more.
MAX_COST_OF_LARGE_ROUNDS = 1.2 * 409
MAX_FORECAST_ERROR = 1.25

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


Loss = Callable[[float, bool], float]
"""The chance that a row gets no reply, from its rung over the true horizon and whether it would be solved."""


class Design(NamedTuple):
    """A search if it has a precision, and otherwise a grid."""

    rungs: Sequence[int]
    families: int
    horizons: tuple[float, float]  # the truth is drawn from this range
    precision: float | None = None
    rows_per_cell: int = 4
    has_target: bool = True


SHAPES = {
    "logistic": Shape(logistic),
    "constant error": Shape(constant_error),
    "4 samples": Shape(constant_error, samples=4),
    "slips": Shape(slips),
    "uneven families": Shape(uneven_families),
    "shallow": Shape(shallow),
    "step": Shape(step),
}
WORLD_RANGE, DOUBLINGS = (1, 16_384), [2**power for power in range(11)]
DESIGNS = {
    "20%": Design(WORLD_RANGE, 5, (2, 512), precision=0.2),
    "50%": Design(WORLD_RANGE, 5, (2, 512), precision=0.5),
    "constraints, 20%": Design((10, 1000), 3, (20, 160), precision=0.2),
    "one domain, 20%": Design((10, 1000), 1, (20, 160), precision=0.2),
    "grid": Design(DOUBLINGS, 5, (2, 512)),
    "1,100 rows": Design(DOUBLINGS, 5, (2, 512), rows_per_cell=20, has_target=False),
    "close rungs": Design(range(16, 65, 2), 5, (28, 36), rows_per_cell=2),
}
LOSSES: dict[str, Loss] = {
    "2% at random": lambda x, is_solved: 0.02,
    "20% at random": lambda x, is_solved: 0.2,
    "60% of the wrong replies": lambda x, is_solved: 0 if is_solved else 0.6,
    "all from half the horizon up": lambda x, is_solved: x >= 0.5,
}


class Trial(NamedTuple):
    truth: float
    points: dict[str, Point]
    rounds: int

    @property
    def horizon(self) -> Horizon:
        return estimate_horizon(self.points.values())

    @property
    def cost(self) -> float:
        """In rows of the horizon's own depth."""
        return sum(_tokens_at(point.rung) for point in self.points.values()) / _tokens_at(
            self.truth
        )


def _tokens_at(rung: float) -> float:
    return 500 + 120 * rung


def simulate(
    design: Design,
    shape: Shape,
    truth: float,
    luck: Callable[[str], float],
    loss: Loss | None = None,
    tries: int = 1,
) -> Trial:
    """`luck` gives a draw for each name. A row is lost if each of its `tries` is."""
    scale, points, indexes = truth / _half_way(shape.curve, design.families), {}, Counter[int]()

    def block(rung: int) -> Iterator[Point]:
        indexes[rung] += 1
        for family in range(design.families):
            name = f"{family} {rung} {indexes[rung]}"
            draws = [luck(name)]
            for sample in range(1, shape.samples):  # half of them repeat the first draw
                is_repeated = luck(f"{name} repeats {sample}") < 0.5
                draws.append(draws[0] if is_repeated else luck(f"{name} sample {sample}"))
            solved = statistics.fmean(draw < shape.curve(rung / scale, family) for draw in draws)
            is_lost = loss and luck(f"{name} lost") < loss(rung / truth, solved == 1) ** tries
            points[name] = Point(rung, 0, 1) if is_lost else Point(rung, solved)
            yield points[name]

    rounds: list[list[Point]] = []
    if design.precision is None:
        grid = list(design.rungs) * design.rows_per_cell
        rounds.append([point for rung in grid for point in block(rung)])
    else:
        rule = SearchRule(design.rungs[0], design.rungs[-1], design.families, design.precision)
        while not isinstance(rungs := rule.next_round(rounds), EndedBy):
            rounds.append([point for rung in rungs for point in block(rung)])
    return Trial(truth, points, len(rounds))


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


def _some_horizon(design: Design, rng: random.Random) -> float:
    return math.exp(rng.uniform(*map(math.log, design.horizons)))


def trials(
    design: Design, shape: Shape, count: int, loss: Loss | None = None, tries: int = 1
) -> list[Trial]:
    rng = random.Random(0)
    return [
        simulate(design, shape, _some_horizon(design, rng), lambda _: rng.random(), loss, tries)
        for _ in range(count)
    ]


class Coverage(NamedTuple):
    covered: float  # the share of the trials that gave a figure or a bound
    width: float  # the median of high / low
    silent: float  # the share of trials that gave neither
    rounds: float = 1  # the median

    def __str__(self) -> str:
        rounds = f", {self.rounds:g} rounds" if self.rounds > 1 else ""
        silent = f" ({self.silent:.0%} none)" if self.silent >= 0.005 else ""
        return f"{self.covered:.1%}, {self.width:.3g}{rounds}{silent}"


def _coverage(intervals: Iterable[tuple[float | None, float | None, float]]) -> Coverage:
    """Each interval is its two ends, and then the truth."""
    found = list(intervals)
    bounded = [(low or 0, high or math.inf, truth) for low, high, truth in found if low or high]
    return Coverage(
        covered=statistics.fmean(low <= truth <= high for low, high, truth in bounded),
        width=statistics.median(high / low if low else math.inf for low, high, _ in bounded),
        silent=1 - len(bounded) / len(found),
    )


def coverage(design: str, shape: str, count: int, loss: str = "", tries: int = 1) -> Coverage:
    done = trials(DESIGNS[design], SHAPES[shape], count, LOSSES.get(loss), tries)
    horizons = ((trial.horizon, trial.truth) for trial in done)
    found = _coverage((horizon.at_least, horizon.at_most, truth) for horizon, truth in horizons)
    return found._replace(rounds=statistics.median(trial.rounds for trial in done))


def plain_logistic_coverage(design: str, shape: str, count: int) -> float:
    """The same for one logistic curve through all rungs, with its profile-likelihood interval."""
    covered = []
    for trial in trials(DESIGNS[design], SHAPES[shape], count):
        shares = defaultdict(list)
        for point in trial.points.values():
            shares[math.log2(point.rung)].append(point.solved)
        data = [Observation(x, statistics.fmean(each), len(each)) for x, each in shares.items()]
        best = log_likelihood(data, fit(data, ridge=1e-8))
        covered.append(best - profile_log_likelihood(data, math.log2(trial.truth)) <= 1.96**2 / 2)
    return statistics.fmean(covered)


def ratio_coverage(name: str, shared: float, count: int) -> Coverage:
    """`shared` is the chance that a row's luck is the same for both models."""
    rng, design, shape, intervals = random.Random(0), DESIGNS[name], SHAPES["constant error"], []
    for _ in range(count):
        common: dict[str, float] = defaultdict(rng.random)
        a = simulate(design, shape, _some_horizon(design, rng), common.__getitem__)

        def luck(name: str, common: dict[str, float] = common) -> float:
            return common[name] if rng.random() < shared else rng.random()

        b = simulate(design, shape, rng.choice([a.truth, _some_horizon(design, rng)]), luck)
        result = compare_horizons(a.points, b.points)
        intervals.append((result["ratio_low"], result["ratio_high"], b.truth / a.truth))
    return _coverage(intervals)


def _print_row(cells: Sequence[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _check_shapes(pool: ProcessPoolExecutor, count: int) -> Iterator[str]:
    print("The share covered, the median of upper end / lower end, and the median of rounds\n")
    _print_row(["", *DESIGNS])
    for shape in SHAPES:
        jobs = {design: pool.submit(coverage, design, shape, count) for design in DESIGNS}
        _print_row([shape, *(job.result() for job in jobs.values())])
        for design, job in jobs.items():
            if DESIGNS[design].has_target and job.result().covered < MIN_COVERAGE:
                yield f"the coverage of {shape} at {design}"


def _check_losses(pool: ProcessPoolExecutor, count: int) -> Iterator[str]:
    """A search tries a failed row again, which helps unless it is the row itself that fails."""
    ways = {
        "20%, retries fail too": ("20%", 1),
        "20%, retries are independent": ("20%", 1 + RETRIES_OF_A_ROUND),
        "grid": ("grid", 1),
    }
    print()
    _print_row(["Rows with no reply", *ways])
    for loss in LOSSES:
        jobs = [
            pool.submit(coverage, design, "constant error", count, loss, tries)
            for design, tries in ways.values()
        ]
        _print_row([loss, *(job.result() for job in jobs)])
        if min(job.result().covered for job in jobs) < MIN_COVERAGE:
            yield f"the coverage with {loss} lost"


def _print_alternatives(pool: ProcessPoolExecutor, count: int) -> None:
    print()
    cases = [(design, shared) for design in ("50%", "grid") for shared in (0, 0.9)]
    jobs = [pool.submit(ratio_coverage, *case, count) for case in cases]
    for (design, shared), job in zip(cases, jobs, strict=True):
        print(
            f"The ratio of two horizons, at {design} with {shared:.0%} shared luck: {job.result()}"
        )
    for shape in ("constant error", "slips"):
        few, many = (plain_logistic_coverage(each, shape, count) for each in ("grid", "1,100 rows"))
        print(
            f"With {shape}, one logistic curve covers {few:.1%} of grids, and {many:.1%} at 1,100 rows."
        )


def _check_costs(count: int) -> Iterator[str]:
    print()
    for precision in (0.2, 0.25):
        done = trials(Design(WORLD_RANGE, 5, (8, 128), precision), SHAPES["constant error"], count)
        cost = statistics.fmean(trial.cost for trial in done)
        rows = statistics.fmean(len(trial.points) for trial in done)
        rounds = statistics.median(trial.rounds for trial in done)
        limit = (1.96 / (math.log(2) * math.log(1 + precision))) ** 2  # all rows at the horizon
        forecast = rows_for_precision(precision)
        forecast_rounds = statistics.median(rounds_for(forecast, each.truth, 1) for each in done)
        print(
            f"At {precision:.0%}, a search takes {rounds:g} rounds and {rows:.0f} rows (forecast: "
            f"{forecast_rounds:g} and {forecast}). It costs as much as {cost:.0f} rows of the "
            f"horizon's depth, which is {cost / limit:.2f} times the limit."
        )
        if cost > MAX_COST * limit or (precision == 0.2 and cost > MAX_COST_OF_LARGE_ROUNDS):
            yield f"the cost at {precision:.0%}"
        if rounds > MAX_ROUNDS:
            yield f"the rounds at {precision:.0%}"
        if not 1 / MAX_FORECAST_ERROR < forecast / cost < MAX_FORECAST_ERROR:
            yield f"the forecast at {precision:.0%}"


def main(count: int) -> int:
    with ProcessPoolExecutor() as pool:
        missed = [*_check_shapes(pool, count), *_check_losses(pool, count)]
        _print_alternatives(pool, count)
    missed += _check_costs(count)
    for target in missed:
        print(f"MISSED: {target}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 500))
