"""What `run` prints beside the rates: its cost, beforehand and afterwards, and its warnings."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from logicbench.core.errors import printable
from logicbench.core.terminal import table
from logicbench.runs.estimate import CHARACTERS_IN_A_TOKEN, Estimate, Load
from logicbench.runs.tasks import Task
from logicbench.scoring.kind import Kind


def dry_run_tables(task: Task, estimate: Estimate) -> str:
    lines = [["role", "requests", "at most", "characters", "largest", "about tokens"]]
    for role, load in estimate.by_role.items():
        figures = (load.requests, load.most_requests, load.characters, load.largest, load.tokens)
        lines.append([role, *(f"{figure:,}" for figure in figures)])
    tables = [table(lines)]
    notes = [
        f"These are the inputs of a fresh run of {task.source.count:,} rows. Tokens are a row's own "
        f"estimate, or {CHARACTERS_IN_A_TOKEN} characters each.",
        '"At most" counts every retried chunk and repair round.',
    ]
    if rung := task.source.kind.rung:
        tables.insert(0, _by_rung(rung, estimate.by_rung))
        if not task.all_rungs:
            notes.append("A climb stops two rungs above the last one with a row solved.")
    return "\n\n".join([*tables, "\n".join([*notes, "Nothing was sent or written."])])


def _by_rung(name: str, loads: Mapping[int, Load]) -> str:
    lines, so_far = [[name, "requests", "about tokens", "in the largest", "up to here"]], 0
    for rung, load in loads.items():
        so_far += load.tokens
        figures = (rung, load.requests, load.tokens, load.most_tokens, so_far)
        lines.append([f"{figure:,}" for figure in figures])
    return table(lines)


def run_notes(kind: Kind, summary: Mapping[str, Any]) -> str:
    return printable("\n".join(_notes(kind, summary)))


def _notes(kind: Kind, summary: Mapping[str, Any]) -> Iterator[str]:
    if "n_samples" in summary:
        yield f"Of {summary['n_samples']:,} samples: {_counted(summary['counts'])}."
    else:
        yield f"Of {summary['n']:,} rows: {_counted(summary['counts'])}."
    yield from _stops(kind, summary.get("stops", {}))
    if rendering := summary["rendering"]:
        yield (
            f"Of {rendering['chunks']:,} chunks: {rendering['retried']:,} retried, "
            f"{rendering['replaced']:,} replaced by our own English."
        )
    if programs := summary["programs"]:
        yield f"Programs: {_counted(programs)}."
    for role, used in summary["tokens"].items():
        if used["responses"]:
            yield (
                f"The {role} used {used['input']:,} input and {used['output']:,} output tokens "
                f"in {used['responses']:,} responses."
            )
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


def _counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {status}" for status, count in counts.items())
