"""One model's result on one config, as commands, comparisons and reports read it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any, Self

from logicbench.configs import kind_named
from logicbench.core.errors import InputError
from logicbench.replies.reply import Usage
from logicbench.results.caveats import caveats
from logicbench.results.folder import RESULTS, read_samples, read_summary
from logicbench.scoring.horizon import Horizon
from logicbench.scoring.kind import Kind
from logicbench.scoring.ladders import Track, horizon_of, rung_of, split_tracks
from logicbench.scoring.rates import Rate
from logicbench.scoring.sample import RowSamples, Sample, by_row, row_value
from logicbench.scoring.signature import format_settings, row_settings
from logicbench.scoring.summary import Summary, rates_in, summarize
from logicbench.scoring.wording import describe_track

UNNAMED = "function"
"""The model's name in a run of a function that has no label."""

_RECORDED = (
    *("config", "label", "solver", "renderer", "request_settings", "scale", "warnings"),
    *("tokens", "cost_usd", "output_tokens_per_solved_step", "ended_by", "searches"),
    *("rendering", "programs", "mean_repairs"),
)
"""The keys of a stored summary that only its run or its files of replies could tell."""


@dataclass(frozen=True, eq=False)
class Result:
    path: Path  # as the user gave it: its folder, its suite's folder, or a file of replies
    samples: Sequence[Sample]  # abridged
    recorded: Mapping[str, Any] = field(default_factory=dict)  # what the samples cannot tell
    folder: Path | None = None  # holds the whole samples
    track: Track = field(default_factory=dict)  # set if this is one context or style of a result

    @classmethod
    def read(cls, folder: Path) -> Self:
        stored = read_summary(folder)
        samples = [sample.abridged() for sample in read_samples(folder)]
        expected = stored.get("n_samples", stored["n"])
        if not samples or len(samples) != expected:
            raise InputError(
                f"{folder / RESULTS} has {len(samples)} results, but its summary counts {expected}; "
                "score the replies again"
            )
        keys = (*_RECORDED, *kind_named(samples[0].row.kind).sizes)
        return cls(folder, samples, {key: stored[key] for key in keys if key in stored}, folder)

    @property
    def kind(self) -> Kind:
        return kind_named(self.samples[0].row.kind)

    @property
    def model(self) -> str:
        name = self.recorded.get("label") or self.recorded.get("solver")
        if name in (None, UNNAMED):
            path = self.path.resolve()
            return path.name if path.is_dir() else path.stem
        return str(name)

    @property
    def config(self) -> str:
        return str(self.recorded.get("config") or self.kind.config_name(self.row_settings))

    @property
    def source_folder(self) -> Path:
        """Holds the files that its rows were made from, such as a user's style."""
        part_of_a_suite = self.path / self.config
        return part_of_a_suite if part_of_a_suite.is_dir() else self.path

    @property
    def ended_by(self) -> str | None:
        """Why its search ended. None for a fixed grid, or for several tracks together."""
        groups = self.samples[0].row.groups
        for search in self.recorded.get("searches", ()) if len(self.tracks) == 1 else ():
            if all(search[key] == groups[key] for key in self.kind.paired_groups if key in search):
                return str(search["ended_by"])
        return None

    @property
    def title(self) -> str:
        """Such as "world-ladder, context 8,000"."""
        return ", ".join(filter(None, [self.config, describe_track(self.track)]))

    @cached_property
    def rows(self) -> list[RowSamples]:
        return by_row(self.samples)

    @cached_property
    def row_keys(self) -> frozenset[tuple[str, str]]:
        """Equal for results that can be paired."""
        return frozenset(sample.row.key for sample in self.samples)

    @cached_property
    def row_settings(self) -> dict[str, str]:
        """What made and graded its rows."""
        return row_settings(self.rows)

    @property
    def request_settings(self) -> dict[str, str]:
        """How the model was asked. Only a run knows that."""
        return dict(self.recorded.get("request_settings", {}))

    @cached_property
    def summary(self) -> Summary:
        """As in `summary.json`. Its figures are always worked out from the samples."""
        summary = {**summarize(self.kind, self.samples), **self.recorded, "config": self.config}
        if self.request_settings:
            summary["signature"] += f"|{format_settings(self.request_settings)}"
        found = caveats(self.kind, summary, self.samples, self.request_settings.get("max_tokens"))
        summary["warnings"] = list(dict.fromkeys([*found, *self.recorded.get("warnings", ())]))
        return summary

    @cached_property
    def tracks(self) -> list[Self]:
        """A result for each context and style."""
        tracks = split_tracks(self.kind, self.rows)
        if len(tracks) == 1:
            return [self]
        return [
            replace(self, samples=[sample for row in rows for sample in row], track=track)
            for track, rows in tracks
        ]

    @cached_property
    def has_curve(self) -> bool:
        """With a single rung there is no horizon, and a ladder's rows are like any others."""
        return bool(self.kind.rung) and len({rung_of(self.kind, row) for row in self.rows}) > 1

    @cached_property
    def horizon(self) -> Horizon:
        return horizon_of(self.kind, self.rows) if self.kind.rung else Horizon()

    @property
    def rates(self) -> list[Rate]:
        return [r for r in rates_in(self.kind, self.summary) if self.summary[r.key] is not None]

    @cached_property
    def groups(self) -> list[str]:
        """Those worth a table: the first, the rung, and any other that has several values."""
        always = (*self.kind.groups[:1], self.kind.rung)
        return [g for g in self.kind.groups if g in always or len(self.summary[f"by_{g}"]) > 1]

    @property
    def usage(self) -> Usage:
        """Of the replies that were scored."""
        return sum((sample.reply.usage for sample in self.samples), Usage())

    def whole_samples(self) -> Iterator[Sample]:
        return read_samples(self.folder) if self.folder else iter(self.samples)

    def denominator(self, rate: Rate, group: str | None = None, value: str | None = None) -> int:
        """The rows that `rate` is over: in all, or among those whose `group` is `value`."""
        rows = [row for row in self.rows if group is None or row[0].row.groups[group] == value]
        if rate not in self.kind.rates:  # a rate of a row's samples together, such as pass@k
            return len(rows)
        return sum(row_value(row, rate) is not None for row in rows)

    @cached_property
    def usage_at_horizon(self) -> Usage | None:
        """The mean usage of one reply at the horizon, which is interpolated between the nearest rungs."""
        horizon, by_rung = self.horizon.value_or_bound, dict[int, list[Usage]]()
        for row in self.rows if horizon else ():
            replies = [each.reply.usage for each in row if not each.status.is_unknown]
            by_rung.setdefault(rung_of(self.kind, row), []).extend(replies)
        rungs = [rung for rung, usages in by_rung.items() if any(each.output for each in usages)]
        if not horizon or not rungs:
            return None
        below = max((rung for rung in rungs if rung <= horizon), default=min(rungs))
        above = min((rung for rung in rungs if rung >= horizon), default=max(rungs))
        share = (horizon - below) / (above - below) if above > below else 0

        def interpolated(name: str) -> float:
            low, high = (
                fmean(getattr(usage, name) or 0 for usage in by_rung[rung])
                for rung in (below, above)
            )
            return low + share * (high - low)

        cost = interpolated("cost") if self.usage.cost is not None else None
        return Usage(math.ceil(interpolated("input")), math.ceil(interpolated("output")), cost=cost)
