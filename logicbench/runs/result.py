"""What `logicbench.run` returns, and how it looks in a terminal and in a notebook."""

import html
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from logicbench.core.errors import InputError, require
from logicbench.replies.reply import TOO_LONG
from logicbench.report.charts import curve_image, draw_curves
from logicbench.report.page import write_page
from logicbench.results.folder import RESULTS_VERSION, write_summary
from logicbench.results.frames import flat_metrics, sample_frame
from logicbench.results.result import Result
from logicbench.results.tables import describe_results, describe_usage
from logicbench.runs.folder import REPORT
from logicbench.runs.search import EndedBy
from logicbench.runs.suite import is_suite, suite_summary
from logicbench.scoring.sample import has_reply
from logicbench.scoring.wording import describe_counts, describe_dollars, describe_track

AnyPath = str | os.PathLike[str]


class RunResult:
    """The result of one config or of the suite. It stands for its folder wherever a path is taken."""

    def __init__(self, folder: Path, results: Sequence[Result]) -> None:
        self.folder, self.results = folder, results
        self._is_suite = is_suite(folder)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """As in `summary.json`. A suite has the summary of each config under `parts`."""
        own = (
            suite_summary(self.folder, self.results) if self._is_suite else self.results[0].summary
        )
        return {"format_version": RESULTS_VERSION, **own}

    @property
    def metrics(self) -> dict[str, float]:
        """The figures as a flat dict, for a logger. A bound stands in for a horizon that has no value."""
        return {
            f"{result.config}/{name}" if self._is_suite else name: value
            for result in self.results
            for name, value in flat_metrics(result).items()
        }

    def to_pandas(self) -> Any:
        """A DataFrame with a line for each sample."""
        require("pandas")
        return sample_frame(self.results)

    def plot(self, ax: Any = None) -> Any:
        """Draws the share of rows solved at each rung on matplotlib axes, and returns them."""
        if not self._curves:
            raise InputError("only a ladder with two or more rungs has a curve to plot")
        if ax is None:
            import matplotlib.pyplot

            ax = matplotlib.pyplot.subplots()[1]
        draw_curves(ax, self._curves)
        return ax

    @property
    def is_complete(self) -> bool:
        """False if running again could get more replies. Prompts that were too long do not count."""
        has_a_reply = any(has_reply(result.rows) for result in self.results)
        return has_a_reply and not self._may_get_more_replies

    @property
    def _may_get_more_replies(self) -> bool:
        samples = (sample for result in self.results for sample in result.samples)
        return any(s.status.is_unknown and s.reply.finish_reason != TOO_LONG for s in samples)

    def write_overview(self) -> None:
        """Writes the report, and a suite's summary."""
        if self._is_suite:
            write_summary(self.folder, self.summary)
        write_page(self.results, self.folder / REPORT)

    def describe(self) -> str:
        notes = [*self._endings(), *self._spending(), f"Signature: {self.summary['signature']}"]
        if self._may_get_more_replies:
            notes.insert(0, "Run again in the same folder to ask for the rows that have no reply.")
        return describe_results(self.results, notes)

    def __fspath__(self) -> str:
        return os.fspath(self.folder)

    def __repr__(self) -> str:
        return f"{self.describe()}\nThe report is {self.folder / REPORT}"

    def _repr_html_(self) -> str:
        picture = curve_image(self._curves) if self._curves else ""
        return f"<pre>{html.escape(repr(self))}</pre>{picture}"

    @property
    def _curves(self) -> dict[str, Result]:
        tracks = [track for result in self.results for track in result.tracks if track.has_curve]
        return {track.title if len(tracks) > 1 else track.model: track for track in tracks}

    def _endings(self) -> Iterator[str]:
        """Why each search ended, unless it reached its precision."""
        for result in self.results:
            searches = result.recorded.get("searches", ())
            for search in searches:
                if (ended_by := EndedBy(search["ended_by"])) != EndedBy.PRECISION:
                    track = {key: search[key] for key in result.kind.paired_groups if key in search}
                    name = ", ".join(filter(None, [result.config, describe_track(track)]))
                    yield f"The search on {name} ended because {ended_by.explanation}."

    def _spending(self) -> Iterator[str]:
        totals: dict[str, Counter[str]] = {}
        for result in self.results:
            for role, used in result.recorded["tokens"].items():
                totals.setdefault(role, Counter()).update(used)
            if programs := result.recorded.get("programs"):
                repairs = result.recorded["mean_repairs"]
                yield f"Programs: {describe_counts(programs)}. Mean repairs: {repairs:.2f}."
        for role, used in totals.items():
            if used["responses"]:
                yield describe_usage(f"The {role}", used)
        if (cost := self.summary.get("cost_usd")) is not None:
            yield f"The solver has cost {describe_dollars(cost)}."
