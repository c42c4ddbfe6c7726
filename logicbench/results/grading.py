"""The one way from a row and a model's output to a score, for a row of any kind."""

import hashlib
import json
import sys
from dataclasses import replace

from logicbench.configs import kind_of
from logicbench.core.columns import Row, as_row, optional, spelt
from logicbench.core.version import __version__
from logicbench.replies import READER_VERSION
from logicbench.replies.responses import FAILED, REFUSED, TRUNCATED, Output, read_outputs
from logicbench.scoring.kind import Kind
from logicbench.scoring.outcomes import Outcome
from logicbench.scoring.rates import ACCURACY, FORMAT_COMPLIANCE, SOLVED, UNREADABLE_RATE
from logicbench.scoring.scores import MISSING, SKIPPED, UNREADABLE, Score

_REASONS = {
    TRUNCATED: "the reply was truncated at the token limit",
    REFUSED: "the model refused",
    FAILED: "the request failed",
    MISSING: "the reply is missing",
    SKIPPED: "the row was skipped",
}


def prompt(row: Row) -> str:
    """The whole model input for a row of any config."""
    row = as_row(row)
    return kind_of(row).prompt(row)


def solution(row: Row) -> str:
    """A worked reply that scores full marks, for a row of any config."""
    row = as_row(row)
    return kind_of(row).solution(row)


def score(row: Row, reply: object) -> Score:
    """Grade one reply: text, chat messages, a response's body, an answer as a dict, or None if it is missing."""
    row = as_row(row)
    samples = samples_in(row, reply)
    if len(samples) > 1:
        reason = f"it holds {len(samples)} samples; score each, or give them to a metric"
        return _no_answer(row, UNREADABLE, f"the reply is unreadable: {reason}")
    return grade(row, samples[0])


def samples_in(row: Row, given: object) -> list[Output]:
    """The one or more replies in `given`."""
    samples = []
    for output in read_outputs(given):
        if isinstance(output.reply, list | tuple) and output.reply and output.cause is None:
            items = [inner for item in output.reply for inner in read_outputs(item)]
            if not kind_of(row).is_one_answer(row, [item.reply for item in items]):
                samples += items
                continue
        samples.append(output)
    return samples


def grade(row: Row, output: Output) -> Score:
    kind = kind_of(row)
    if output.cause is None:
        return kind.grade(row, output.reply)
    if output.cause == TRUNCATED and kind.accepts_whole_cut_off:
        # In any other cut-off reply, what looks like the answer may be a draft.
        verdict = kind.grade(row, output.reply)
        if verdict.well_formed:
            return verdict
    reason = _REASONS[output.cause]
    if output.detail and output.cause != TRUNCATED:
        reason += f": {output.detail}"
    return _no_answer(row, output.cause, reason)


def _no_answer(row: Row, cause: str, reason: str) -> Score:
    return replace(kind_of(row).grade(row, None), reason=reason, failure_kind=cause)


def outcome(row: Row, score: Score) -> Outcome:
    kind = kind_of(row)
    return Outcome(
        kind=kind.name,
        id=str(row.get("id")),
        groups={name: sys.intern(_group(row, name)) for name in kind.groups},
        settings=sys.intern(_settings(kind, row)),
        truth_hash=_hash(kind.truth(row)),
        text_hash=_hash(kind.text(row)),
        answer_hash=answer_hash(score.answer),
        status=score.status,
        solved=score.solved,
        values=_values(kind, row, score),
        puzzle=_puzzle(kind, row),
    )


def answer_hash(answer: object) -> str | None:
    if answer is None:
        return None
    if isinstance(answer, list):  # a set of ids
        answer = sorted(set(answer))
    return _hash(json.dumps(answer, sort_keys=True))


def _values(kind: Kind, row: Row, score: Score) -> dict[str, float]:
    values: dict[str, float | None] = {
        SOLVED.key: score.solved,
        ACCURACY.key: score.correct,
        UNREADABLE_RATE.key: score.answer is None,
        FORMAT_COMPLIANCE.key: score.well_formed,
        **kind.values(row, score),
    }
    found = ((rate.key, values.get(rate.key)) for rate in kind.rates)
    return {key: float(value) for key, value in found if value is not None}


def _puzzle(kind: Kind, row: Row) -> str | None:
    if not kind.puzzle_columns or not all(column in row for column in kind.puzzle_columns):
        return None
    return "|".join(spelt(row[column]) for column in kind.puzzle_columns)


def _group(row: Row, name: str) -> str:
    if name not in row:
        return "all"
    value = optional(row, name)
    return "none" if value is None else spelt(value)


def _settings(kind: Kind, row: Row) -> str:
    ours = {"logicbench": __version__, "metric": kind.metric, "reader": READER_VERSION}
    return "|".join(
        f"{name}:{spelt(value)}" for name, value in {**ours, **kind.settings(row)}.items()
    )


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
