"""The rows of `logic-skeleton`: a claim about a world, with a label and a proof."""

import json
from collections.abc import Mapping

from logicbench.core.checks import one_of
from logicbench.core.rows import Row, describe, need_columns, optional
from logicbench.scoring.explanations import MOST_LINES, sentences
from logicbench.scoring.kinds.base import Explanation, Kind, Terms
from logicbench.scoring.rates import ACCURACY, FORMAT_COMPLIANCE, UNREADABLE_RATE, Rate
from logicbench.scoring.replies import read_label
from logicbench.scoring.scores import Score
from logicbench.worlds.grading import proof_fault
from logicbench.worlds.proofs import LABELS, UNKNOWN
from logicbench.worlds.reading import read_record

PROOF_ACCURACY = Rate(
    "proof_accuracy",
    "proof accuracy",
    "The label is right, and the cited statements prove it. Over the rows whose label is not unknown.",
)


class WorldKind(Kind):
    name = "logic_skeleton"
    graded_columns = ("answer", "statements", "query", "generator_version", "entity_count")
    groups = ("family", "length")
    rates = (ACCURACY, PROOF_ACCURACY, UNREADABLE_RATE, FORMAT_COMPLIANCE)
    compared = (ACCURACY, PROOF_ACCURACY)
    setting_columns = (
        "generator_version",
        "seed",
        "length",
        "entity_count",
        "simulation_steps",
        "unknown_fraction",
        "renderer",
    )
    accepts_whole_cut_off = True
    renderers = ("model", "template")
    sizes = {"events_per_world": "n_events"}

    @property
    def title(self) -> str:
        return "worlds"

    def holds_unmarked(self, row: Row) -> bool:
        return any(optional(row, name) is not None for name in ("statements", "query", "family"))

    def grade(self, row: Row, reply: object) -> Score:
        need_columns(row, ("answer", "statements", "query"))
        label, record, reading = gold_label(row), read_record(row), read_label(reply)
        reason = failure = None
        if reading.answer is None:
            reason = f"the reply is unreadable: {reading.fault}"
        elif reading.answer != label:
            reason, failure = f"the label is {label}, not {reading.answer}", "wrong label"
        elif label != UNKNOWN and (reason := proof_fault(record, label, reading.proof or [])):
            failure = "invalid proof"
        return Score(
            reading.answer,
            reading.well_formed,
            correct=reading.answer == label,
            reason=reason,
            proof=reading.proof,
            proof_valid=None if label == UNKNOWN else reason is None,
            failure_kind=failure,
        )

    def target(self, row: Row) -> str:
        return gold_label(row)

    def values(self, row: Row, score: Score) -> Mapping[str, float | None]:
        return {PROOF_ACCURACY.key: score.proof_valid}

    def truth(self, row: Row) -> str:
        columns = (row["query"], row["statements"])
        texts = (column if isinstance(column, str) else json.dumps(column) for column in columns)
        return "".join([str(row["answer"]).lower(), *texts])

    def explain(self, row: Row, score: Score) -> Explanation:
        cited = list(dict.fromkeys(score.proof or []))
        return {
            "question": row.get("question"),
            "gold": sentences(row, list(row.get("proof", []))),
            "cited": sentences(row, cited[:MOST_LINES]),
            "more": max(0, len(cited) - MOST_LINES),
        }

    def describe(self, row: Row) -> list[str]:
        shown = ("id", "family", "length", "n_observations", "n_events", "question", "answer")
        need_columns(row, (*shown, "proof", "prompt"))
        size = f"{row['n_observations']} observations and {row['n_events']} events"
        proof = [f"  [{id_}] {text}" for id_, text in sentences(row, row["proof"])]
        return [
            f"{row['id']}: {row['family']}, length {row['length']}, {size}",
            f"Question: {row['question']}\nAnswer: {row['answer']}",
            "\n".join(["Proof:", *proof])
            if proof
            else "The statements in force prove neither yes nor no.",
        ]

    def solution(self, row: Row) -> str:
        need_columns(row, ("answer", "proof"))
        return json.dumps({"answer": gold_label(row), "proof": list(row["proof"])})

    def reward(self, row: Row, score: Score, terms: Terms) -> float:
        if not score.correct:
            return 0.0
        if score.answer == UNKNOWN:
            return terms.unknown
        return 1.0 if score.solved else terms.label_only


def gold_label(row: Row) -> str:
    # Spreadsheets and pandas turn a column of true and false into booleans.
    return one_of(f"answer in {describe(row)}:", str(row["answer"]).lower(), LABELS)
