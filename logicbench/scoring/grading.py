"""The one way from a row and a model's output to a score, for a row of any kind."""

from dataclasses import replace

from logicbench.core.rows import Row, as_row
from logicbench.scoring.kinds import kind_of
from logicbench.scoring.responses import FAILED, REFUSED, TRUNCATED, Output, read_outputs
from logicbench.scoring.scores import UNREADABLE, Score

MISSING, SKIPPED = "missing", "skipped"
"""Beside a response's own causes: a file has no reply for the row, or a run never asked it."""

_REASONS = {
    TRUNCATED: "the token limit cut the reply off",
    REFUSED: "the model refused",
    FAILED: "the request failed",
    MISSING: "the reply is unreadable: it is missing",
    SKIPPED: "the row was never asked",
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
