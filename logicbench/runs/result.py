"""What a run gives back, and how that looks in a terminal and in a notebook."""

import html
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from logicbench.core.errors import printable
from logicbench.report.page import curve_image
from logicbench.runs.folder import REPORT
from logicbench.runs.spending import describe_dollars, describe_usage
from logicbench.scoring.kind import Kind
from logicbench.scoring.tables import describe_counts, summary_tables

_ENDINGS = {
    "precision": "the interval is as narrow as was asked",
    "budget": "the next rows would have passed it",
    "top": "more than half are solved at the highest rung",
    "bottom": "fewer than half are solved at the lowest rung",
    "context": "prompts at higher rungs do not fit",
    "no progress": "further rows did not narrow the interval, or all of them failed",
}


@dataclass(frozen=True, repr=False)
class RunResult:
    """It stands for its folder wherever a path is taken."""

    summary: dict[str, Any]  # as in summary.json
    folder: Path
    unfinished: str | None  # a note, if running again would ask for some failed rows
    _kind: Kind

    def __fspath__(self) -> str:
        return os.fspath(self.folder)

    def __repr__(self) -> str:
        where = f"The results are in {self.folder}. The report is {self.folder / REPORT}."
        notes = printable("\n".join([*_notes(self._kind, self.summary), where]))
        return f"{summary_tables(self._kind, self.summary)}\n\n{notes}"

    def _repr_html_(self) -> str:
        return f"{curve_image(self.folder)}<pre>{html.escape(repr(self))}</pre>"


def _notes(kind: Kind, summary: Mapping[str, Any]) -> Iterator[str]:
    if "n_samples" in summary:
        yield f"Of {summary['n_samples']:,} samples: {describe_counts(summary['counts'])}."
    else:
        yield f"Of {summary['n']:,} rows: {describe_counts(summary['counts'])}."
    if ended_by := summary.get("ended_by"):
        yield f"Ended by {ended_by}: {_ENDINGS[ended_by]}."
    yield from _stops(kind, summary.get("stops", {}))
    if rendering := summary["rendering"]:
        yield (
            f"Of {rendering['chunks']:,} chunks: {rendering['retried']:,} retried, "
            f"{rendering['replaced']:,} replaced by our own English."
        )
    if programs := summary["programs"]:
        yield f"Programs: {describe_counts(programs)}. Mean repairs: {summary['mean_repairs']:.2f}."
    for role, used in summary["tokens"].items():
        if used["responses"]:
            yield describe_usage(role, used)
    if summary["cost_usd"] is not None:
        yield f"At the given price, the solver has cost {describe_dollars(summary['cost_usd'])}."
    if per_step := summary.get("output_tokens_per_solved_step"):
        yield f"A solved row took {per_step:,.1f} output tokens for each step of its {kind.rung}."
    for warning in summary["warnings"]:
        yield f"Warning: {warning}."


def _stops(kind: Kind, stops: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    tracks = defaultdict(list)
    for track, stop in stops.items():
        tracks[stop["rung"], stop["reason"]].append(track)
    for (rung, reason), names in sorted(tracks.items()):
        yield f"Stopped after {kind.rung} {rung:,}, as {reason}: {'; '.join(names)}."
    if stops:
        yield "Skipped rows count as not solved. --all-rungs asks them too."
