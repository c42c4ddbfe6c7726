"""The horizon: the rung at which half of the rows are solved. docs/horizon.md gives the method."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import pairwise
from statistics import NormalDist
from typing import Any, NamedTuple

from logicbench.scoring.logistic import (
    Curve,
    Observation,
    fit,
    log_likelihood,
    profile_log_likelihood,
)

HORIZON_VERSION = 3
"""Part of every ladder's signature. Raise it whenever some rows would give other figures."""

# There is no point estimate if the rows with no reply could raise it by more than this factor.
_MAX_UNKNOWN_EFFECT = 1.1
# A 95% interval holds the horizons whose log-likelihood is within this of the best.
_LIKELIHOOD_DROP = NormalDist().inv_cdf(0.975) ** 2 / 2
_INTERVAL_TOLERANCE = 0.002  # in doublings of the rung
# A weak penalty on curves that lose over 6 log-odds from one rung to the next. Without it, one
# mixed rung between clean ones would be the horizon, whether a tenth or nine tenths was solved.
_RIDGE = 1 / 6**2
_NO_RIDGE = 1e-8
_REFITS = 2
# However steep the curve, the kernel is no narrower than for one that loses this much in a rung.
_MAX_KERNEL_SLOPE = 1.0
# With more rows on a rung than this, the bandwidth shrinks, so that bias falls with the variance.
_USUAL_ROWS = 8
_MAX_BANDWIDTH_SHRINKAGE = 3.0
# A curve that the rows cannot tell from a flat one must fall this far to have a horizon.
_CLEAR_FALL = 0.4
# Rungs are clearly on one side of 50% if a probability of 1/4 or 3/4 is this much likelier there.
_CLEAR_ODDS = 100


class Point(NamedTuple):
    """One question. It counts as one trial however many samples it has."""

    rung: int
    solved: float  # the share of its samples that were solved
    unknown: float = 0.0  # the share that have no reply


class NoHorizon(StrEnum):
    """Why there is no point estimate, if the horizon is not simply above or below the rungs."""

    NO_REPLIES = "no replies"
    UNKNOWN_ROWS = "rows with no reply"
    NOT_POOLED = "several contexts or styles"
    ONE_RUNG = "one rung"
    NO_CLEAR_FALL = "no clear fall"
    RISING_CURVE = "a rising curve"


@dataclass(frozen=True)
class Horizon:
    """Nothing is extrapolated: a figure that would lie beyond the rungs is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    above: int | None = None  # the highest rung, if the horizon lies above it
    below: int | None = None  # the lowest rung, if the horizon lies below it
    at_80: float | None = None  # the rung at which 80% are solved
    slope: float | None = None  # the log-odds that the curve loses each time the rung doubles
    rise: list[int] | None = None  # two rungs: rows fail at the lower, and are solved at the higher
    withheld: NoHorizon | None = None
    lowest_rung: int | None = None
    highest_rung: int | None = None
    weights: Mapping[int, float] = field(default_factory=dict)  # of a row at each rung, in the fit

    @property
    def at_least(self) -> float | None:
        return self.low or self.above

    @property
    def at_most(self) -> float | None:
        return self.high or self.below

    @property
    def value_or_bound(self) -> float | None:
        """A number to sort or to log."""
        return self.value or self.above or self.below or self.low or self.high

    def main_keys(self, name: str) -> dict[str, Any]:
        return {
            name: self.value,
            f"{name}_low": self.low,
            f"{name}_high": self.high,
            f"{name}_above": self.above,
            f"{name}_below": self.below,
            f"{name}_withheld": self.withheld and self.withheld.value,
        }

    def as_summary(self) -> dict[str, Any]:
        return self.main_keys("horizon") | {
            "horizon_80": self.at_80,
            "horizon_slope": self.slope,
            "horizon_rise": self.rise,
            "lowest_rung": self.lowest_rung,
            "highest_rung": self.highest_rung,
        }


def estimate_horizon(points: Iterable[Point]) -> Horizon:
    """The horizon, with a 95% interval that holds whichever way the rows with no reply would go."""
    points = list(points)
    if all(point.unknown == 1 for point in points):
        return Horizon(withheld=NoHorizon.NO_REPLIES)
    worst = fit_horizon(points)
    if not any(point.unknown for point in points) or worst.withheld == NoHorizon.ONE_RUNG:
        return worst
    best = fit_horizon(map(best_case, points))
    if worst.above:
        return worst
    if best.below:
        return best
    if worst.value and best.value and best.value <= _MAX_UNKNOWN_EFFECT * worst.value:
        return replace(worst, high=best.high and worst.high and max(best.high, worst.high))
    return Horizon(
        low=worst.low,
        high=best.high,
        withheld=NoHorizon.UNKNOWN_ROWS,
        lowest_rung=worst.lowest_rung,
        highest_rung=worst.highest_rung,
    )


def best_case(point: Point) -> Point:
    return Point(point.rung, min(1.0, point.solved + point.unknown))


def fit_horizon(points: Iterable[Point]) -> Horizon:
    """The horizon if every sample with no reply is unsolved."""
    shares: dict[int, list[float]] = defaultdict(list)
    for point in points:
        shares[point.rung].append(point.solved)
    if not shares:
        return Horizon(withheld=NoHorizon.NO_REPLIES)
    lowest, highest = min(shares), max(shares)
    data = [
        Observation(math.log2(rung), math.fsum(values) / len(values), len(values))
        for rung, values in sorted(shares.items())
    ]
    if lowest == highest:
        horizon = Horizon(withheld=NoHorizon.ONE_RUNG)
    elif all(point.share == 1 for point in data):
        horizon = Horizon(above=highest)
    elif all(point.share == 0 for point in data):
        horizon = Horizon(below=lowest)
    else:
        horizon = _from_mixed_rungs(data, lowest, highest)
        if horizon.value_or_bound and (rise := _find_rise(data)):
            horizon = Horizon(rise=rise, withheld=NoHorizon.RISING_CURVE)
    return replace(horizon, lowest_rung=lowest, highest_rung=highest)


class _LocalFit(NamedTuple):
    """All positions are log2(rung)."""

    curve: Curve
    low: float | None  # None where the interval runs past the rungs
    high: float | None
    weights: dict[float, float]


def _from_mixed_rungs(data: Sequence[Observation], lowest: int, highest: int) -> Horizon:
    def rung_at(x: float | None) -> float | None:
        if x is None or not data[0].x <= x <= data[-1].x:
            return None
        # Rounding hides the last digits, in which one platform's logarithms differ from another's.
        return float(min(max(round(2**x, 3), lowest), highest))

    fitted = _local_fit(data)
    curve, low, high = fitted.curve, rung_at(fitted.low), rung_at(fitted.high)
    first, last = curve.probability(data[0].x), curve.probability(data[-1].x)
    is_bounded = low is not None or high is not None
    if first >= 0.5 >= last and first > last and (is_bounded or first - last >= _CLEAR_FALL):
        return Horizon(
            rung_at(_midpoint(curve, data)),
            low,
            high,
            at_80=rung_at(curve.position(0.8)),
            slope=round(curve.slope, 6),
            weights={round(2**x): weight for x, weight in fitted.weights.items()},
        )

    # "Above" or "below" needs the fit and the end rung's own rows to agree. If they do not, the
    # horizon is near that end, and only the other side of its interval is known.
    if min(first, last) > 0.5 and _differs_from_a_coin(data):
        if data[-1].share >= 0.5:
            return Horizon(above=highest, low=low)
        return Horizon(low=low, withheld=NoHorizon.NO_CLEAR_FALL)
    if max(first, last) < 0.5 and _differs_from_a_coin(data):
        if data[0].share <= 0.5:
            return Horizon(below=lowest, high=high)
        return Horizon(high=high, withheld=NoHorizon.NO_CLEAR_FALL)
    return Horizon(withheld=NoHorizon.NO_CLEAR_FALL)


def _find_rise(data: Sequence[Observation]) -> list[int] | None:
    """A rung by which rows clearly fail, and a higher one by which they are clearly solved.

    Each is found by Page's CUSUM test, which pools the evidence of neighbouring rungs.
    """
    rungs: list[int] = []
    evidence = 0.0
    for x, share, rows in data:
        agreeing = share if rungs else 1 - share
        gain = rows * (agreeing * math.log(3 / 2) + (1 - agreeing) * math.log(1 / 2))
        evidence = max(0.0, evidence + gain)
        if evidence > math.log(_CLEAR_ODDS):
            rungs.append(round(2**x))
            evidence = 0.0
            if len(rungs) == 2:
                return rungs
    return None


def _local_fit(data: Sequence[Observation]) -> _LocalFit:
    """Local logistic regression: fits all rungs alike, then with most weight near the 50% point.

    Real curves are asymmetric: slips cost rows on easy rungs, and nothing is solved on hard ones.
    With equal weights, those far rungs would bias the horizon downwards.
    """
    gap = (data[-1].x - data[0].x) / (len(data) - 1)
    rows_per_rung = sum(point.weight for point in data) / len(data)
    shrinkage = min((rows_per_rung / _USUAL_ROWS) ** (1 / 3), _MAX_BANDWIDTH_SHRINKAGE)
    curve = fit(data, _RIDGE * gap**2)
    for _ in range(_REFITS):
        middle = _midpoint(curve, data)
        gap = next(b.x - a.x for a, b in pairwise(data) if middle <= b.x)
        kernel_slope = min(max(curve.slope, 0.0), _MAX_KERNEL_SLOPE / gap)
        weights = _kernel_weights(data, middle, shrinkage * kernel_slope)
        weighted = [Observation(x, share, rows * weights[x]) for x, share, rows in data]
        curve = fit(weighted, _RIDGE * gap**2)
    curve = _centred_on_a_step(curve, data)

    middle = _midpoint(curve, data)
    # The interval has no ridge, so that it spans the whole gap in which a clean step may lie.
    threshold = log_likelihood(weighted, fit(weighted, _NO_RIDGE)) - _LIKELIHOOD_DROP
    is_at_an_end = not data[0].x < middle < data[-1].x
    if is_at_an_end and profile_log_likelihood(weighted, middle) < threshold:
        return _LocalFit(curve, None, None, weights)  # the whole interval lies beyond the rungs
    low, high = (_interval_end(weighted, threshold, middle, end.x) for end in (data[0], data[-1]))
    return _LocalFit(curve, low, high, weights)


def _midpoint(curve: Curve, data: Sequence[Observation]) -> float:
    """The curve's 50% point, or the end of the ladder beyond which it lies."""
    if curve.probability(data[-1].x) >= 0.5:
        return data[-1].x
    if curve.probability(data[0].x) <= 0.5:
        return data[0].x
    return min(max(curve.position(0.5), data[0].x), data[-1].x)


def _kernel_weights(
    data: Sequence[Observation], middle: float, inverse_bandwidth: float
) -> dict[float, float]:
    """A logistic kernel around `middle`, scaled to be 1 at the nearest rung."""
    kernel = {}
    for point in data:
        decay = math.exp(-abs(inverse_bandwidth * (point.x - middle)))
        kernel[point.x] = decay / (1 + decay) ** 2
    peak = max(kernel.values())
    return {x: height / peak for x, height in kernel.items()}


def _centred_on_a_step(curve: Curve, data: Sequence[Observation]) -> Curve:
    """Rows that go from all solved to none solved put the horizon midway between those rungs."""
    solved = [point.x for point in data if point.share == 1]
    unsolved = [point.x for point in data if point.share == 0]
    if len(solved) + len(unsolved) < len(data) or max(solved) > min(unsolved):
        return curve
    middle, gap = (max(solved) + min(unsolved)) / 2, min(unsolved) - max(solved)
    slope = max(curve.slope, 4 / gap)  # steep enough to keep the 80% point in the gap too
    return Curve(slope * middle, slope)


def _interval_end(
    data: Sequence[Observation], threshold: float, inside: float, outside: float
) -> float | None:
    """Bisects for where the profile likelihood falls to `threshold`, if it does before `outside`."""
    if profile_log_likelihood(data, outside) >= threshold:
        return None
    while abs(outside - inside) > _INTERVAL_TOLERANCE:
        halfway = (inside + outside) / 2
        if profile_log_likelihood(data, halfway) >= threshold:
            inside = halfway
        else:
            outside = halfway
    for point in data:
        if min(inside, outside) <= point.x <= max(inside, outside):
            return point.x  # beside a clean step, the likelihood drops at the rung itself
    return outside


def _differs_from_a_coin(data: Sequence[Observation]) -> bool:
    """Whether the rows rule out a probability of 50% at every rung."""
    best = log_likelihood(data, fit(data, _NO_RIDGE))
    return best - log_likelihood(data, Curve(0.0, 0.0)) > _LIKELIHOOD_DROP
