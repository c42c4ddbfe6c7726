"""Converts what earlier releases stored to today's formats. No other module knows the old ones."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from logicbench.configs import CONFIGS, kind_named
from logicbench.configs.ladder import address_in
from logicbench.core.status import Status
from logicbench.replies.reply import NO_ROOM, TOO_LONG, TOOL_CALL
from logicbench.scoring.rates import SOLVED
from logicbench.scoring.sample import Sample

Stored = dict[str, Any]

_NOT_ASKED = "not asked"
_NOT_ASKED_REASON = (
    "an earlier release did not ask this row, and counted it as not solved, because nothing was "
    "solved at the rungs below it"
)
_RATES_OF_A_ROW_NOT_ASKED = ("solved", "accuracy", "proof_accuracy", "minimal_rate")
_GROUPS_IN_VERSION_1 = {
    "logic_skeleton": ("family", "length"),
    "minimal_core": ("domain", "variant"),
}
_CHARACTERS_PER_TOKEN = 3


# Results


def upgrade_summary(summary: Stored) -> Stored:
    """Before version 3, only the signature said how a model was asked, from `mode` onwards."""
    if summary["format_version"] >= 3:
        return summary
    _, is_a_run, rest = str(summary["signature"]).partition("|mode:")
    upgraded = {key: summary[key] for key in summary if key not in ("name", "missing", "stops")}
    return upgraded | {"request_settings": _settings_in(is_a_run[1:] + rest)}


def upgrade_result(line: Stored) -> Stored:
    """One line of `results.jsonl`."""
    if line["format_version"] == 1:
        line = _result_from_version_1(line)
    return _result_from_version_2(line) if line["format_version"] < 3 else line


def _settings_in(signature: str) -> dict[str, str]:
    fields = (field.partition(":") for field in signature.split("|") if field)
    return {name: value for name, _, value in fields if value not in ("chosen", "template")}


def _result_from_version_1(line: Stored) -> Stored:
    """Version 1 had two kinds of row, each with exactly two groups and one sample."""
    old = line["outcome"]
    values = {
        "accuracy": old["correct"],
        "unreadable_rate": not old["readable"],
        "format_compliance": old["well_formed"],
        "proof_accuracy": old["proof_valid"],
        "optimality_gap": old["optimality_gap"],
    }
    if old["feasible"]:
        values |= {"csr": old["csr"], "false_unsat_rate": old["said_unsat"]}
    else:
        values["fabrication_rate"] = old["fabricated"]
    outcome = old | {
        "kind": old["benchmark"],
        "groups": dict(zip(_GROUPS_IN_VERSION_1[old["benchmark"]], old["groups"], strict=True)),
        "values": {key: float(value) for key, value in values.items() if value is not None},
    }
    solved = old["correct"] and line["reason"] is None
    return {
        **line,
        **dict.fromkeys(("minimal", "missing_ids", "withdrawn_ids", "first_missed_step")),
        "sample": 0,
        "solved": solved,
        "failure_kind": None if solved else _failure_kind(line["status"], old),
        "outcome": outcome,
    }


def _failure_kind(status: str, old: Stored) -> str:
    if not old["readable"]:
        return status
    if old["benchmark"] == "logic_skeleton":
        return "invalid proof" if old["correct"] else "wrong label"
    if old["fabricated"]:
        return "fabricated"
    if old["said_unsat"]:
        return "false unsatisfiable"
    return "not optimal" if old["optimality_gap"] else "breaks a rule"


def _result_from_version_2(line: Stored) -> Stored:
    old = line["outcome"]
    kind = kind_named(old["kind"])
    groups = dict.fromkeys(kind.groups, "all") | old["groups"]  # a kind may have gained a group
    values = old["values"] | ({"solved": float(line["solved"])} if SOLVED in kind.rates else {})
    failure_kind = line["failure_kind"]
    if line["status"] == "skipped":
        # A climb that an outage or a context limit stopped says nothing about the rows above.
        failure_kind = _NOT_ASKED if "as nothing was solved" in line["reason"] else "missing"
    if failure_kind == _NOT_ASKED:
        values = _values_if_not_asked(values)
    elif failure_kind in ("failed", "missing"):
        # A search stored no values for a failed request, which left it out of every rate.
        counted = [rate for rate in kind.rates if rate.key in values or not old["values"]]
        values = {rate.key: rate.worst for rate in counted}
    extras = {"programs": line["programs"]} if "programs" in line else {}
    settings = {"grader": "1"} | _settings_in(old["settings"])
    if "seed" in settings:
        settings.setdefault("split", "train")  # the only one that the first generators had
    row = {
        "kind": old["kind"],
        "groups": list(groups),
        "settings": settings,
        "question": old.get("puzzle") or line["id"] + old["truth_hash"],
        "truth_hash": old["truth_hash"],
        "text_hash": old["text_hash"],
    }
    return {
        **dict.fromkeys(
            ("slip_id", "slip_step", "ending", "reasoning", "finish_reason", "error", "cost_usd")
        ),
        **dict.fromkeys(("input_tokens", "output_tokens", "reasoning_tokens"), 0),
        **line,
        **groups,
        "failure_kind": failure_kind,
        "extras": extras,
        "values": values,
        "row": row,
    }


def _values_if_not_asked(values: Mapping[str, float]) -> dict[str, float]:
    return {key: 0.0 for key in values if key in _RATES_OF_A_ROW_NOT_ASKED}


# Runs


def upgrade_manifest(manifest: Stored, folder: Path) -> Stored:
    """The content of `run.json`."""
    if manifest["format_version"] >= 3 or not isinstance(manifest.get("task"), dict):
        return manifest
    task = {key: value for key, value in manifest["task"].items() if key != "all_rungs"}
    if (config := CONFIGS.get(task.get("name", ""))) and "seed" in config.accepted:
        task.setdefault("split", "train")  # the only one that the other configs had
    task = {"system": None, "feedback": "core", "shots": 0, "protocol": None} | task
    upgraded = manifest | {"task": task, "finished": True}
    if _was_a_search(task):
        task["count"] = None
        upgraded["rounds"] = [_rows_of_a_search(folder)]
    return upgraded


def _was_a_search(task: Stored) -> bool:
    return bool(task.get("precision") or task.get("budget"))


def _rows_of_a_search(folder: Path) -> dict[str, int]:
    """A search did not record its rows. They are those that it scored, or else those that it asked."""
    files = [folder / "results.jsonl", folder / "solver-outputs.jsonl"]
    ids = set()
    for path in [path for path in files if path.is_file()][:1]:
        with path.open("rb") as lines:
            ids = {json.loads(line)["id"] for line in lines if line.rstrip().endswith(b"}")}
    counts: dict[str, int] = defaultdict(int)
    for address in filter(None, map(address_in, sorted(ids))):
        counts[address.cell] = max(counts[address.cell], address.number + 1)
    return dict(counts)


def upgrade_response(entry: Stored) -> Stored:
    """One line of a role's saved responses."""
    if entry["format_version"] >= 3:
        return entry
    upgraded = dict(entry)
    if "prompt_characters" in entry:
        upgraded["prompt_estimate"] = entry["prompt_characters"] // _CHARACTERS_PER_TOKEN
    for old, finish_reason in {"too_long": TOO_LONG, "no_room": NO_ROOM}.items():
        if entry.get(old):
            upgraded["finish_reason"] = finish_reason
    if "outputs" in entry:
        upgraded["replies"] = [_function_reply(output) for output in upgraded.pop("outputs")]
    return upgraded


def _function_reply(old: Stored) -> Stored:
    is_refusal = old.get("cause") == "refused"
    detail = TOOL_CALL if old.get("detail") == "tool call" else old.get("detail")
    return {
        "text": old["reply"],
        "status": old.get("cause"),
        "error" if is_refusal else "finish_reason": detail,
        "reasoning": old.get("reasoning"),
        "usage": {part: old.get(f"{part}_tokens", 0) for part in ("input", "output", "reasoning")},
    }


def upgrade_replayed(manifest: Stored, samples: Iterable[Sample]) -> Iterator[Sample]:
    """An old run's samples, graded again. `samples` is read twice.

    Runs once stopped climbing where a family solved nothing over a doubling of the rung, and
    counted the rows above as not solved. Only the absence of their responses shows which they are.
    """
    task = manifest["task"]
    may_have_stopped = manifest["format_version"] < 3 and not _was_a_search(task)
    asked: dict[tuple[str, ...], dict[int, set[Status]]] = defaultdict(lambda: defaultdict(set))
    for sample in samples if may_have_stopped else ():
        if sample.status != Status.MISSING and (place := _place(sample)):
            track, rung = place
            asked[track][rung].add(_status_at_the_time(sample))

    for sample in samples:
        if sample.status == Status.MISSING and (place := _place(sample)):
            track, rung = place
            if _stopped_below(rung, asked[track]):
                score = replace(sample.score, failure_kind=_NOT_ASKED, reason=_NOT_ASKED_REASON)
                sample = replace(sample, score=score, values=_values_if_not_asked(sample.values))
        yield sample


def _status_at_the_time(sample: Sample) -> Status:
    """A proof on a ladder then had to cite every step."""
    is_short = len(set(sample.score.proof or ())) < (sample.row.proof_length or 0)
    return Status.WRONG if sample.score.solved and is_short else sample.status


def _place(sample: Sample) -> tuple[tuple[str, ...], int] | None:
    groups, rung = sample.row.groups, kind_named(sample.row.kind).rung
    if rung is None:
        return None
    return tuple(value for name, value in groups.items() if name != rung), int(groups[rung])


def _stopped_below(rung: int, asked: Mapping[int, set[Status]]) -> bool:
    highest = max(asked, default=rung)
    start = max((each for each in asked if 2 * each <= highest), default=None)
    if start is None or highest >= rung:
        return False
    statuses = {status for each in asked if each >= start for status in asked[each]}
    return statuses.isdisjoint({Status.SOLVED, Status.FAILED})
