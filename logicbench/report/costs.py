"""Lays out the charts of horizon against cost. `templates/cost.svg` draws them."""

import math
from typing import NamedTuple

from logicbench.replies.messages import FAILED
from logicbench.report.curves import Chart, shortened
from logicbench.results.scored import Scored
from logicbench.scoring.comparison import horizon_interval
from logicbench.scoring.horizon import describe_horizon
from logicbench.scoring.scores import SKIPPED

_NAME = 18  # the characters that fit beside the plot
_LINE = 15
_MARGIN = 1.3  # an axis runs past its values by this factor
_MOST_TICKS = 5
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 250, 44, 230


class Mark(NamedTuple):
    series: int  # its colour and marker, which are those of its curve
    name: str
    name_y: float
    x: float
    y: float
    low: float | None  # None where the interval runs past the rungs
    high: float | None
    words: str


class LogScale(NamedTuple):
    least: float
    most: float
    start: int
    end: int

    def at(self, value: float) -> float:
        share = math.log(value / self.least) / math.log(self.most / self.least)
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        powers = range(math.floor(math.log10(self.least)), math.ceil(math.log10(self.most)))
        for digits in (range(1, 10), (1, 2, 5), (1, 3), (1,)):
            values = (digit * 10.0**power for power in powers for digit in digits)
            ticks = [value for value in values if self.least <= value <= self.most]
            if len(ticks) <= _MOST_TICKS:
                break
        return [(self.at(tick), f"{tick:,f}".rstrip("0").rstrip(".")) for tick in ticks]


class CostChart(NamedTuple):
    title: str
    measure: str
    x: LogScale
    y: LogScale
    marks: list[Mark]


def cost_charts(curves: Chart) -> list[CostChart]:
    """One for each cost that is known of two or more of the runs in this chart of curves."""
    measures = {
        "output tokens for a solved step": _tokens,
        "dollars for 1,000 steps asked": _dollars,
    }
    charts = []
    for measure, cost_of in measures.items():
        costs = {
            run: cost for run in curves.runs if run.horizon_or_bound and (cost := cost_of(run))
        }
        if len(costs) > 1:
            charts.append(_chart(curves, measure, costs))
    return charts


def _tokens(run: Scored) -> float | None:
    return run.stored.get("output_tokens_per_solved_step")


def _dollars(run: Scored) -> float | None:
    """A run's whole cost would mostly show how many rows it asked, and how deep."""
    answered = [each for each in run.outcomes if each.status not in (FAILED, SKIPPED)]
    if not run.stored.get("cost_usd") or not answered:
        return None
    steps = sum(int(outcome.groups[str(run.kind.rung)]) for outcome in answered)
    return float(1000 * run.stored["cost_usd"] / steps)


def _chart(curves: Chart, measure: str, costs: dict[Scored, float]) -> CostChart:
    horizons = {run: run.horizon_or_bound or 0 for run in costs}
    ends = {run: horizon_interval(run.summary) for run in costs}
    reached = [*horizons.values(), *(end for pair in ends.values() for end in pair if end)]
    x = LogScale(min(costs.values()) / _MARGIN, max(costs.values()) * _MARGIN, _LEFT, _RIGHT)
    y = LogScale(min(reached) / _MARGIN, max(reached) * _MARGIN, _BOTTOM, _TOP)

    marks, name_y = [], -math.inf
    for run in sorted(costs, key=horizons.__getitem__, reverse=True):
        series = curves.runs.index(run)
        name_y = max(y.at(horizons[run]), name_y + _LINE)
        low, high = (end and y.at(end) for end in ends[run])
        name = curves.names[series]
        words = f"{name}: horizon {describe_horizon(run.summary)}, {costs[run]:,.4g} {measure}"
        at = x.at(costs[run]), y.at(horizons[run])
        marks.append(Mark(series, shortened(name, _NAME), name_y, *at, low, high, words))
    return CostChart(curves.title, measure, x, y, marks)
