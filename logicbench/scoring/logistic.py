"""Weighted logistic regression in one variable, and its profile likelihood.

scipy gives the same fits, but takes 25 times as long, and a summary needs hundreds of them.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

_MAX_STEPS = 60
_TOLERANCE = 1e-7  # in log-likelihood


class Observation(NamedTuple):
    x: float
    share: float
    weight: float  # how many trials it counts as


class Curve(NamedTuple):
    """The log-odds at x are `intercept - slope * x`, so a positive slope falls."""

    intercept: float
    slope: float

    def probability(self, x: float) -> float:
        return logistic(self.intercept - self.slope * x)

    def position(self, probability: float) -> float:
        """The x at which the curve has this probability. The slope must not be 0."""
        return (self.intercept - math.log(probability / (1 - probability))) / self.slope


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
    """The maximum-likelihood curve, by Newton's method. The shares must not be all 0 or all 1.

    A slope costs `ridge * slope² / 2`, which keeps it finite where the shares make a clean step.
    """

    def penalised_log_likelihood(curve: Curve) -> float:
        return log_likelihood(data, curve) - ridge * curve.slope**2 / 2

    curve = Curve(0.0, 0.0)
    best = penalised_log_likelihood(curve)
    for _ in range(_MAX_STEPS):
        step = _newton_step(data, curve, ridge)
        size = 1.0
        while True:  # a whole step can overshoot
            moved = Curve(curve.intercept + size * step.intercept, curve.slope + size * step.slope)
            gain = penalised_log_likelihood(moved) - best
            if gain > -_TOLERANCE:
                break
            size /= 2
        curve, best = moved, best + gain
        if gain < _TOLERANCE:
            break
    return curve


def _newton_step(data: Sequence[Observation], curve: Curve, ridge: float) -> Curve:
    """Solves the 2 x 2 Newton system by eliminating the intercept."""
    gradient = gradient_x = hessian = hessian_x = hessian_xx = 0.0
    for x, share, weight in data:
        probability = curve.probability(x)
        residual = weight * (share - probability)
        variance = weight * probability * (1 - probability)
        gradient += residual
        gradient_x += residual * x
        hessian += variance
        hessian_x += variance * x
        hessian_xx += variance * x * x
    if hessian == 0:
        return Curve(0.0, 0.0)
    mean_x = hessian_x / hessian
    slope_gradient = mean_x * gradient - gradient_x - ridge * curve.slope
    slope_hessian = max(hessian_xx - mean_x * hessian_x, 0.0) + ridge
    slope = slope_gradient / slope_hessian
    return Curve(gradient / hessian + mean_x * slope, slope)


def profile_log_likelihood(data: Sequence[Observation], middle: float) -> float:
    """The log-likelihood of the best falling curve whose 50% point is `middle`."""
    # From a slope of 0, Newton's method never overshoots here: the curvature only shrinks.
    slope = 0.0
    for _ in range(_MAX_STEPS):
        gradient = curvature = 0.0
        for x, share, weight in data:
            distance = middle - x
            probability = logistic(slope * distance)
            gradient += weight * (share - probability) * distance
            curvature += weight * probability * (1 - probability) * distance * distance
        if gradient <= 0 or curvature == 0:
            break
        step = gradient / curvature
        slope += step
        if gradient * step < 1e-4:
            break
    return log_likelihood(data, Curve(slope * middle, slope))
