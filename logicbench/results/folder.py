"""A results folder: `results.jsonl` with one line for each reply, and `summary.json`. Scoring and runs write one."""

import contextlib
import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from logicbench.configs import kind_named
from logicbench.core.checks import shown
from logicbench.core.columns import Row
from logicbench.core.errors import InputError, naming
from logicbench.core.files import check_version, read_versioned, write_whole
from logicbench.core.records import read_records
from logicbench.replies.messages import FAILED
from logicbench.results.grading import answer_hash
from logicbench.scoring.kind import Explanation, Kind
from logicbench.scoring.outcomes import Outcome
from logicbench.scoring.scores import MISSING, SKIPPED, Score

RESULTS_VERSION = 2
RESULTS, SUMMARY = "results.jsonl", "summary.json"

_LONGEST_PROMPT = 200_000  # characters, of one that is kept beside a failure

Result = dict[str, Any]
AnyPath = str | os.PathLike[str]


def result_line(row: Row, reply: object, score: Score, outcome: Outcome, sample: int = 0) -> Result:
    """`sample` numbers the replies to one row, from 0."""
    kind = kind_named(outcome.kind)
    needs_explaining = not score.solved and score.status != SKIPPED
    return {
        "format_version": RESULTS_VERSION,
        "id": str(row["id"]),
        "sample": sample,
        **outcome.groups,
        "status": score.status,
        "expected": kind.expected(row),
        **vars(score),
        "parse_error": score.reason if score.answer is None else None,
        "reply": reply if isinstance(reply, str | None) else json.dumps(reply, default=str),
        "details": _details(kind, row, score) if needs_explaining else None,
        "outcome": asdict(outcome),
    }


def _details(kind: Kind, row: Row, score: Score) -> Explanation:
    details = kind.explain(row, score)
    with contextlib.suppress(InputError):  # a row can be scored without its English
        if (
            score.status not in (FAILED, MISSING)
            and len(text := kind.prompt(row)) <= _LONGEST_PROMPT
        ):
            details["prompt"] = text
    return details


def write_summary(folder: Path, name: str, summary: dict[str, Any]) -> None:
    stored = {"format_version": RESULTS_VERSION, "name": name, **summary}
    write_whole(folder / SUMMARY, [json.dumps(stored, indent=2), "\n"])


@dataclass(frozen=True)
class Results:
    folder: Path
    summary: dict[str, Any]

    @classmethod
    def open(cls, path: AnyPath) -> "Results":
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"expected a run's result or the path of a folder; got {shown(path)}")
        folder = Path(path).expanduser()
        if not (folder / SUMMARY).is_file() or not (folder / RESULTS).is_file():
            raise InputError(
                f"{folder} is not a folder with {RESULTS} and {SUMMARY}; "
                "make one with `logicbench score --out DIR`, or let `logicbench run` finish"
            )
        summary = read_versioned(folder / SUMMARY, RESULTS_VERSION)
        if not {"name", "n", "signature"} <= summary.keys():
            raise InputError(f"{folder / SUMMARY} is not a summary that logicbench wrote")
        return cls(folder, summary)

    def outcomes(self) -> list[Outcome]:
        if not (outcomes := [outcome for _, outcome in self.lines()]):
            raise InputError(f"{self.folder} holds no results")
        return outcomes

    def lines(self) -> Iterator[tuple[Result, Outcome]]:
        """Each line in today's format, whichever release stored it."""
        found, expected = 0, self.summary.get("n_samples", self.summary["n"])
        for where, line in read_records(self.folder / RESULTS):
            check_version(where, line, RESULTS_VERSION)
            try:
                if line["format_version"] == 1:
                    line = from_version_1(line)
                outcome = Outcome(**line["outcome"])
            except (KeyError, TypeError, ValueError):
                raise InputError(f"{where}: this is not a result that logicbench wrote") from None
            with naming(where):
                kind = kind_named(outcome.kind)
            # A kind may have gained a group since.
            outcome = replace(
                outcome, groups=dict.fromkeys(kind.groups, "all") | dict(outcome.groups)
            )
            line.setdefault("slip_id", None)  # not every line of version 2 has it
            found += 1
            yield line, outcome
        if found != expected:
            raise InputError(
                f"{self.folder / RESULTS} has {found} results, but its summary counts {expected}; score again"
            )


_GROUPS_IN_VERSION_1 = {
    "logic_skeleton": ("family", "length"),
    "minimal_core": ("domain", "variant"),
}


def from_version_1(line: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had one outcome for two kinds of row, with exactly two groups and one sample."""
    old = line["outcome"]
    solved = old["correct"] and line["reason"] is None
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
    outcome = {
        "kind": old["benchmark"],
        "id": line["id"],
        "groups": dict(zip(_GROUPS_IN_VERSION_1[old["benchmark"]], old["groups"], strict=True)),
        "settings": old["settings"],
        "truth_hash": old["truth_hash"],
        "text_hash": old["text_hash"],
        "answer_hash": answer_hash(line["answer"]),
        "status": line["status"],
        "solved": solved,
        "values": {key: float(value) for key, value in values.items() if value is not None},
    }
    not_recorded = dict.fromkeys(("minimal", "missing_ids", "withdrawn_ids", "first_missed_step"))
    failure = None if solved else _failure_kind(line["status"], old)
    return {
        **line,
        **not_recorded,
        "sample": 0,
        "solved": solved,
        "failure_kind": failure,
        "outcome": outcome,
    }


def _failure_kind(status: str, old: dict[str, Any]) -> str:
    if not old["readable"]:
        return status
    if old["benchmark"] == "logic_skeleton":
        return "invalid proof" if old["correct"] else "wrong label"
    if old["fabricated"]:
        return "fabricated"
    if old["said_unsat"]:
        return "false unsatisfiable"
    return "not optimal" if old["optimality_gap"] else "breaks a rule"
