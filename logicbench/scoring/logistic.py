"""A logistic curve through weighted shares, and how well other curves would have done."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_MOST_STEPS = 60
_CLOSE_ENOUGH = 1e-7  # in log-likelihood


class Observation(NamedTuple):
    x: float
    share: float
    weight: float  # how many trials it counts as


class Curve(NamedTuple):
    """The log-odds at x are `intercept - slope * x`, so a positive slope falls."""

    intercept: float
    slope: float

    def chance(self, x: float) -> float:
        return logistic(self.intercept - self.slope * x)

    def position(self, chance: float) -> float:
        """The x at which the curve has this chance. The slope must not be 0."""
        return (self.intercept - math.log(chance / (1 - chance))) / self.slope


def logistic(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2  # unlike exp, tanh cannot overflow


def log_likelihood(data: Sequence[Observation], curve: Curve) -> float:
    intercept, slope = curve
    total = 0.0
    for x, share, weight in data:
        log_odds = intercept - slope * x
        normaliser = max(log_odds, 0.0) + math.log1p(math.exp(-abs(log_odds)))
        total += weight * (share * log_odds - normaliser)
    return total


def fit(data: Sequence[Observation], ridge: float) -> Curve:
    """The likeliest curve, by Newton's method. The shares must not be all 0 or all 1.

    A slope costs `ridge * slope² / 2`, which keeps it finite where the shares make a clean step.
    """

    def merit(curve: Curve) -> float:
        return log_likelihood(data, curve) - ridge * curve.slope**2 / 2

    curve = Curve(0.0, 0.0)
    best = merit(curve)
    for _ in range(_MOST_STEPS):
        step = _newton_step(data, curve, ridge)
        size = 1.0
        while True:  # a whole step can overshoot
            moved = Curve(curve.intercept + size * step.intercept, curve.slope + size * step.slope)
            gain = merit(moved) - best
            if gain > -_CLOSE_ENOUGH:
                break
            size /= 2
        curve, best = moved, best + gain
        if gain < _CLOSE_ENOUGH:
            break
    return curve


def _newton_step(data: Sequence[Observation], curve: Curve, ridge: float) -> Curve:
    surplus = surplus_x = spread = spread_x = spread_xx = 0.0
    for x, share, weight in data:
        chance = curve.chance(x)
        residual = weight * (share - chance)
        variance = weight * chance * (1 - chance)
        surplus += residual
        surplus_x += residual * x
        spread += variance
        spread_x += variance * x
        spread_xx += variance * x * x
    if spread == 0:
        return Curve(0.0, 0.0)
    centre = spread_x / spread
    gradient = centre * surplus - surplus_x - ridge * curve.slope
    curvature = max(spread_xx - centre * spread_x, 0.0) + ridge
    slope = gradient / curvature
    return Curve(surplus / spread + centre * slope, slope)


def best_through(data: Sequence[Observation], middle: float) -> float:
    """The log-likelihood of the best curve that does not rise, and is at 50% at `middle`."""
    # From a slope of 0, Newton's method never overshoots here: the curvature only shrinks.
    slope = 0.0
    for _ in range(_MOST_STEPS):
        gradient = curvature = 0.0
        for x, share, weight in data:
            distance = middle - x
            chance = logistic(slope * distance)
            gradient += weight * (share - chance) * distance
            curvature += weight * chance * (1 - chance) * distance * distance
        if gradient <= 0 or curvature == 0:
            break
        step = gradient / curvature
        slope += step
        if gradient * step < 1e-4:
            break
    return log_likelihood(data, Curve(slope * middle, slope))
