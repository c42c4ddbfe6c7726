"""The one way from a row and a model's output to a score, for a row of any kind."""

import hashlib
import json
import sys
import warnings
from contextlib import suppress
from dataclasses import replace

from logicbench.configs import kind_of
from logicbench.core.columns import Row, as_row, optional, spelt
from logicbench.core.errors import InputError
from logicbench.core.version import __version__
from logicbench.replies import NO_ANSWER, READER_VERSION
from logicbench.replies.messages import (
    FAILED,
    FULL_CELL,
    REFUSED,
    REPETITION,
    TOOL_CALL,
    TRUNCATED,
    Output,
)
from logicbench.replies.responses import read_outputs, unknown_shape
from logicbench.scoring.kind import Kind
from logicbench.scoring.outcomes import Outcome
from logicbench.scoring.rates import ACCURACY, FORMAT_COMPLIANCE, SOLVED, UNREADABLE_RATE
from logicbench.scoring.scores import MISSING, SKIPPED, UNREADABLE, Score

_REASONS = {
    TRUNCATED: "the reply was truncated",
    REFUSED: "the model refused",
    FAILED: "the request failed",
    MISSING: "the reply is missing",
    SKIPPED: "the row was skipped",
}
_TRUNCATED_BY = {
    REPETITION: "by the server, as it kept repeating itself",
    FULL_CELL: "by a spreadsheet, as it overfilled its cell",
}
_TOOL_CALL_REASON = "the reply is unreadable: it is a tool call, and no tool is run here"
_CALL_TOKENS = ("<tool_call>", "[TOOL_CALLS]", "<|python_tag|>")  # where no server parsed the call
_SHORTEST_PROMPT = 100  # characters; less is a placeholder, which a reply may hold by chance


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
            replies = [item.reply for item in items]
            if not (_is_one_object(replies) or kind_of(row).is_one_answer(row, replies)):
                samples += items
                continue
        samples.append(output)
    return samples


def _is_one_object(items: list[object]) -> bool:
    """As in [{"a": "red"}, {"b": "green"}]. Samples would share their keys."""
    keys = {key for item in items if isinstance(item, dict) and len(item) == 1 for key in item}
    return len(keys) == len(items) > 1


def grade(row: Row, output: Output, *, warns: bool = True) -> Score:
    """With `warns`, a reply of an unknown shape gives a warning."""
    kind = kind_of(row)
    if output.cause is None:
        verdict = kind.grade(row, _without_prompt(kind, row, output.reply))
        if verdict.answer is None and _is_tool_call(output):
            return replace(verdict, reason=_TOOL_CALL_REASON)
        if warns and has_unknown_shape(output, verdict):
            warnings.warn(
                f"a reply counts as unreadable: {unknown_shape(output.reply)}", stacklevel=1
            )
        return verdict
    if output.cause == TRUNCATED and kind.accepts_whole_cut_off:
        # In any other truncated reply, what looks like the answer may be a draft.
        verdict = kind.grade(row, output.reply)
        if verdict.well_formed:
            return verdict
    reason = _REASONS[output.cause]
    if output.cause == TRUNCATED:
        reason += f" {_TRUNCATED_BY.get(str(output.detail), 'at the token limit')}"
    elif output.detail:
        reason += f": {output.detail}"
    return _no_answer(row, output.cause, reason)


def _without_prompt(kind: Kind, row: Row, reply: object) -> object:
    """A local model's text often begins with its prompt, whose words are no answer."""
    if isinstance(reply, str) and len(reply) >= _SHORTEST_PROMPT:
        with suppress(InputError):  # a row can be scored without its English
            if len(asked := kind.prompt(row)) >= _SHORTEST_PROMPT:
                return reply.replace(asked, "\n")
    return reply


def _is_tool_call(output: Output) -> bool:
    is_text = isinstance(output.reply, str)
    return output.detail == TOOL_CALL or (is_text and any(t in output.reply for t in _CALL_TOKENS))


def has_unknown_shape(output: Output, verdict: Score) -> bool:
    """Whether it is neither text, an answer nor a known wrapper. That is not the model's fault."""
    reply = output.reply
    if verdict.status != UNREADABLE or isinstance(reply, str | int | float | None):
        return False
    if not isinstance(reply, dict | list):
        return True
    # The reader opens a message with no role once it proves to be no assignment.
    holds_text = (
        isinstance(reply, dict) and "role" not in reply and isinstance(reply.get("content"), str)
    )
    return bool(reply) and not holds_text and NO_ANSWER in str(verdict.reason)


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
        puzzle=puzzle_in(kind, row),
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


def puzzle_in(kind: Kind, row: Row) -> str | None:
    """The same for rows that ask one question in several ways."""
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
