"""Checks that a run's stored results follow from its saved responses."""

import math
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from logicbench.configs import kind_named
from logicbench.core.checks import listed
from logicbench.core.errors import InputError, printable
from logicbench.models.base import Traffic
from logicbench.models.endpoint import ROLES, SOLVER
from logicbench.replies import READER_VERSION
from logicbench.replies.messages import FAILED
from logicbench.results.folder import RESULTS, SUMMARY, Result, Results
from logicbench.runs.folder import (
    MANIFEST,
    OUTPUTS,
    Manifest,
    RunFolder,
    claimed,
    read_manifest,
    without_hidden_state,
)
from logicbench.runs.renderer import RenderedFrom
from logicbench.runs.result import RunResult
from logicbench.runs.runner import Runner
from logicbench.runs.tasks import Task, has_own_rows, open_task, task_for_rows
from logicbench.runs.threads import CallingThread
from logicbench.scoring.comparison import different_settings
from logicbench.scoring.outcomes import Outcome
from logicbench.scoring.scores import SKIPPED
from logicbench.scoring.summary import summarize
from logicbench.scoring.tables import summary_tables

# The figures that every release has worked out alike.
_LASTING = ("n", "solved", "accuracy", "proof_accuracy", "horizon", "horizon_low", "horizon_high")
_OF_THE_RESPONSES = ("tokens", "cost_usd", "output_tokens_per_solved_step", "mean_repairs")


class Rescored(NamedTuple):
    agrees: bool
    report: str


class _Sample(NamedTuple):
    """What must agree, in the order in which each part follows from the last."""

    reply: object
    reading: object
    verdict: object


def rescore(path: Path, out: Path | None) -> Rescored:
    """Nothing in `path` is changed. `out` gets a whole folder."""
    manifest = read_manifest(path)
    if not isinstance(manifest.get("task"), dict) or not set(ROLES) <= manifest.keys():
        raise InputError(f"{path / MANIFEST} is not as a run wrote it")
    if not (path / OUTPUTS[SOLVER]).is_file():
        raise InputError(f"{path} has no {OUTPUTS[SOLVER]}, so there is nothing to grade")
    if out and out.exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"--out must be a new or empty folder, and {out} is not")
    RunFolder(path)  # so that a damaged line is named where it is
    stored = Results.open(path) if (path / RESULTS).exists() or (path / SUMMARY).exists() else None
    task = _task(path, manifest, stored)

    with tempfile.TemporaryDirectory() as scratch:
        result = _replay(path, out or Path(scratch), task, manifest)
        findings = list(_findings(stored, Results.open(result.folder), manifest)) if stored else []
    lines = list(findings)
    if not findings:
        lines.append(
            "The stored results agree with the saved responses."
            if stored
            else "The folder has no stored results to check."
        )
    if has_own_rows(manifest["task"]):
        lines.append("The rows are the folder's own, so their labels were not checked.")
    if out:
        lines.append(f"The whole folder is in {out}.")
    tables = summary_tables(task.source.kind, result.summary)
    return Rescored(not findings, printable("\n".join([tables, "", *lines])))


def _task(path: Path, manifest: Manifest, stored: Results | None) -> Task:
    if not has_own_rows(manifest["task"]):
        return open_task(path / MANIFEST, None, {})
    ids = {outcome.id for outcome in stored.outcomes()} if stored else None
    skeletons = RunFolder(path).skeletons
    if not skeletons.path.is_file():
        raise InputError(f"this run had rows of its own, and {skeletons.path} is missing")
    rows = (without_hidden_state(row) for row in skeletons if ids is None or row["id"] in ids)
    return task_for_rows(rows, manifest["task"])


def _replay(path: Path, out: Path, task: Task, manifest: Manifest) -> RunResult:
    """A run with no model, from the responses alone. Programs are run again."""
    with claimed(out, task, manifest):
        for name in OUTPUTS.values():
            if (path / name).is_file():
                shutil.copyfile(path / name, out / name)
        traffic = Traffic(1, notify=lambda _: None)
        return Runner(task, RunFolder(out), {}, RenderedFrom(path), traffic).run(CallingThread())


def _findings(stored: Results, fresh: Results, manifest: Manifest) -> Iterator[str]:
    was, now = _samples(stored), _samples(fresh)
    if has_own_rows(manifest["task"]):  # a climb stores no row that it skips
        now = {key: sample for key, sample in was.items() if sample == _NO_REPLY} | now
        count = manifest["task"].get("count") or len(manifest["task"]["problems"])
        if (rows := len({id_ for id_, _ in was})) != count:
            yield f"The results have {rows:,} rows, and the run had {count:,}."
    is_todays_reader = f"|reader:{READER_VERSION}|" in stored.summary["signature"]

    reread, edited = {}, {}
    for key in was | now:
        a, b = was.get(key), now.get(key)
        if a and b and not is_todays_reader and a.reply == b.reply and a.reading != b.reading:
            reread[key[0]] = True
        elif a != b:
            edited[key[0]] = True
    if reread:
        yield (
            f"The reader has changed since these results were stored, and now reads {len(reread):,} "
            f"of the rows differently: {listed(reread)}."
        )
    if edited:
        yield (
            f"The stored results of {len(edited):,} of the rows do not follow from the saved "
            f"responses, so one or the other was edited: {listed(edited)}."
        )
    if not edited and (keys := list(_wrong_figures(stored, fresh, is_todays_reader))):
        yield f"{SUMMARY} does not follow from the results, so it was edited: {listed(keys)}."


_NO_REPLY = _Sample(None, None, (False, False, 0.0, 0.0))


def _samples(results: Results) -> dict[tuple[str, int], _Sample]:
    return {(each.id, line["sample"]): _sample(line, each) for line, each in results.lines()}


def _sample(line: Result, outcome: Outcome) -> _Sample:
    """A verdict is stored twice, for people and for summaries, and both copies count."""
    counted = (outcome.values.get(key, 0.0) for key in ("solved", "accuracy"))
    verdict = (line["solved"], outcome.solved, *counted)
    if outcome.status in (FAILED, SKIPPED) and line["status"] == outcome.status:
        return _Sample(None, None, verdict)  # where a climb stops has changed between releases
    why_none = line["status"] if line["answer"] is None else None
    reading = (line["answer"], line["proof"], line["well_formed"], why_none)
    copies = (line["status"], line["correct"], outcome.status, outcome.groups, outcome.values)
    return _Sample(line["reply"], reading, (verdict, copies, outcome.truth_hash, outcome.puzzle))


def _wrong_figures(stored: Results, fresh: Results, is_todays: bool) -> Iterator[str]:
    outcomes = stored.outcomes()
    right = summarize(kind_named(outcomes[0].kind), outcomes)
    if is_todays:
        right |= {key: fresh.summary.get(key) for key in _OF_THE_RESPONSES}
        if different_settings(stored.summary["signature"], fresh.summary["signature"]):
            yield "signature"
    yield from _differing(stored.summary, right, is_todays)


def _differing(was: Mapping[str, Any], right: Mapping[str, Any], is_todays: bool) -> Iterator[str]:
    for key in [key for key in right if key in was and key != "signature"]:
        a, b = was[key], right[key]
        if isinstance(a, dict) and isinstance(b, dict):
            yield from (f"{key}.{inner}" for inner in _differing(a, b, is_todays))
        elif is_todays or (key in _LASTING and not right.get("horizon_rise")):
            are_floats = isinstance(a, float) and isinstance(b, float)
            if not (math.isclose(a, b, abs_tol=1e-9) if are_floats else a == b):
                yield key
