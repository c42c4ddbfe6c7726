"""The ids of the rules that a reply says cannot all hold."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from logicbench.replies import loose
from logicbench.replies.commitments import Commitment, Weight
from logicbench.replies.pipeline import AnswerForm, Reading, read
from logicbench.replies.scanning import (
    APOSTROPHE,
    CLOSERS,
    DASH,
    LATEX,
    MARKUP,
    PLACEHOLDER,
    Budget,
    Prose,
    before,
    scanner,
    verbose,
)
from logicbench.replies.text import ANSWER_OPENS

_KEY = verbose(
    r"""  (?:(?:minimal|unsat|final)[ _]?)? (?:conflicts?|core) (?:[ _]?(?:set|ids|rules))?
        | conflicting[ _]?(?:rules|constraints) | (?:final[ _]?)?answer"""
)
_VAGUE_KEY = verbose(r"rules | ids | rule[ _]?ids")

_ID = r"R\d{1,9}+\b"
_THROUGH = rf"[ ]? (?:{DASH}|to|through) [ ]?"
_ID_OR_RANGE = verbose(rf"\b (?P<first>{_ID}) (?: {_THROUGH} (?P<last>{_ID}) )?")  # R3; R3-R7
_ID_AS_ASKED = re.compile(r"R\d+")
_NUMBER = re.compile(r"[0-9]{1,9}")
_GLOSSED = verbose(  # "R3: a differs", "R3 (a differs)", "R3 - a differs" or "[R3] a differs"
    rf"\W{{0,4}}+ (?P<id>{_ID}) (?: [*\]]*+ (?::|[ ]\(|[ ]{DASH}[ ](?!{_ID})) | \][ ]\w )"
)
_IS_VAGUE = verbose(r"\b(?:or|maybe|etc)\b | \.\.\. | … | \?")

_CUE = scanner(rf"{ANSWER_OPENS} | \\boxed\b | answer | conflict | core")
_INTRODUCES = verbose(  # after the cue: "conflicting rules:" or "core consists of"
    r"""(?:ing)? (?:[ ](?:set|rules|constraints|ids))? [*_"'`]{0,3}+ [ ]?
        (?: [:=\n] | (?P<is>is|are|consists[ ]of)\b :? )"""
)
_DENIES = verbose(rf"(?:\bno|\bnot|n{APOSTROPHE}t) [ ] (?:an?[ ]|in[ ])? \Z")  # not in conflict:
_MAX_DENIAL_LENGTH = 10
_BETWEEN = (  # what parts two ids in a row: commas, quotes, markup or "and"
    rf"(?: [ ,;*_`\"'\[\]] | ,\n | \n(?=[ ]*+[\"']) | and\b | {LATEX} | [{{}}] | \\[ ,] ){{1,40}}+"
)
_IN_A_ROW = verbose(  # rules R1, R2 and R5-R7
    rf"""(?:\s*+```\w*+)? {MARKUP} (?:the[ ])? (?:(?:rules|set)[ ])? {MARKUP}
         (?P<ids> {_ID} (?: (?:{_THROUGH}|{_BETWEEN}) {_ID} )*+ )
         (?P<closers> {CLOSERS} (?:\s{{1,8}}+\])? )"""
)
_ROW_ENDS = verbose(r"[ ]{0,4}+ (?: \.(?!\.) | \n | \Z | \( | ,?[ ]?(?:because|since|which)\b )")
_LEAVES_IT_OPEN = verbose(r"[ ,]*+ (?: \Z | \.\.\. | … | etc\b | or\b | \? | and[ ]*+\Z )")
_BULLET = verbose(  # "- **R3**: a differs from b"
    rf"\s{{0,8}}+ (?:[-*•]|\d{{1,4}}[.)]|(?<=\n)) [ *`\[]{{0,6}}+ (?P<id>{_ID}) [^\n]*+\n?"
)
_BEFORE_BULLETS = verbose(r"[*_ ]{0,8}+ \n?")


def read_conflict(reply: object) -> Reading:
    """The answer is a list of distinct ids, such as "R3", in the order of their numbers."""
    return read(reply, _ConflictForm(), may_reason=True)


class _ConflictForm(AnswerForm):
    def is_well_formed(self, value: loose.Object) -> bool:
        if value.keys() != ["conflict"]:
            return False
        [ids] = value.values()
        return isinstance(ids, list) and all(
            isinstance(id_, str) and _ID_AS_ASKED.fullmatch(id_) for id_ in ids
        )

    def in_json(self, found: loose.Found, lead: str, budget: Budget) -> Commitment | None:
        if isinstance(found.value, loose.Object):
            keyed = loose.outermost(found.value, _KEY) or loose.outermost(found.value, _VAGUE_KEY)
            given = [value for _, value in keyed]
            # In {"answer": "unsatisfiable", "conflict": [...]}, only the list is an answer.
            given = [value for value in given if isinstance(value, list)] or given
        else:
            given = [found.value]
        if all(map(_is_placeholder, given)):
            return None
        first, *others = (_in_value(value, budget) for value in given)
        agreed = all(other == first for other in others)
        return Commitment(found.start, found.end, first if agreed else None)

    def in_prose(self, prose: Prose) -> Iterator[Commitment]:
        text, read_to = prose.text, 0
        for cue in prose.words(_CUE):
            end, weight = cue.end(), Weight.SET_OUT
            if cue[0].isalpha():
                link = _INTRODUCES.match(text, end)
                if link is None or _DENIES.search(before(text, cue.start(), _MAX_DENIAL_LENGTH)):
                    continue
                end = link.end()
                if link["is"] and not link[0].endswith(":"):
                    weight = Weight.IN_PASSING
            if end >= read_to and (listed := _listed_at(text, end, prose.budget)):
                read_to = listed.end
                yield Commitment(cue.start(), listed.end, listed.answer, weight=weight)
        # A reply may be nothing but its list.
        whole = _listed_at(text, 0, prose.budget)
        if whole and not text[whole.end :].strip(" .\n`") and not _GLOSSED.match(text):
            yield whole


def _is_placeholder(value: Any) -> bool:
    entries = value if isinstance(value, list) else [value]
    return bool(entries) and all(
        PLACEHOLDER.fullmatch(word) and not _ID_OR_RANGE.search(word)
        for word in (loose.scalar(entry) or "" for entry in entries)
    )


def _in_value(value: Any, budget: Budget) -> list[str] | None:
    """The conflict in a JSON value, or None if it is cut off or offers several."""
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], list):
        [value] = value
    if not isinstance(value, list):
        text = loose.scalar(value) or ""
        return None if _IS_VAGUE.search(text) else _in_order(_ids(text, budget)) or None
    cited = []
    for entry in value:
        if isinstance(entry, loose.Object) and entry.entries:  # {"id": "R3", "why": ...}
            entry = dict(entry.entries).get("id", entry.values()[0])
        word = loose.scalar(entry)
        if word is None:
            return None
        if glossed := _GLOSSED.match(word):  # "R3: a differs from b"
            word = glossed["id"]
        if _IS_VAGUE.search(word):
            return None
        if _NUMBER.fullmatch(word):
            word = f"R{word}"
        # An entry with no id stays as it is, and fails as an id that does not exist.
        cited += _ids(word, budget) or [word]
    return _in_order(cited)


def _listed_at(text: str, position: int, budget: Budget) -> Commitment | None:
    """The ids that follow `position`, one to a line or all in a row."""
    lead = _BEFORE_BULLETS.match(text, position)
    end = lead.end() if lead else position
    bullets = []
    while bullet := _BULLET.match(text, end):
        budget.spend()
        bullets.append(bullet)
        end = bullet.end()
    row = _IN_A_ROW.match(text, position)
    if len(bullets) > 1 and not (row and row.end() > bullets[-1].start("id")):
        cited = [id_ for bullet in bullets for id_ in _on_bullet(text, bullet, budget)]
        return Commitment(position, end, _in_order(cited))
    if row is None:
        return None
    unclosed = row[0].count("[") > row[0].count("]")
    cut_or_hedged = row.end() < len(text) and _LEAVES_IT_OPEN.match(text, row.end())
    if unclosed or cut_or_hedged:
        return Commitment(position, row.end(), None)
    if _ROW_ENDS.match(text, row.end()):
        return Commitment(position, row.end(), _in_order(_ids(row["ids"], budget)))
    return None  # Conflict: R7 is broken by this choice


def _on_bullet(text: str, bullet: re.Match[str], budget: Budget) -> list[str]:
    """The ids that open a line. Any in the explanation after them are not cited."""
    row = _IN_A_ROW.match(text, bullet.start("id"), bullet.end())
    return _ids(row["ids"] if row else bullet["id"], budget)


def _ids(text: str, budget: Budget) -> list[str]:
    cited = []
    for match in _ID_OR_RANGE.finditer(text):
        first = int(match["first"][1:])
        last = int(match["last"][1:]) if match["last"] else first
        numbers = range(min(first, last), max(first, last) + 1)
        budget.spend(len(numbers))
        cited += [f"R{number}" for number in numbers]
    return cited


def _in_order(ids: Iterable[str]) -> list[str]:
    return sorted(set(ids), key=lambda id_: (len(id_), id_))
