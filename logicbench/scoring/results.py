"""A results folder: `results.jsonl` with one line for each row, and `summary.json`. Scoring and runs both write one."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from logicbench.core.errors import InputError
from logicbench.core.files import check_version, read_versioned, write_whole
from logicbench.core.records import read_records
from logicbench.core.rows import Row, optional
from logicbench.scoring.benchmarks import WORLDS
from logicbench.scoring.explanations import failure_details
from logicbench.scoring.outcomes import GROUPS, Outcome
from logicbench.scoring.scores import Score, gold_label

RESULTS_VERSION = 1
RESULTS, SUMMARY = "results.jsonl", "summary.json"

Result = dict[str, Any]


def result_line(
    row: Row, reply: object, score: Score, outcome: Outcome, cause: str | None = None
) -> Result:
    """`cause` is why there is no answer, if that is known: missing, failed, refused or truncated."""
    if outcome.benchmark == WORLDS:
        expected: object = gold_label(row)
    else:
        optimum = optional(row, "optimal_value")
        expected = (
            "unsatisfiable"
            if not outcome.feasible
            else "a solution" + f" worth {optimum or 0:.15g}" * (optimum is not None)
        )
    return {
        "format_version": RESULTS_VERSION,
        "id": str(row["id"]),
        **dict(zip(GROUPS[outcome.benchmark], outcome.groups, strict=True)),
        "status": "correct"
        if score.correct
        else "wrong"
        if outcome.readable
        else cause or "unreadable",
        "expected": expected,
        **asdict(score),
        "parse_error": None if outcome.readable else score.reason,
        "reply": reply if isinstance(reply, str | None) else json.dumps(reply, default=str),
        "details": score.reason and failure_details(row, score),
        "outcome": asdict(outcome),
    }


def write_summary(folder: Path, name: str, summary: dict[str, Any]) -> None:
    write_whole(
        folder / SUMMARY,
        [json.dumps({"format_version": RESULTS_VERSION, "name": name, **summary}, indent=2), "\n"],
    )


@dataclass(frozen=True)
class Results:
    folder: Path
    summary: dict[str, Any]

    @classmethod
    def open(cls, folder: Path) -> "Results":
        if not (folder / SUMMARY).is_file() or not (folder / RESULTS).is_file():
            raise InputError(
                f"{folder} is not a folder with {RESULTS} and {SUMMARY}; "
                "make one with `logicbench score --out DIR`, or let `logicbench run` finish"
            )
        summary = read_versioned(folder / SUMMARY, RESULTS_VERSION)
        if not {"name", "n", "signature"} <= summary.keys():
            raise InputError(f"{folder / SUMMARY} is not a summary that logicbench wrote")
        return cls(folder, summary)

    def lines(self) -> Iterator[tuple[Result, Outcome]]:
        n = 0
        for where, line in read_records(self.folder / RESULTS):
            check_version(where, line, RESULTS_VERSION)
            try:
                outcome = Outcome(**line["outcome"])
            except (KeyError, TypeError):
                raise InputError(f"{where}: this is not a result that logicbench wrote") from None
            n += 1
            yield line, outcome
        if n != self.summary["n"]:
            raise InputError(
                f"{self.folder / RESULTS} has {n} results, but its summary counts {self.summary['n']}; score again"
            )
