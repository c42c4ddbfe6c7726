"""Checks that a run's stored results follow from its saved responses."""

import math
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from logicbench.configs.ladder import address_in
from logicbench.core.checks import listed
from logicbench.core.errors import InputError, printable
from logicbench.core.files import read_versioned
from logicbench.core.status import Status
from logicbench.models.base import Sampling
from logicbench.models.endpoint import SOLVER
from logicbench.results.folder import RESULTS, RESULTS_VERSION, SUMMARY, has_results, read_summary
from logicbench.results.result import Result
from logicbench.runs.client import split_responses
from logicbench.runs.folder import REPORT, RunFolder
from logicbench.runs.result import RunResult
from logicbench.runs.stored import has_current_results, replay, run_folders
from logicbench.runs.suite import is_suite
from logicbench.runs.tasks import has_own_rows
from logicbench.scoring.sample import Sample
from logicbench.scoring.signature import digest

_VERSIONS = ("reader", "grader")
# What every release has worked out alike, as long as all rows have a reply.
_LASTING = ("n", "solved", "accuracy", "proof_accuracy", "horizon", "horizon_low", "horizon_high")
_NOT_FIGURES = ("format_version", "warnings")


class Rescored(NamedTuple):
    agrees: bool
    report: str


def rescore(path: Path, out: Path | None) -> Rescored:
    """Nothing in `path` is changed. `out` gets a whole folder."""
    if out:
        check_is_empty(out)
    folders = [RunFolder.open(each) for each in run_folders(path)]
    with tempfile.TemporaryDirectory() as scratch:
        results, findings = [], []
        for folder in folders:
            result = replay(folder, Path(scratch, folder.path.relative_to(path)))
            results.append(replace(result, path=path))
            where = f"{folder.path.name}: " if is_suite(path) else ""
            findings += [where + finding for finding in _findings(folder, results[-1])]
        fresh = RunResult(path, results)
        if is_suite(path) and not findings:
            findings += _suite_findings(folders, fresh)
        if out:
            derived = shutil.ignore_patterns(RESULTS, SUMMARY, REPORT, ".*", out.name)
            shutil.copytree(path, out, ignore=derived, dirs_exist_ok=True)
            shutil.copytree(scratch, out, dirs_exist_ok=True)
            RunResult(out, results).write_overview()

    lines = list(findings)
    if not findings and any(has_results(folder.path) for folder in folders):
        lines.append("The stored results agree with the saved responses.")
    elif not findings:
        lines.append("Every row has one saved response. The folder has no stored results to check.")
    if any(has_own_rows(folder.manifest["task"]) for folder in folders):
        lines.append("The rows are the folder's own, so their labels were not checked.")
    if out:
        lines.append(f"The whole folder is in {out}.")
    return Rescored(not findings, printable("\n".join([fresh.describe(), "", *lines])))


def check_is_empty(out: Path) -> None:
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"--out must be a new or empty folder, and {out} is not")


def _findings(folder: RunFolder, fresh: Result) -> Iterator[str]:
    yield from response_findings(folder, fresh)
    if has_current_results(folder.path):
        yield from _result_findings(folder, Result.read(folder.path), fresh)
    elif (folder.path / RESULTS).exists() != (folder.path / SUMMARY).exists():
        yield f"The folder has only one of {RESULTS} and {SUMMARY}, so neither can be checked."
    elif has_results(folder.path):
        yield "The stored results are from before the run last grew; run again to finish it."


def response_findings(folder: RunFolder, fresh: Result) -> Iterator[str]:
    journal = folder.responses(SOLVER)
    limit = Sampling.checked(folder.manifest["task"]["solver_request"]).token_limit
    keys = journal.keys()
    if rerolled := {
        id_: 1 for id_, name in keys if split_responses(journal.entries(id_, name), limit)[1]
    }:
        yield (
            f"{len(rerolled):,} of the rows have a second reply to one request, which no run would "
            f"have asked for: {listed(rerolled)}."
        )
    if gone := {each.row.id: 1 for each in fresh.samples if each.status == Status.MISSING}:
        yield (
            f"{len(gone):,} of the rows that the run chose have no saved response, so it did not "
            f"finish or they were removed: {listed(gone)}."
        )
    if "searches" in folder.manifest:
        scored = {sample.row.id for sample in fresh.samples}
        families = {_without_rung(id_) for id_ in scored}
        if hidden := {
            id_: 1 for id_, _ in keys if id_ not in scored and _without_rung(id_) in families
        }:
            yield f"{len(hidden):,} rows have a reply, but are not among the chosen: {listed(hidden)}."


def _without_rung(id_: str) -> str:
    address = address_in(id_)
    return re.sub(r"-[ds][0-9]+", "", address.cell, count=1) if address else id_


def _suite_findings(folders: list[RunFolder], fresh: RunResult) -> Iterator[str]:
    """The suite's own summary must follow from the stored results of its parts."""
    file = fresh.folder / SUMMARY
    if file.is_file() and all(has_results(folder.path) for folder in folders):
        stored = RunResult(fresh.folder, [Result.read(folder.path) for folder in folders])
        yield from _edited_figures(read_versioned(file, RESULTS_VERSION), stored.summary)


def _changed_versions(stored: Result, fresh: Result) -> list[str]:
    return [name for name in _VERSIONS if stored.row_settings[name] != fresh.row_settings[name]]


class _Steps(NamedTuple):
    """What must agree in a sample. Each part follows from the one before it."""

    reply: object
    reading: object
    verdict: object
    usage: object = None

    @classmethod
    def of(cls, sample: Sample) -> "_Steps":
        score, row = sample.score, sample.row
        about = (row.groups, row.truth_hash, row.question)
        if sample.status.is_unknown:
            return cls(about, None, sample.values)
        no_answer = sample.status if score.answer is None else None
        reading = (score.answer, score.proof, score.well_formed, no_answer)
        verdict = (score.solved, score.correct, sample.values)
        reply = digest(str(sample.reply.text), 16)
        return cls((about, reply), reading, verdict, sample.reply.usage)


def _result_findings(folder: RunFolder, stored: Result, fresh: Result) -> Iterator[str]:
    was, now = (
        {(each.row.id, each.number): _Steps.of(each) for each in result.whole_samples()}
        for result in (stored, fresh)
    )
    changed, written = _changed_versions(stored, fresh), read_summary(folder.path)
    is_current = written["format_version"] == RESULTS_VERSION
    causes: dict[str, dict[str, int]] = {}
    for key in was | now:
        before, after = was.get(key), now.get(key)
        if before and after and not is_current:  # earlier releases stored only some of the usage
            before = before._replace(usage=after.usage)
        if before != after:
            causes.setdefault(_cause(before, after, changed), {})[key[0]] = 1

    edited = causes.pop("edit", None)
    for name, ids in causes.items():
        yield (
            f"The {name} has changed since these results were stored, and {len(ids):,} of the rows "
            f"now come out differently: {listed(ids)}."
        )
    if edited:
        yield (
            f"The stored results of {len(edited):,} of the rows do not follow from the saved "
            f"responses, so one or the other was edited: {listed(edited)}."
        )
        return
    task = folder.manifest["task"]
    if has_own_rows(task) and (count := task.get("count") or len(task["problems"])) != len(
        stored.rows
    ):
        yield f"The results have {len(stored.rows):,} rows, and the run had {count:,}."

    if is_current:
        yield from _edited_figures(written, (stored if changed else fresh).summary)
    elif not any(sample.status.is_unknown for sample in stored.samples):
        yield from _edited_figures(_lasting(written, stored), _lasting(stored.summary, stored))


def _cause(before: _Steps | None, after: _Steps | None, changed: list[str]) -> str:
    if before and after and before.reply == after.reply:
        if before.reading != after.reading:
            return "reader" if "reader" in changed else "edit"
        if "grader" in changed:
            return "grader"
    return "edit"


def _lasting(summary: Mapping[str, Any], stored: Result) -> dict[str, Any]:
    has_same_horizon = len(stored.tracks) == 1 and stored.horizon.withheld is None
    keys = [key for key in _LASTING if has_same_horizon or not key.startswith("horizon")]
    if not stored.kind.rung:
        keys.remove("solved")  # only ladders had it
    return {key: summary.get(key) for key in keys}


def _edited_figures(written: Mapping[str, Any], right: Mapping[str, Any]) -> Iterator[str]:
    if keys := list(_differing(written, right)):
        yield f"{SUMMARY} does not follow from the results, so it was edited: {listed(keys)}."


def _differing(written: Mapping[str, Any], right: Mapping[str, Any]) -> Iterator[str]:
    for key in {**written, **right}:
        a, b = written.get(key), right.get(key)
        if isinstance(a, dict) and isinstance(b, dict):
            yield from (f"{key}.{inner}" for inner in _differing(a, b))
        elif isinstance(a, float) and isinstance(b, float):
            if not math.isclose(a, b, abs_tol=1e-9):
                yield key
        elif a != b and key not in _NOT_FIGURES:
            yield key
