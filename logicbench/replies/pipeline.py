"""The steps that read a reply, whichever kind of answer was asked for."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from logicbench.replies import loose
from logicbench.replies.commitments import (
    HEDGED,
    NO_ANSWER,
    Commitment,
    Weight,
    in_order,
    settle,
    with_marks,
)
from logicbench.replies.endings import Ending, ending_of
from logicbench.replies.scanning import (
    Budget,
    Prose,
    Unreadable,
    any_of,
    before,
    plainly_typed,
    verbose,
)
from logicbench.replies.text import (
    ANSWER_CLOSES,
    ANSWER_OPENS,
    checked_text,
    ends_in_a_thought,
    unfenced,
    unquoted,
    visible,
)

MAX_LEAD_LENGTH = 80
"""How much of the text before some JSON or a list can say what it is."""

_MAX_RIVALS = 8
_MAX_QUESTIONS = 4

_QUESTION = verbose(
    r"""\n (?= [^\n] | (?<=\}\n) ) (?:  # so that a flood of line breaks is passed over quickly
          (?P<heading> [#* ]{0,8}+
            (?: (?:new[ ]|next[ ])? question (?:[ ]\d++)? [* ]{0,4}+ [:\n]  # ### Question 2
              | (?:problem[ ]\d++|task(?=\n)) [* ]{0,4}+ [:\n]  # but not "Problem: a and b clash"
              | (?:q\d*+|user|human) \**+ :
            ))
        | (?<=\}\n) \s{0,8}+  # or a bare question, straight after the JSON
          (?! [^\n]{0,400}? \b(?:but|wait|hmm|actually|i|we|me|[oer]\d++)\b )  # and no second thought
          (?= [^\n]{0,400}? \b(?:where|which|what|how[ ]many|(?:only|exactly)[ ]one[ ]of)\b )
          [^\n?]{0,400}+ \?
        )"""
)
_LOOKS_BACK = verbose(rf"""\b{any_of("wait, let me, let.s, re-?read, recall, check, verify")}\b""")
_SAYS_ANSWER = verbose(r"answer | \} | \A[^\n]*+\Z")  # and does not just restate the problem
_LATEX_BRACE = re.compile(r"\\(?:left\\|right\\)?(?=[{}])")  # \{ or \left\{


@dataclass(frozen=True)
class Reading:
    answer: Any = None
    proof: list[str] | None = None
    well_formed: bool = False
    fault: str | None = None  # why there is no answer
    ending: Ending = Ending.ANSWER


class AnswerForm(ABC):
    """One kind of answer, and how it looks in JSON and in prose."""

    json_starts = loose.OBJECTS

    @abstractmethod
    def in_json(self, found: loose.Found, lead: str, budget: Budget) -> Commitment | None:
        """The answer in some JSON, which follows the text `lead`."""

    @abstractmethod
    def in_prose(self, prose: Prose) -> Iterable[Commitment]: ...

    @abstractmethod
    def is_well_formed(self, value: loose.Object) -> bool:
        """Whether `value` is the object that the prompt asks for."""

    def is_excerpt(self, part: Any, whole: Any) -> bool:
        return False

    def is_remark(self, marked: str) -> bool:
        """Whether text at a mark is about something other than the answer."""
        return False

    def proof_in_prose(self, prose: Prose, since: int) -> list[str] | None:
        return None


def read(reply: object, form: AnswerForm, *, may_reason: bool = False) -> Reading:
    """`may_reason` says that the prompt lets the model reason, and then end with a JSON object."""
    budget = Budget()
    try:
        if reply is None:
            raise Unreadable("it is missing")
        if not isinstance(reply, str):
            reading = _read_value(loose.from_python(reply, budget), form, budget)
            return reading or read(_content(reply), form, may_reason=may_reason)
        text = checked_text(reply)
        if whole := loose.strict(unfenced(text)):
            return _read_value(whole, form, budget) or Reading(fault=NO_ANSWER)
        text = unquoted(text)
        reading = _read_text(visible(text, budget), form, budget, may_reason)
        if reading.ending == Ending.ANSWER and ends_in_a_thought(text):
            return replace(reading, ending=Ending.MID_SENTENCE)
        return reading
    except Unreadable as reason:
        return Reading(fault=str(reason))


def _read_text(text: str, form: AnswerForm, budget: Budget, may_reason: bool) -> Reading:
    if reading := _read_before_own_question(text, form):
        return reading
    if may_reason and (reading := _read_closing_object(text, form, budget)):
        return reading
    return _read_prose(text, form, budget)


def _read_value(value: object, form: AnswerForm, budget: Budget) -> Reading | None:
    """A reply that is one JSON value. None if it has no answer in it."""
    commitment = form.in_json(loose.Found(0, 0, value), "", budget)
    if commitment is None:
        return None
    if commitment.answer is None:
        raise Unreadable(HEDGED)
    well_formed = isinstance(value, loose.Object) and form.is_well_formed(value)
    return Reading(commitment.answer, commitment.proof, well_formed)


def _content(reply: object) -> str:
    if (text := text_inside(reply)) is None:
        raise Unreadable(NO_ANSWER)
    return text


def text_inside(reply: object) -> str | None:
    """The text of {"content": ...} or {"text": ...}, once it has proved to assign no such variable."""
    if not isinstance(reply, Mapping) or reply.get("role", "assistant") != "assistant":
        return None
    texts = (reply.get(key) for key in ("content", "text"))
    return next((text for text in texts if isinstance(text, str)), None)


def _read_before_own_question(text: str, form: AnswerForm) -> Reading | None:
    """The answer of a model that then ran on, into a question of its own making."""
    is_first_heading = True
    for question in islice(_QUESTION.finditer(f"\n{text}"), _MAX_QUESTIONS):
        earlier = text[: question.start()].rstrip()
        last_line = earlier[-MAX_LEAD_LENGTH:].rpartition("\n")[2]
        # "Wait, let me read it again" leads to the question that was asked.
        if last_line.endswith("}") or not _LOOKS_BACK.search(last_line):
            with suppress(Unreadable):
                if reading := _read_closing_object(earlier, form, Budget()):
                    return replace(reading, well_formed=False, ending=Ending.REMARKS)
                # After an earlier heading, an answer in prose may be to one step of many.
                if question["heading"] and is_first_heading and _SAYS_ANSWER.search(earlier):
                    return replace(_read_prose(earlier, form, Budget()), ending=Ending.REMARKS)
        is_first_heading = is_first_heading and not question["heading"]
    return None


def _read_closing_object(text: str, form: AnswerForm, budget: Budget) -> Reading | None:
    """The asked object, if it ends the reply. The working before it is not read, however long."""
    text = text.removesuffix(ANSWER_CLOSES).rstrip().removesuffix("```").rstrip()
    closing = loose.last_object(text, len(text))
    if closing is None or closing.end < len(text) or not form.is_well_formed(closing.value):
        return None
    commitment = form.in_json(closing, "", budget)
    if commitment is None or loose.is_nested(text, closing):
        return None
    # Only other objects of the asked form can stand beside it as second answers.
    rivals, earlier = [], closing
    for _ in range(_MAX_RIVALS):
        found = loose.last_object(text, earlier.start)
        if found is None or not form.is_well_formed(found.value):
            break
        rivals.append(form.in_json(found, "", budget))
        earlier = found
    if ANSWER_OPENS in before(text, closing.start, MAX_LEAD_LENGTH).rpartition("}")[2]:
        commitment = commitment._replace(weight=Weight.MARKED)
    if settle(text, in_order(filter(None, [*rivals, commitment]))).start != closing.start:
        raise Unreadable(HEDGED)
    return Reading(commitment.answer, commitment.proof, well_formed=True)


def _read_prose(text: str, form: AnswerForm, budget: Budget) -> Reading:
    text = _LATEX_BRACE.sub("", plainly_typed(text))
    commitments, json_spans = [], []
    for found in loose.structures(text, form.json_starts, budget):
        commitment = form.in_json(found, before(text, found.start, MAX_LEAD_LENGTH), budget)
        if commitment:
            commitments.append(commitment)
        # A list with no answer may be part of one, such as a row of a grid.
        if commitment or not isinstance(found.value, list):
            json_spans.append((found.start, found.end))
    prose = Prose(text, json_spans, budget)
    commitments = in_order([*commitments, *form.in_prose(prose)])
    commitments = _without_excerpts(with_marks(prose, commitments, form.is_remark), form)
    chosen = settle(prose.text, commitments)
    ending = ending_of(prose.text[chosen.end :])
    if chosen.proof is not None:
        return Reading(chosen.answer, chosen.proof, ending=ending)
    # A proof that was given for another answer is not this one's.
    others = (c.end for c in commitments if c.end <= chosen.start and c.answer != chosen.answer)
    proof = form.proof_in_prose(prose, max(others, default=0))
    return Reading(chosen.answer, proof, ending=ending)


def _without_excerpts(commitments: list[Commitment], form: AnswerForm) -> list[Commitment]:
    """Leaves out a part that stands next to the whole, as when a reply works up to it or checks it.

    A marked part stays, or a draft would complete it.
    """
    kept: list[Commitment] = []
    for commitment in commitments:
        unmarked = commitment.weight < Weight.MARKED
        if kept and unmarked and form.is_excerpt(commitment.answer, kept[-1].answer):
            continue
        while kept and form.is_excerpt(kept[-1].answer, commitment.answer):
            kept.pop()
        kept.append(commitment)
    return kept
