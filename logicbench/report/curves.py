"""Lays out the chart of solved against rung. `templates/curve.svg` draws it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from logicbench.results.leaderboard import Leaderboard
from logicbench.results.scored import Scored
from logicbench.scoring.comparison import horizon_interval
from logicbench.scoring.horizon import describe_horizon, fitted_chance
from logicbench.scoring.outcomes import chose_its_rungs
from logicbench.scoring.summary import Summary
from logicbench.scoring.tables import describe_counts, unfair_in

_MOST_SERIES = 6  # the colours and markers that curve.svg has
_LEFT, _RIGHT = 62, 22
_INSET = 14  # keeps the end rungs' markers off the frame
_LINE = 20
_LANE = 14
_CHARACTER = 7.4  # a generous width, as the reader's font is not known
_FIT_POINTS = 80


class ChartSize(NamedTuple):
    width: int
    plot_height: int
    stacked_legend: bool  # each horizon goes under its name


WIDE = ChartSize(width=760, plot_height=280, stacked_legend=False)
NARROW = ChartSize(width=360, plot_height=210, stacked_legend=True)


class Dot(NamedTuple):
    x: float
    y: float
    low: float
    high: float
    asked: bool
    is_fair: bool  # every sample had a fair reply
    words: str


class Span(NamedTuple):
    """A horizon's interval. An open end runs past the rungs."""

    start: float
    end: float
    open_start: bool
    open_end: bool
    middle: float | None


class Series(NamedTuple):
    name: str
    horizon: str
    legend_y: float
    lane_y: float
    dots: list[Dot]
    fit: list[tuple[float, float]]  # empty if there is no horizon
    span: Span | None


@dataclass(frozen=True)
class Chart:
    runs: Sequence[Scored]  # of one kind
    layout: ChartSize

    left = _LEFT

    @property
    def right(self) -> int:
        return self.layout.width - _RIGHT

    @property
    def top(self) -> int:
        return 52 + len(self.runs) * self._legend_step

    @property
    def bottom(self) -> int:
        return self.top + self.layout.plot_height

    @property
    def axis(self) -> int:
        """Under the plot, each horizon has a lane. The rungs are written below those."""
        return self.bottom + 12 + len(self.runs) * _LANE

    @property
    def height(self) -> int:
        return self.axis + 50 + 16 * len(self.notes)

    @property
    def notes(self) -> list[str]:
        notes = ["Bars are 95% intervals. Curves are logistic fits."]
        if any(unfair_in(run.summary) for run in self.runs):
            notes.append("Hollow: some of the rung's rows had no fair reply.")
        if not self.layout.stacked_legend:
            notes = [" ".join(notes)]
        # A saved picture leaves the page's counts behind.
        for name, run in zip(self.names, self.runs, strict=True):
            counts = describe_counts({"rows": run.summary["n"]} | unfair_in(run.summary))
            notes.append(f"{shortened(name, self._room + 12 - len(counts))}: {counts}")
        return notes

    @property
    def names(self) -> list[str]:
        if len({run.benchmark for run in self.runs}) == 1:
            return [run.model for run in self.runs]
        return [run.model + run.benchmark.removeprefix(run.kind.title) for run in self.runs]

    @property
    def title(self) -> str:
        first, *others = {run.benchmark for run in self.runs}
        return shortened(self.runs[0].kind.title if others else first, self._room)

    @cached_property
    def rungs(self) -> list[int]:
        return sorted({int(rung) for run in self.runs for rung in _by_rung(run)})

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """As many rungs as have room for their labels. Chosen rungs would make an uneven axis."""
        rungs = self.rungs
        if any(chose_its_rungs(run.outcomes) for run in self.runs):
            rungs = [rungs[0] << n for n in range((rungs[-1] // rungs[0]).bit_length())]
        ticks, free_from = [], -math.inf
        for rung in rungs:
            x, label = self.x(rung), f"{rung:,}"
            half = len(label) * _CHARACTER / 2 + 3
            if x - half >= free_from:
                ticks.append((x, label))
                free_from = x + half
        return ticks

    @property
    def series(self) -> list[Series]:
        return [self._series(at, run) for at, run in enumerate(self.runs)]

    def x(self, rung: float) -> float:
        lowest, *_, highest = self.rungs
        share = math.log(rung / lowest) / math.log(highest / lowest)
        return round(self.left + _INSET + share * (self.right - self.left - 2 * _INSET), 1)

    def y(self, share: float) -> float:
        return round(self.bottom - share * self.layout.plot_height, 1)

    @property
    def _room(self) -> int:
        """The characters that fit on a line."""
        return int((self.right - 40) / _CHARACTER)

    @property
    def _legend_step(self) -> int:
        return 2 * _LINE - 2 if self.layout.stacked_legend else _LINE

    def _series(self, at: int, run: Scored) -> Series:
        horizon = f"horizon {describe_horizon(run.summary)}"
        room = self._room
        if not self.layout.stacked_legend:
            room -= len(horizon) + 4
        # Models stand a little apart, so that one's bars do not hide another's.
        nudge = (at - (len(self.runs) - 1) / 2) * self.layout.width / 220
        return Series(
            name=shortened(self.names[at], room),
            horizon=horizon,
            legend_y=52 + at * self._legend_step,
            lane_y=self.bottom + 16 + at * _LANE,
            dots=self._dots(run, self.names[at], nudge),
            fit=self._fit(run),
            span=self._span(run),
        )

    def _dots(self, run: Scored, name: str, nudge: float) -> list[Dot]:
        dots = []
        for rung, part in _by_rung(run).items():
            solved, low, high = (part[key] for key in ("solved", "solved_low", "solved_high"))
            if solved is None:  # a run that chose its rungs leaves out failed requests
                continue
            unfair = unfair_in(part)
            asked = part["n_skipped"] < part.get("n_samples", part["n"])
            figure = f"{solved:.0%} ({low:.0%} to {high:.0%})" if asked else "never asked"
            counts = describe_counts({"rows": part["n"]} | unfair)
            words = f"{name}, {run.kind.rung} {int(rung):,}: {figure}; {counts}"
            x = round(self.x(int(rung)) + nudge, 1)
            dots.append(Dot(x, self.y(solved), self.y(low), self.y(high), asked, not unfair, words))
        return dots

    def _fit(self, run: Scored) -> list[tuple[float, float]]:
        summary = run.summary
        if summary["horizon"] is None:
            return []
        lowest, highest = summary["lowest_rung"], summary["highest_rung"]
        rungs = (lowest * (highest / lowest) ** (n / _FIT_POINTS) for n in range(_FIT_POINTS + 1))
        return [(self.x(rung), self.y(fitted_chance(summary, rung))) for rung in rungs]

    def _span(self, run: Scored) -> Span | None:
        if run.horizon_or_bound is None:
            return None
        summary = run.summary
        middle, (low, high) = summary["horizon"], horizon_interval(summary)
        return Span(
            start=self.x(low) if low else self.x(summary["lowest_rung"]) - _INSET,
            end=self.x(high) if high else self.x(summary["highest_rung"]) + _INSET,
            open_start=low is None,
            open_end=high is None,
            middle=None if middle is None else self.x(middle),
        )


def charted_together(board: Leaderboard) -> list[list[Scored]]:
    """The runs of each chart: one ladder's, with two rungs or more, in the leaderboard's order."""
    by_kind = defaultdict(list)
    for benchmark in board.benchmarks:
        for run in board.in_order(benchmark):
            if run.kind.rung and len(_by_rung(run)) > 1:
                by_kind[run.kind.name].append(run)
    return [
        members[start : start + _MOST_SERIES]
        for members in by_kind.values()
        for start in range(0, len(members), _MOST_SERIES)
    ]


def shortened(name: str, room: int) -> str:
    """Cuts from the middle, as the names of checkpoints differ at their ends."""
    if len(name) <= room:
        return name
    half = max(room // 2, 4)
    return f"{name[:half]}…{name[-half + 1 :]}"


def _by_rung(run: Scored) -> dict[str, Summary]:
    return dict(run.summary[f"by_{run.kind.rung}"])
