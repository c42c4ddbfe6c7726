"""Lays out the chart of solved against rung. `templates/curve.svg` draws it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from logicbench.replies.responses import FAILED, TRUNCATED
from logicbench.report.folders import Folder
from logicbench.scoring.horizon import describe_horizon, fitted_chance
from logicbench.scoring.outcomes import grouped
from logicbench.scoring.scores import MISSING, SKIPPED

_MOST_SERIES = 6  # the colours and markers that curve.svg has
_LEFT, _RIGHT = 58, 22
_INSET = 14  # keeps the end rungs' markers off the frame
_LINE = 20
_LANE = 14
_CHARACTER = 7.4  # a generous width, as the reader's font is not known
_FIT_POINTS = 80
_LOST = {TRUNCATED: "cut off", FAILED: "failed requests", MISSING: "missing"}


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
    folders: Sequence[Folder]  # of one kind
    layout: ChartSize

    left = _LEFT

    @property
    def right(self) -> int:
        return self.layout.width - _RIGHT

    @property
    def top(self) -> int:
        return 52 + len(self.folders) * self._legend_step

    @property
    def bottom(self) -> int:
        return self.top + self.layout.plot_height

    @property
    def axis(self) -> int:
        """Under the plot, each horizon has a lane. The rungs are written below those."""
        return self.bottom + 12 + len(self.folders) * _LANE

    @property
    def height(self) -> int:
        return self.axis + 50 + 16 * len(self.notes)

    @property
    def notes(self) -> list[str]:
        notes = ["Bars are 95% intervals. Curves are logistic fits."]
        if any(not dot.asked for folder in self.folders for dot in self._dots(folder, 0)):
            notes.append("Hollow: never asked, and counted as not solved.")
        if not self.layout.stacked_legend:
            notes = [" ".join(notes)]
        # A saved picture leaves the page's warnings behind.
        for folder in self.folders:
            counts = ((folder.statuses[status], words) for status, words in _LOST.items())
            if lost := ", ".join(f"{count:,} {words}" for count, words in counts if count):
                notes.append(f"{_fitted(folder.name, self._room - len(lost))}: {lost}")
        return notes

    @property
    def rungs(self) -> list[int]:
        return sorted({int(rung) for f in self.folders for rung in f.summary[f"by_{f.kind.rung}"]})

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """As many rungs as have room for their labels."""
        ticks, free_from = [], -math.inf
        for rung in self.rungs:
            x, label = self.x(rung), f"{rung:,}"
            half = len(label) * _CHARACTER / 2 + 3
            if x - half >= free_from:
                ticks.append((x, label))
                free_from = x + half
        return ticks

    @property
    def series(self) -> list[Series]:
        return [self._series(at, folder) for at, folder in enumerate(self.folders)]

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

    def _series(self, at: int, folder: Folder) -> Series:
        horizon = f"horizon {describe_horizon(folder.summary)}"
        room = self._room
        if not self.layout.stacked_legend:
            room -= len(horizon) + 4
        # Models stand a little apart, so that one's bars do not hide another's.
        nudge = (at - (len(self.folders) - 1) / 2) * self.layout.width / 170
        return Series(
            name=_fitted(folder.name, room),
            horizon=horizon,
            legend_y=52 + at * self._legend_step,
            lane_y=self.bottom + 16 + at * _LANE,
            dots=self._dots(folder, nudge),
            fit=self._fit(folder),
            span=self._span(folder),
        )

    def _dots(self, folder: Folder, nudge: float) -> list[Dot]:
        name, dots = str(folder.kind.rung), []
        for rung, rows in grouped(folder.rows, name).items():
            rates = folder.summary[f"by_{name}"][rung]
            solved, low, high = (rates[key] for key in ("solved", "solved_low", "solved_high"))
            asked = any(row[0].status != SKIPPED for row in rows)
            figure = f"{solved:.0%} ({low:.0%} to {high:.0%})" if asked else "never asked"
            words = f"{folder.name}, {name} {int(rung):,}: {figure}"
            x = round(self.x(int(rung)) + nudge, 1)
            dots.append(Dot(x, self.y(solved), self.y(low), self.y(high), asked, words))
        return dots

    def _fit(self, folder: Folder) -> list[tuple[float, float]]:
        summary = folder.summary
        if summary["horizon"] is None:
            return []
        lowest, highest = summary["lowest_rung"], summary["highest_rung"]
        rungs = (lowest * (highest / lowest) ** (n / _FIT_POINTS) for n in range(_FIT_POINTS + 1))
        return [(self.x(rung), self.y(fitted_chance(summary, rung))) for rung in rungs]

    def _span(self, folder: Folder) -> Span | None:
        summary = folder.summary
        middle, above, below = (summary[k] for k in ("horizon", "horizon_above", "horizon_below"))
        if middle is None and above is None and below is None:
            return None
        low, high = summary["horizon_low"] or above, summary["horizon_high"] or below
        return Span(
            start=self.x(low) if low else self.x(summary["lowest_rung"]) - _INSET,
            end=self.x(high) if high else self.x(summary["highest_rung"]) + _INSET,
            open_start=low is None,
            open_end=high is None,
            middle=None if middle is None else self.x(middle),
        )


def charted_together(folders: Sequence[Folder]) -> list[list[Folder]]:
    """The folders of each chart: one ladder's, with two rungs or more."""
    by_kind = defaultdict(list)
    for folder in folders:
        if folder.kind.rung and len(folder.summary[f"by_{folder.kind.rung}"]) > 1:
            by_kind[folder.kind.name].append(folder)
    return [
        members[start : start + _MOST_SERIES]
        for members in by_kind.values()
        for start in range(0, len(members), _MOST_SERIES)
    ]


def _fitted(name: str, room: int) -> str:
    """Cuts from the middle, as the names of checkpoints differ at their ends."""
    if len(name) <= room:
        return name
    half = max(room // 2, 4)
    return f"{name[:half]}…{name[-half + 1 :]}"
