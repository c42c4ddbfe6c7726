"""The horizon: the rung at which half of the rows are solved. docs/horizon.md gives the method."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from statistics import NormalDist
from typing import Any, NamedTuple

from logicbench.scoring.logistic import (
    Curve,
    Observation,
    best_through,
    fit,
    log_likelihood,
    logistic,
)

HORIZON_VERSION = 2
"""Part of every ladder's signature. Raise it whenever some rows would give other figures."""

Point = tuple[int, float]
"""A question's rung, and the share of its samples that were solved."""

_KEYS = (
    "horizon",
    "horizon_low",
    "horizon_high",
    "horizon_80",
    "horizon_above",  # the highest rung, if the horizon lies above it
    "horizon_below",  # the lowest rung, if the horizon lies below it
    "horizon_slope",  # the log-odds that the fitted curve loses each time the rung doubles
    "horizon_rise",  # two rungs, if most rows fail at the lower and are solved at the higher
    "lowest_rung",
    "highest_rung",
)

# A 95% interval holds the horizons whose log-likelihood is within this of the best.
_ALLOWANCE = NormalDist().inv_cdf(0.975) ** 2 / 2
_PRECISION = 0.002  # of an interval's ends, in doublings
# A weak pull towards curves that lose under 6 log-odds from one rung to the next. Without it, one
# mixed rung between clean ones would be the horizon, whether a tenth or nine tenths was solved.
_RIDGE = 1 / 6**2
_NO_RIDGE = 1e-8
_REFITS = 2
# However steep the curve, weights fade no faster than for one that loses this much in a rung.
_SHARPEST_FOCUS = 1.0
# With more rows on a rung than this, weights fade faster, so that bias shrinks with the interval.
_USUAL_ROWS = 8
_MOST_ZOOM = 3.0
# A curve that the rows cannot tell from a flat one must fall this far to have a horizon.
_CLEAR_FALL = 0.4
# Some rungs are clearly on one side of a half if a chance of 1/4 or 3/4 is this much likelier there.
_CLEAR_ODDS = 100


class _Fit(NamedTuple):
    """All positions are log2(rung)."""

    curve: Curve
    low: float | None  # None where the interval runs past the rungs
    high: float | None
    focus: dict[float, float]  # the weight of one row at each position


def horizon(points: Iterable[Point]) -> dict[str, Any]:
    """The horizon with its 95% interval, from one (rung, share solved) for each row.

    Nothing is extrapolated: a figure that would lie beyond the rungs is None.
    """
    return _estimate(points)[0]


def fitted_chance(summary: Mapping[str, Any], rung: float) -> float:
    """The fitted curve at a rung, for a summary that has a horizon."""
    return logistic(summary["horizon_slope"] * math.log2(summary["horizon"] / rung))


def describe_horizon(summary: Mapping[str, Any]) -> str:
    """Such as "340 (280 to 410)", "900 (610 to above 1,024)", "above 1,024" or "below 1"."""
    low, high = summary["horizon_low"], summary["horizon_high"]
    lowest, highest = summary["lowest_rung"], summary["highest_rung"]
    if summary["horizon"] is not None:
        start = f"below {lowest:,}" if low is None else _rounded(low, summary)
        end = f"above {highest:,}" if high is None else _rounded(high, summary)
        return f"{_rounded(summary['horizon'], summary)} ({start} to {end})"
    if summary["horizon_above"] is not None:
        doubt = "" if low is None else f" (perhaps as low as {_rounded(low, summary)})"
        return f"above {highest:,}{doubt}"
    if summary["horizon_below"] is not None:
        doubt = "" if high is None else f" (perhaps as high as {_rounded(high, summary)})"
        return f"below {lowest:,}{doubt}"
    if rise := summary.get("horizon_rise"):
        return f"none (the curve rises from {rise[0]:,} to {rise[1]:,})"
    if lowest is None:
        return "none (no rows)"
    return "none (one rung)" if lowest == highest else "none (no clear fall)"


def horizon_ratio(points_a: Mapping[str, Point], points_b: Mapping[str, Point]) -> dict[str, Any]:
    """B's horizon over A's with its 95% interval, from each side's points by question.

    `a` and `b` are the two horizons. There is no ratio unless both have a figure.
    """
    a, fit_a = _estimate(points_a.values())
    b, fit_b = _estimate(points_b.values())
    result = {"a": a, "b": b, "ratio": None, "ratio_low": None, "ratio_high": None}
    if fit_a is None or fit_b is None:
        return result
    ratio = b["horizon"] / a["horizon"]
    correlation = _correlation(_pulls(points_a, fit_a), _pulls(points_b, fit_b))

    def margin(end_a: str, end_b: str) -> float | None:
        """Zou and Donner's rule, for the margin of a difference from those of its two terms."""
        if a[end_a] is None or b[end_b] is None:
            return None
        reach_a = abs(math.log(a[end_a] / a["horizon"]))
        reach_b = abs(math.log(b[end_b] / b["horizon"]))
        return math.exp(math.sqrt(reach_a**2 + reach_b**2 - 2 * correlation * reach_a * reach_b))

    down, up = margin("horizon_high", "horizon_low"), margin("horizon_low", "horizon_high")
    return result | {
        "ratio": ratio,
        "ratio_low": None if down is None else ratio / down,
        "ratio_high": None if up is None else ratio * up,
    }


def describe_ratio(result: Mapping[str, Any]) -> str:
    """Such as "2.10 (1.45 to 3.02)"."""
    if result["ratio"] is None:
        return "none (it needs two horizons within the rungs)"
    low, high = result["ratio_low"], result["ratio_high"]
    if low and high:
        interval = f"{_three_figures(low)} to {_three_figures(high)}"
    elif low or high:
        interval = f"at {'least' if low else 'most'} {_three_figures(low or high)}"
    else:
        interval = "too few rows for an interval"
    return f"{_three_figures(result['ratio'])} ({interval})"


def _estimate(points: Iterable[Point]) -> tuple[dict[str, Any], _Fit | None]:
    """The summary's keys, and the fit if it gives a horizon."""
    shares: dict[int, list[float]] = defaultdict(list)
    for rung, share in points:
        shares[rung].append(share)
    summary: dict[str, Any] = dict.fromkeys(_KEYS)
    if not shares:
        return summary, None
    lowest, highest = min(shares), max(shares)
    summary |= {"lowest_rung": lowest, "highest_rung": highest}
    if lowest == highest:
        return summary, None

    # A row counts as one trial however many samples it has, as they share its difficulty.
    data = [
        Observation(math.log2(rung), math.fsum(values) / len(values), len(values))
        for rung, values in sorted(shares.items())
    ]
    if all(point.share == 1 for point in data):
        return summary | {"horizon_above": highest}, None
    if all(point.share == 0 for point in data):
        return summary | {"horizon_below": lowest}, None

    figures, found = _figures(data, lowest, highest)
    if figures and (rise := _rise(data)):
        return summary | {"horizon_rise": rise}, None
    return summary | figures, found


def _figures(
    data: Sequence[Observation], lowest: int, highest: int
) -> tuple[dict[str, Any], _Fit | None]:
    def rung_at(x: float | None) -> float | None:
        if x is None or not data[0].x <= x <= data[-1].x:
            return None
        # Rounding hides the last digits, in which one platform's logarithms differ from another's.
        return float(min(max(round(2**x, 3), lowest), highest))

    found = _fit(data)
    curve, low, high = found.curve, rung_at(found.low), rung_at(found.high)
    first, last = curve.chance(data[0].x), curve.chance(data[-1].x)
    bounded = low is not None or high is not None
    if first >= 0.5 >= last and first > last and (bounded or first - last >= _CLEAR_FALL):
        return {
            "horizon": rung_at(_middle(curve, data)),
            "horizon_low": low,
            "horizon_high": high,
            "horizon_80": rung_at(curve.position(0.8)),
            "horizon_slope": round(curve.slope, 6),
        }, found

    # A bound needs the fit and the last rung's own rows to agree, and a flat 50% to be ruled out.
    if min(first, last) > 0.5 and data[-1].share >= 0.5 and _beats_a_coin(data):
        return {"horizon_above": highest, "horizon_low": low}, None
    if max(first, last) < 0.5 and data[0].share <= 0.5 and _beats_a_coin(data):
        return {"horizon_below": lowest, "horizon_high": high}, None
    return {}, None


def _rise(data: Sequence[Observation]) -> list[int] | None:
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


def _fit(data: Sequence[Observation]) -> _Fit:
    """Local logistic regression: fits all rungs alike, then with most weight near the 50% point.

    Real curves are lopsided: slips cost rows on easy rungs, and nothing is solved on hard ones.
    With equal weights, those far rungs drag the horizon down.
    """
    gap = (data[-1].x - data[0].x) / (len(data) - 1)
    rows_per_rung = sum(point.weight for point in data) / len(data)
    zoom = min((rows_per_rung / _USUAL_ROWS) ** (1 / 3), _MOST_ZOOM)
    curve = fit(data, _RIDGE * gap**2)
    for _ in range(_REFITS):
        middle = _middle(curve, data)
        gap = next(b.x - a.x for a, b in pairwise(data) if middle <= b.x)
        steepness = min(max(curve.slope, 0.0), _SHARPEST_FOCUS / gap)
        focus = _focus(data, middle, zoom * steepness)
        weighted = [Observation(x, share, rows * focus[x]) for x, share, rows in data]
        curve = fit(weighted, _RIDGE * gap**2)
    curve = _centred_on_a_step(curve, data)

    middle = _middle(curve, data)
    # The interval has no ridge, so that it spans the whole gap in which a clean step may lie.
    least = log_likelihood(weighted, fit(weighted, _NO_RIDGE)) - _ALLOWANCE
    if best_through(weighted, middle) < least and not data[0].x < middle < data[-1].x:
        return _Fit(curve, None, None, focus)  # the whole interval lies beyond the rungs
    low, high = (_end(weighted, least, middle, edge.x) for edge in (data[0], data[-1]))
    return _Fit(curve, low, high, focus)


def _middle(curve: Curve, data: Sequence[Observation]) -> float:
    """The curve's 50% point, or the end of the ladder beyond which it lies."""
    if curve.chance(data[-1].x) >= 0.5:
        return data[-1].x
    if curve.chance(data[0].x) <= 0.5:
        return data[0].x
    return min(max(curve.position(0.5), data[0].x), data[-1].x)


def _focus(data: Sequence[Observation], middle: float, slope: float) -> dict[float, float]:
    """A bell of weights around `middle`, which is 1 at the nearest rung."""
    bell = {}
    for point in data:
        fading = math.exp(-abs(slope * (point.x - middle)))
        bell[point.x] = fading / (1 + fading) ** 2
    peak = max(bell.values())
    return {x: height / peak for x, height in bell.items()}


def _centred_on_a_step(curve: Curve, data: Sequence[Observation]) -> Curve:
    """Rows that go from all right to all wrong say nothing of where between the two rungs."""
    right = [point.x for point in data if point.share == 1]
    wrong = [point.x for point in data if point.share == 0]
    if len(right) + len(wrong) < len(data) or max(right) > min(wrong):
        return curve
    middle, gap = (max(right) + min(wrong)) / 2, min(wrong) - max(right)
    slope = max(curve.slope, 4 / gap)  # steep enough to keep the 80% point in the gap too
    return Curve(slope * middle, slope)


def _end(data: Sequence[Observation], least: float, inside: float, outside: float) -> float | None:
    """Where the interval ends on the way from `inside` to `outside`, if it does."""
    if best_through(data, outside) >= least:
        return None
    while abs(outside - inside) > _PRECISION:
        halfway = (inside + outside) / 2
        if best_through(data, halfway) >= least:
            inside = halfway
        else:
            outside = halfway
    for point in data:
        if min(inside, outside) <= point.x <= max(inside, outside):
            return point.x  # beside a clean step, the likelihood drops at the rung itself
    return outside


def _beats_a_coin(data: Sequence[Observation]) -> bool:
    """Whether the rows rule out a chance of 50% at every rung."""
    best = log_likelihood(data, fit(data, _NO_RIDGE))
    return best - log_likelihood(data, Curve(0.0, 0.0)) > _ALLOWANCE


def _pulls(points: Mapping[str, Point], found: _Fit) -> dict[str, float]:
    """How far each question moves the horizon, which is its weighted residual."""
    shares = defaultdict(list)
    for rung, share in points.values():
        shares[rung].append(share)
    means = {rung: math.fsum(values) / len(values) for rung, values in shares.items()}
    return {
        question: found.focus[math.log2(rung)] * (share - means[rung])
        for question, (rung, share) in points.items()
    }


def _correlation(a: Mapping[str, float], b: Mapping[str, float]) -> float:
    """How far two horizons err together, through the questions that they share."""
    together = math.fsum(a[question] * b[question] for question in a.keys() & b.keys())
    # Half a row of disagreement, so that equal replies to a few rows do not prove equal horizons.
    alone_a, alone_b = (0.5 + math.fsum(pull**2 for pull in side.values()) for side in (a, b))
    return together / math.sqrt(alone_a * alone_b)


def _rounded(rung: float, summary: Mapping[str, Any]) -> str:
    """Two significant figures, or more if two would pass an end of the ladder or merge figures."""
    lowest, highest = summary["lowest_rung"], summary["highest_rung"]
    figures = {summary[key] for key in ("horizon", "horizon_low", "horizon_high")} - {None}
    for digits in range(2, 8):
        rounded = {figure: float(f"{figure:.{digits}g}") for figure in figures}
        within = all(lowest <= figure <= highest for figure in rounded.values())
        if within and len(set(rounded.values())) == len(figures):
            break
    return f"{rounded[rung]:,.7g}"


def _three_figures(ratio: float) -> str:
    decimals = max(0, 2 - math.floor(math.log10(ratio)))
    return f"{ratio:,.{decimals}f}"
