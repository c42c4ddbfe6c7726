"""The rule by which a search chooses its next round of rows. docs/horizon.md gives it in words.

A user waits for the slowest reply of each round, so the rounds are few and large.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean

from logicbench.scoring.horizon import Horizon, Point, estimate_horizon, fit_horizon
from logicbench.scoring.statistics import wilson

MAX_ROWS = 10_000
MIN_ROUND_SIZE = 30
FIRST_LARGE_ROUND = 60  # later rounds may be as large as all rows so far

_FIRST_DOUBLINGS = (1, 2, 4, 8)
_EASY_SHARE = 0.75  # from a rung with this share solved, a round climbs two doublings
_MIN_ROWS_PER_RUNG = 3
_MIN_ROWS_TO_STOP = 60  # a few lucky rows can look like a clean step
_SHARE_OF_NEEDED_ROWS = 0.5  # the interval's width is a noisy guide, so a round aims short
# A round lies to each side of the horizon by this many log-odds, over the root of the rows so far.
# Wide rounds show the slope. Narrow ones are not misled by an asymmetric curve.
_SPREAD = 6
_MAX_OFFSET = 0.75  # in doublings
_COARSEST_GRID = 1 / 4  # in doublings; on a grid, runs share rows and tables stay short
_STEP_DOWN = 0.8  # from a rung that got no replies
_MAX_ROWS_WITH_NO_FIGURE = 300
_PRECISION_AT_AN_END = 0.2  # for a search that has only a budget


class EndedBy(StrEnum):
    PRECISION = "precision"
    BUDGET = "budget"
    TOP = "top"
    BOTTOM = "bottom"
    CONTEXT = "context"
    NO_REPLY = "no reply"
    NO_PROGRESS = "no progress"

    @property
    def explanation(self) -> str:
        return {
            "precision": "the interval is as narrow as was asked",
            "budget": "the budget does not cover another request",
            "top": "the horizon is near or above the highest rung",
            "bottom": "the horizon is near or below the lowest rung",
            "context": "prompts at higher rungs do not fit the context",
            "no reply": "too many requests failed",
            "no progress": "further rows did not narrow the interval",
        }[self]


@dataclass(frozen=True)
class SearchRule:
    """A block is one row of each family or domain at one rung, so that all are asked equally."""

    lowest: int
    highest: int
    block_size: int
    precision: float | None
    ended_at_top: EndedBy = EndedBy.TOP  # or CONTEXT, if that set the highest rung

    def next_round(
        self, rounds: Sequence[Sequence[Point]], too_long: Collection[int] = ()
    ) -> list[int] | EndedBy:
        """The rung of each block to ask next, or why the search ends.

        `too_long` holds the rungs at which the model's context did not fit some prompt.
        """
        points = [point for points in rounds for point in points]
        if not points:
            return self._doublings(self.lowest, _FIRST_DOUBLINGS, self.highest)
        # Rows with no reply widen the result's interval, but say nothing of where to ask.
        known = _known(points)
        top, ended_at_top = self._reachable_top(points, known, too_long)
        if not known or top < self.lowest:
            return EndedBy.CONTEXT if too_long else EndedBy.NO_REPLY

        estimate = fit_horizon(known)
        highest_asked = max(point.rung for point in points if point.rung <= top)
        if highest_asked < top and (factors := self._steps_up(estimate, known)):
            return self._doublings(highest_asked, factors, top)
        if all(point.unknown == 1 for point in rounds[-1]):
            return EndedBy.CONTEXT if too_long else EndedBy.NO_REPLY
        if (estimate.above or top == self.lowest) and _solved_interval(known, top)[0] > 0.5:
            return ended_at_top
        if estimate.below and _solved_interval(known, self.lowest)[1] < 0.5:
            return EndedBy.BOTTOM

        # More rows help the result's own interval only while it has a figure.
        bounded = estimate_horizon(points) if len(known) < len(points) else estimate
        excess = self._excess_width(
            bounded if bounded.value else estimate, min(top, 2 * highest_asked)
        )
        may_lie_higher = estimate.at_most is None and highest_asked < top
        if excess <= 1 and len(known) >= _MIN_ROWS_TO_STOP and not may_lie_higher:
            if estimate.high is None:
                return ended_at_top
            if estimate.low is None:
                return EndedBy.BOTTOM
            if bounded.value:
                return EndedBy.PRECISION
            return EndedBy.CONTEXT if too_long else EndedBy.NO_REPLY
        if self._has_stalled(rounds, estimate) and not (may_lie_higher and estimate.low):
            return ended_at_top if estimate.high is None and estimate.low else EndedBy.NO_PROGRESS

        size = min(_round_size(len(known), excess, estimate), MAX_ROWS - len(points))
        if size < MIN_ROUND_SIZE:
            return EndedBy.NO_PROGRESS
        return self._either_side(estimate, len(known), top) * max(1, size // (2 * self.block_size))

    def _doublings(self, start: int, factors: Sequence[int], top: int) -> list[int]:
        rungs = sorted({min(start * factor, top) for factor in factors})
        return rungs * math.ceil(_MIN_ROWS_PER_RUNG / self.block_size)

    def _reachable_top(
        self, points: Sequence[Point], known: Sequence[Point], too_long: Collection[int]
    ) -> tuple[int, EndedBy]:
        """Stays below prompts that were too long, and below high rungs that got no reply at all."""
        answered = max((point.rung for point in known), default=0)
        silent = [point.rung for point in points if point.rung > answered]
        tops = [(self.highest, self.ended_at_top)]
        if too_long:
            tops.append((math.floor(min(too_long) * _STEP_DOWN), EndedBy.CONTEXT))
        if silent:
            tops.append((max(answered, math.floor(min(silent) * _STEP_DOWN)), EndedBy.NO_REPLY))
        return min(tops, key=lambda top: top[0])

    def _steps_up(self, estimate: Horizon, known: Sequence[Point]) -> Sequence[int]:
        """The multiples of the highest rung to ask next, or none if the horizon is not above it."""
        if estimate.at_most:
            return ()
        solved = fmean(point.solved for point in known if point.rung == estimate.highest_rung)
        if solved >= _EASY_SHARE:
            return 2, 4
        return (2,) if solved >= 0.5 or (estimate.value is None and estimate.low) else ()

    def _excess_width(self, estimate: Horizon, top: int) -> float:
        """The interval's width over the width that ends the search. An open end stops at the range's end."""
        is_open = estimate.low is None or estimate.high is None
        precision = self.precision or (_PRECISION_AT_AN_END if is_open else None)
        if precision is None or not (estimate.low or estimate.high):
            return math.inf
        width = math.log(
            (estimate.high or max(top, estimate.low or 0)) / (estimate.low or self.lowest)
        )
        return width / (2 * math.log(1 + precision))

    def _has_stalled(self, rounds: Sequence[Sequence[Point]], estimate: Horizon) -> bool:
        """Four times the rows should halve the interval. It has stalled if they took off no tenth."""
        total = sum(map(len, rounds))
        if not (estimate.low or estimate.high):
            return total >= _MAX_ROWS_WITH_NO_FIGURE
        earlier: list[Point] = []
        for points in rounds:
            if 4 * (len(earlier) + len(points)) <= total:
                earlier += points
            else:
                break
        if len(earlier) < MIN_ROUND_SIZE + _MIN_ROWS_TO_STOP / 2:
            return False
        return self._width(estimate) > 0.9 * self._width(fit_horizon(_known(earlier)))

    def _width(self, estimate: Horizon) -> float:
        return math.log((estimate.high or self.highest) / (estimate.low or self.lowest))

    def _either_side(self, estimate: Horizon, rows: int, top: int) -> list[int]:
        """A rung a little below the horizon, and one a little above it."""
        if estimate.value is None or not estimate.slope:
            highest = min(top, estimate.highest_rung or top)
            if estimate.at_least:
                return [highest, highest]
            return [self.lowest, self.lowest if estimate.at_most else highest]
        offset = min(_SPREAD / math.sqrt(rows) / estimate.slope, _MAX_OFFSET)
        grid = min(2 ** math.floor(math.log2(offset)), _COARSEST_GRID)
        middle = math.log2(estimate.value)
        below, above = (2 ** (round((middle + side * offset) / grid) * grid) for side in (-1, 1))
        if estimate.high is None:  # only rows well above the horizon can close its interval
            above = max(above, math.sqrt(2) * estimate.value)
        return [
            max(self.lowest, min(round(below), math.floor(estimate.value), top)),
            min(top, max(round(above), math.ceil(estimate.value))),
        ]


def _round_size(rows: int, excess_width: float, estimate: Horizon) -> int:
    needed = rows * (excess_width**2 - 1)
    size = min(_SHARE_OF_NEEDED_ROWS * needed, max(FIRST_LARGE_ROUND, rows))
    if estimate.value is None and estimate.value_or_bound:  # a few rows may settle the bound
        size = min(size, rows / 2)
    return max(int(size), MIN_ROUND_SIZE)


def _known(points: Sequence[Point]) -> list[Point]:
    return [
        Point(point.rung, min(1, point.solved / (1 - point.unknown)))
        for point in points
        if point.unknown < 1
    ]


def _solved_interval(points: Sequence[Point], rung: int) -> tuple[float, float]:
    """At 99%, as a search looks at it more than once."""
    shares = [point.solved for point in points if point.rung == rung]
    return wilson(fmean(shares), len(shares), 0.99) if shares else (0, 1)
