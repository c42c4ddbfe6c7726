"""The ratio of two horizons, and whether it differs from 1 by more than chance."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from logicbench.scoring.horizon import Horizon, Point, best_case, estimate_horizon, fit_horizon
from logicbench.scoring.statistics import mcnemar, p_from_margin

Points = Mapping[str, Point]
"""One side's points, by question."""


class _Lead(NamedTuple):
    low: float | None  # the lower end of the 95% interval for the ratio
    p_value: float  # two-sided, and 1 if there is no lead


def compare_horizons(a: Points, b: Points) -> dict[str, Any]:
    """B's horizon over A's, with its 95% interval and a p-value. `a` and `b` are the two horizons.

    Each end of the interval, and the p-value, take the rows with no reply in the way that is least
    favourable to a difference.
    """
    horizon_a, horizon_b = estimate_horizon(a.values()), estimate_horizon(b.values())
    lead_a, lead_b = _lead(ahead=a, behind=b), _lead(ahead=b, behind=a)
    p_value = min(lead_a.p_value, lead_b.p_value)
    ratio = None
    if horizon_a.value and horizon_b.value:
        ratio = horizon_b.value / horizon_a.value
    return {
        "a": horizon_a.as_summary(),
        "b": horizon_b.as_summary(),
        "ratio": ratio,
        "ratio_low": lead_b.low,
        "ratio_high": lead_a.low and 1 / lead_a.low,
        "p_value": p_value,
        "ahead": None if p_value == 1 else "a" if lead_a.p_value == p_value else "b",
    }


def _lead(ahead: Points, behind: Points) -> _Lead:
    """The evidence that `ahead` is higher, if it fails all its unknown rows and `behind` solves its own."""
    behind = {question: best_case(point) for question, point in behind.items()}
    upper, lower = fit_horizon(ahead.values()), fit_horizon(behind.values())
    # A horizon beyond the rungs is tested as if it were at their end.
    high, low = upper.value or upper.highest_rung, lower.value or lower.lowest_rung
    if not (high and low and upper.at_least and lower.at_most):
        return _Lead(None, 1.0)

    # Zou and Donner's rule gives the margin of a difference from the margins of its two terms.
    margin_up, margin_down = math.log(high / upper.at_least), math.log(lower.at_most / low)
    correlation = _correlation(_influences(ahead, upper), _influences(behind, lower))
    variance = margin_up**2 + margin_down**2 - 2 * correlation * margin_up * margin_down
    log_ratio, margin = math.log(high / low), math.sqrt(variance)
    p_values = [p_from_margin(log_ratio, margin)]
    for horizon, points in ((upper, ahead), (lower, behind)):
        if not (horizon.low or horizon.high):  # a bare bound is as sure as a sign test on its rows
            solved = round(sum(point.solved for point in points.values()))
            p_values.append(mcnemar(solved, len(points) - solved))
    return _Lead(
        math.exp(log_ratio - margin) if upper.value and lower.value else None, max(p_values)
    )


def _influences(points: Points, horizon: Horizon) -> dict[str, float]:
    """How far each question moves the horizon, which is its weighted residual."""
    shares = defaultdict(list)
    for point in points.values():
        shares[point.rung].append(point.solved)
    means = {rung: math.fsum(values) / len(values) for rung, values in shares.items()}
    return {
        question: horizon.weights.get(point.rung, 0) * (point.solved - means[point.rung])
        for question, point in points.items()
    }


def _correlation(a: Mapping[str, float], b: Mapping[str, float]) -> float:
    """The correlation of two horizons' errors, through the questions that they share."""
    covariance = math.fsum(a[question] * b[question] for question in a.keys() & b.keys())
    # Half a row of disagreement, so that equal replies to a few rows do not prove equal horizons.
    variance_a, variance_b = (0.5 + math.fsum(x**2 for x in side.values()) for side in (a, b))
    return covariance / math.sqrt(variance_a * variance_b)
