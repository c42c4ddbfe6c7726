"""From a row and a reply to a `Score`, and then to a `Sample`, for a row of any kind."""

import sys
import warnings
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from logicbench.configs import kind_of, open_config
from logicbench.core.columns import Row, as_row, optional, spelt
from logicbench.core.errors import InputError
from logicbench.core.parameters import TRAIN
from logicbench.core.status import Status
from logicbench.core.version import __version__
from logicbench.replies import NO_ANSWER, READER_VERSION
from logicbench.replies.endings import Ending
from logicbench.replies.pipeline import text_inside
from logicbench.replies.reply import FULL_CELL, REPETITION, TOOL_CALL, Reply
from logicbench.replies.responses import read_replies, unknown_shape
from logicbench.scoring.kind import Kind
from logicbench.scoring.rates import ACCURACY, FORMAT_COMPLIANCE, SOLVED, UNREADABLE_RATE
from logicbench.scoring.sample import RowInfo, Sample
from logicbench.scoring.scores import Score
from logicbench.scoring.signature import digest

_REASONS = {
    Status.TRUNCATED: "the reply was truncated",
    Status.REFUSED: "the model refused",
    Status.FAILED: "the request failed",
    Status.MISSING: "the reply is missing",
}
_TRUNCATED_BY = {
    REPETITION: "by the server, as it kept repeating itself",
    FULL_CELL: "by a spreadsheet, as it overfilled its cell",
}
_TOOL_CALL_REASON = "the reply is unreadable: it is a tool call, and no tool is run here"
_BREAKS_OFF_REASON = "the reply was truncated: it runs on after its answer, and breaks off"
_CALL_TOKENS = ("<tool_call>", "[TOOL_CALLS]", "<|python_tag|>")  # where no server parsed the call
_MIN_PROMPT_LENGTH = 100  # a shorter prompt is a placeholder, which a reply may hold by chance
_MAX_STORED_PROMPT = 200_000  # characters
_EXAMPLE_SEED = 1_000_003  # not the default, so that a run on `train` is not shown its answers


def prompt(row: Row) -> str:
    """The whole model input for a row of any config."""
    row = as_row(row)
    return kind_of(row).prompt(row)


def solution(row: Row) -> str:
    """A worked reply that scores full marks, for a row of any config."""
    row = as_row(row)
    return kind_of(row).solution(row)


def well_formed_solution(row: Row) -> str:
    """The solution, without its working where the prompt asks for the answer alone."""
    text = solution(row)
    return text if score(row, text).well_formed else text.rpartition("\n")[2]


def examples_for(row: Row, count: int) -> list[dict[str, Any]]:
    """Easy `train` rows for a few-shot prompt. All rows of a family or domain get the same ones."""
    config, parameters = kind_of(row).examples_like(row)
    chosen = {"split": TRAIN, "seed": _EXAMPLE_SEED, "count": count}
    return list(open_config(config, {**parameters, **chosen}).rows())


def score(row: Row, reply: object) -> Score:
    """Grade one reply: text, chat messages, a response's body, an answer as a dict, or None if it is missing."""
    row = as_row(row)
    replies = replies_in(row, reply)
    if len(replies) > 1:
        reason = f"it holds {len(replies)} samples; score each, or give them to a metric"
        return no_answer(row, Status.UNREADABLE, f"the reply is unreadable: {reason}")
    return grade(row, replies[0])


def samples_of(row: Row, given: object) -> list[Sample]:
    """Grades the one or more replies in `given`, for a metric or a harness."""
    info, replies = row_info(row), enumerate(replies_in(row, given))
    return [make_sample(row, info, number, reply, grade(row, reply)) for number, reply in replies]


def replies_in(row: Row, given: object) -> list[Reply]:
    """Only the row can tell whether a list is several replies or one answer, such as a knapsack's items."""
    replies = []
    for reply in read_replies(given):
        if isinstance(reply.text, list | tuple) and reply.text and reply.status is None:
            items = [inner for item in reply.text for inner in read_replies(item)]
            texts = [item.text for item in items]
            if not (_is_one_object(texts) or kind_of(row).is_one_answer(row, texts)):
                replies += items
                continue
        replies.append(reply)
    return replies


def _is_one_object(items: list[object]) -> bool:
    """As in [{"a": "red"}, {"b": "green"}]. Samples would share their keys."""
    keys = {key for item in items if isinstance(item, dict) and len(item) == 1 for key in item}
    return len(keys) == len(items) > 1


def grade(row: Row, reply: Reply, *, warns: bool = True) -> Score:
    """With `warns`, a reply of an unknown shape gives a warning."""
    kind = kind_of(row)
    if reply.status is None:
        verdict = kind.grade(row, _without_prompt(kind, row, reply.text))
        if verdict.answer is None and is_tool_call(reply):
            return replace(verdict, reason=_TOOL_CALL_REASON)
        # A ladder's prompt invites reasoning, so an answer in text that breaks off may be a draft.
        if kind.rung and reply.finish_reason is None and verdict.ending == Ending.MID_SENTENCE:
            return no_answer(row, Status.TRUNCATED, _BREAKS_OFF_REASON)
        if warns and has_unknown_shape(reply, verdict):
            warnings.warn(
                f"a reply counts as unreadable: {unknown_shape(reply.text)}", stacklevel=1
            )
        return verdict
    if reply.status == Status.TRUNCATED and kind.asks_answer_only:
        # In any other truncated reply, what looks like the answer may be a draft.
        verdict = kind.grade(row, reply.text)
        if verdict.well_formed:
            return verdict
    reason = _REASONS[reply.status]
    if reply.status == Status.TRUNCATED:
        reason += f" {_TRUNCATED_BY.get(str(reply.finish_reason), 'at the token limit')}"
    elif reply.error:
        reason += f": {reply.error}"
    return no_answer(row, reply.status, reason)


def no_answer(row: Row, status: Status, reason: str) -> Score:
    return replace(kind_of(row).grade(row, None), reason=reason, failure_kind=status.value)


def _without_prompt(kind: Kind, row: Row, text: object) -> object:
    """A local model's text often begins with its prompt, whose words are no answer."""
    if isinstance(text, str) and len(text) >= _MIN_PROMPT_LENGTH:
        with suppress(InputError):  # a row can be scored without its English
            if len(asked := kind.prompt(row)) >= _MIN_PROMPT_LENGTH:
                return text.replace(asked, "\n")
    return text


def is_tool_call(reply: Reply) -> bool:
    text = reply.text if isinstance(reply.text, str) else ""
    return reply.finish_reason == TOOL_CALL or any(token in text for token in _CALL_TOKENS)


def has_unknown_shape(reply: Reply, verdict: Score) -> bool:
    """Whether it is neither text, an answer nor a known wrapper. That is not the model's fault."""
    given = reply.text
    if verdict.status != Status.UNREADABLE or isinstance(given, str | int | float | None):
        return False
    if not isinstance(given, dict | list):
        return True
    return bool(given) and text_inside(given) is None and NO_ANSWER in str(verdict.reason)


def row_info(row: Row) -> RowInfo:
    kind = kind_of(row)
    settings = {
        "logicbench": __version__,
        "metric": kind.metric,
        "reader": READER_VERSION,
        "grader": kind.grader_version,
        **kind.settings(row),
    }
    id_, truth_hash = str(row.get("id")), digest(kind.truth(row), 16)
    question = id_ + truth_hash
    if kind.question_columns and all(column in row for column in kind.question_columns):
        question = "|".join(spelt(row[column]) for column in kind.question_columns)
    return RowInfo(
        kind=kind.name,
        id=id_,
        groups={name: sys.intern(_group(row, name)) for name in kind.groups},
        settings=_shared(tuple((name, spelt(value)) for name, value in settings.items())),
        question=question,
        truth_hash=truth_hash,
        text_hash=digest(kind.text(row), 16),
        proof_length=int(length) if (length := optional(row, "proof_length")) else None,
    )


@lru_cache(maxsize=256)
def _shared(items: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """Most rows have the same settings, so they share one dict."""
    return dict(items)


def _group(row: Row, name: str) -> str:
    if name not in row:
        return "all"
    value = optional(row, name)
    return "none" if value is None else spelt(value)


def make_sample(row: Row, info: RowInfo, number: int, reply: Reply, score: Score) -> Sample:
    kind = kind_of(row)
    found: dict[str, float | None] = {
        SOLVED.key: score.solved,
        ACCURACY.key: score.correct,
        UNREADABLE_RATE.key: score.answer is None,
        FORMAT_COMPLIANCE.key: score.well_formed,
        **kind.values(row, score),
    }
    values = {
        rate.key: rate.worst if score.status.is_unknown else float(value)
        for rate in kind.rates
        if (value := found.get(rate.key)) is not None
    }
    return Sample(info, number, reply, score, values)


def explained(row: Row, sample: Sample, *, with_prompt: bool) -> Sample:
    """Adds what a report shows of a failure. A prompt that its id can rebuild need not be kept."""
    kind = kind_of(row)
    details = None if sample.score.solved else kind.explain(row, sample.score)
    if details is not None and with_prompt and not sample.status.is_unknown:
        with suppress(InputError):  # a row can be scored without its English
            if len(text := kind.prompt(row)) <= _MAX_STORED_PROMPT:
                details["prompt"] = text
    return replace(sample, expected=kind.expected(row), details=details)
