"""The label and the proof in a reply to a question about a world."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from logicbench.scoring.replies import loose
from logicbench.scoring.replies.commitments import Commitment, Reading, settle
from logicbench.scoring.replies.text import (
    MASK,
    Budget,
    Unreadable,
    checked_text,
    masked,
    unfenced,
    unquoted,
    visible,
)
from logicbench.worlds.proofs import FALSE, LABELS, TRUE, UNKNOWN

_WORDS = {
    TRUE: r"true|yes|not\W{1,3}false",
    FALSE: r"false|not\W{1,3}true|untrue|no",
    UNKNOWN: r"unknown|undetermined|indeterminate|neither true nor false"
    r"|(?:(?:it |this |the answer )?(?:cannot|can not|can['\u2019]t) (?:be )?(?:determined?|known)"
    r"|(?:there is )?(?:not enough|insufficient) information)"
    r"(?: to \w+(?: this| that| it)?| from the [\w ]{1,40}+(?<!alone))?",
}
_ANY = "|".join(_WORDS.values())
_MARKUP = r"""(?:[\s*_`"'“”\u2018\u2019$(\[{>#-]|\\(?:text|textbf|mathrm|mathbf|boxed)\b|\\[(\[]){0,24}+"""
_CLOSERS = r"""[*_`"'“”\u2019$}\])]{0,8}+"""
# A word is a label only where its phrase ends: "No route joins them" holds none.
_ENDS = (
    rf"{_CLOSERS}[ \t]{{0,8}}+"
    r"(?=[^\w\s-]|\n|-\s|\Z|(?:because|since|as|given|with|and|or|but|by|proof)\b)"
)
_LABEL = re.compile(
    rf"{_MARKUP}(?:(?:the (?:answer|claim|statement) is|it is|it's|definitely|clearly|therefore|probably){_MARKUP})?"
    rf"(?:{'|'.join(f'(?P<{label}>{words})' for label, words in _WORDS.items())}){_ENDS}",
    re.I,
)
_HEDGE = re.compile(
    rf"\?|(?:[\s,/|(]|and\b){{0,8}}+{_MARKUP}(?!not\b)(?P<listed>{_ANY}){_ENDS}"
    rf"|[^\n]{{0,60}}?\b(?:or|maybe|possibly|perhaps|(?:could|might|may)(?: also| well)? be)\b"
    rf"{_MARKUP}(?P<offered>{_ANY}){_ENDS}"
    r"|, (?:i |wait|sorry|if |unless )",
    re.I,
)

_CUE = re.compile(
    r"(?=[afvlcsbt;<\\*][nieaoltbcuhf* ][^*])(?:<(?:final_)?answer>|\\boxed\b|(?P<bold>\*\*)(?=true|false|unknown)"
    r"|(?P<aside>;|\b(?:but|so|actually|therefore),?) it(?: is|['\u2019]s)\b|(?<![a-z/])(?P<final>final[ _])?"
    r"(?:(?:answer|verdict|label|conclusion|correction)[*_\"'”`]{0,3}+[ \t]{0,4}+"
    r"(?:[:=\n\u2013\u2014]|- |(?P<is>is\b:?))|(?P<claim>claim|statement) is\b))",
    re.I,
)
_POINTS_ELSEWHERE = re.compile(
    rf"(?:[\W_]|json){{0,40}}?(?:{MASK}|<answer>)|[^\n]{{0,40}}\b(?:above|below|follows|json)", re.I
)
_PLACEHOLDER = re.compile(r"\W{0,4}<[^<>]{1,40}>")
_ANSWER_KEY = re.compile(r"(?:final[ _]?)?answer|label|verdict", re.I)
_PROOF_KEY = re.compile(r"proof(?:[ _]?ids)?|citations?|evidence", re.I)
_ID = re.compile(r"\b[OE]\d+\b", re.I)
_PROOF_IN_PROSE = re.compile(
    r"""(?=[p<])(?:<proof>|\bproof[*_"'”]{0,3}+\s{0,4}+[:=]"""
    r"|(?<![a-z] )\bproof[*_ \t]{0,8}+\n)[*_\s]{0,8}+"  # a heading, not the end of a sentence
    r"""([^\n]*+(?:\n[ \t]*+(?:[-*•"\[]|\d+\.|[OE]\d)[^\n]*+)*+)""",
    re.I,
)


def read_label(reply: object) -> Reading:
    budget = Budget()
    try:
        if reply is None:
            raise Unreadable("it is missing")
        if isinstance(reply, str):
            text = checked_text(reply)
            if (whole := loose.strict(unfenced(text))) is None:
                return _read_prose(visible(unquoted(text), budget), budget)
        else:
            whole = loose.from_python(reply, budget)
        if not isinstance(whole, loose.Object):
            whole = loose.Object([("verdict", whole)])
        chosen = settle("", _in_object(loose.Found(0, 0, whole, True), budget))
        return Reading(chosen.answer, chosen.proof, _is_well_formed(whole))
    except Unreadable as reason:
        return Reading(fault=str(reason))


def _is_well_formed(whole: loose.Object) -> bool:
    entries = dict(whole.entries)
    return (
        len(whole.entries) == 2
        and isinstance(entries.get("answer"), str)
        and entries["answer"] in LABELS
        and isinstance(entries.get("proof"), list)
        and all(
            isinstance(id_, str) and id_.isupper() and _ID.fullmatch(id_)
            for id_ in entries["proof"]
        )
    )


def _read_prose(text: str, budget: Budget) -> Reading:
    found = list(loose.structures(text, loose.OBJECTS, budget))
    prose = masked(text, ((structure.start, structure.end) for structure in found))
    commitments = [
        commitment for structure in found for commitment in _in_object(structure, budget)
    ]
    commitments += [*_at_cues(prose, budget), *_at_the_edges(prose)]
    chosen = settle(prose, commitments)
    if chosen.proof is None:
        # A proof that was given for another label is not this one's.
        since = max(
            (c.end for c in commitments if c.answer != chosen.answer and c.end <= chosen.start),
            default=0,
        )
        for match in budget.find(_PROOF_IN_PROSE, prose[since:]):
            chosen = replace(chosen, proof=_ids(match[1], budget) or chosen.proof)
    return Reading(chosen.answer, chosen.proof)


def _in_object(found: loose.Found, budget: Budget) -> Iterator[Commitment]:
    """One commitment for the outermost level that has an answer. Answers that disagree there are none."""
    level = [found.value]
    while level:
        objects = [item for item in level if isinstance(item, loose.Object)]
        given = [
            (o, value)
            for o in objects
            for value in o.values_at(_ANSWER_KEY)
            if not isinstance(value, loose.Object)
        ]
        if given:
            words = [loose.scalar(value) or "" for _, value in given]
            if not all(_PLACEHOLDER.match(word) for word in words):
                labels = {_label_at(word, 0)[0] for word in words}
                proofs = [
                    value
                    for value in given[-1][0].values_at(_PROOF_KEY)
                    if value not in (None, loose.CUT)
                ]
                proof = (
                    [id_ for value in proofs for id_ in _cited(value, budget)] if proofs else None
                )
                yield Commitment(
                    found.start, found.end, labels.pop() if len(labels) == 1 else None, proof
                )
            return
        level = [value for item in objects for _, value in item.entries]
    if (
        not found.whole
        and isinstance(found.value, loose.Object)
        and found.value.values_at(_PROOF_KEY)
    ):
        yield Commitment(found.start, found.end, None)


def _label_at(text: str, position: int) -> tuple[str | None, int | None]:
    """The label that starts at `position`, or None if it is hedged; and its end, or None if no label is there."""
    if not (match := _LABEL.match(text, position)):
        return None, None
    if hedge := _HEDGE.match(text, match.end()):
        other = hedge["listed"] or hedge["offered"] or ""
        if not re.fullmatch(_WORDS[str(match.lastgroup)], other, re.I):
            return None, hedge.end()
    return match.lastgroup, match.end()


def _at_cues(prose: str, budget: Budget) -> Iterator[Commitment]:
    for cue in budget.find(_CUE, prose):
        label, end = _label_at(prose, cue.end())
        final = bool(cue["final"]) or cue[0].lower().startswith("correction")
        if end is not None:
            passing = not final and bool(cue["is"] or cue["claim"] or cue["bold"] or cue["aside"])
            yield Commitment(
                cue.end("aside") if cue["aside"] else cue.start(),
                end,
                label,
                in_passing=passing,
                final=final,
            )
        elif (
            cue["final"]
            and not _POINTS_ELSEWHERE.match(prose, cue.end())
            and not _PLACEHOLDER.match(prose, cue.end())
        ):
            yield Commitment(cue.start(), cue.end(), None, final=True)


def _at_the_edges(prose: str) -> Iterator[Commitment]:
    """A label that opens the reply, and labels that stand alone on its last lines."""
    label, end = _label_at(prose, 0)
    if end is not None:
        yield Commitment(0, end, label, in_passing=True)
    end = len(prose.rstrip("`\n "))
    for _ in range(6):
        start = prose.rfind("\n", 0, end) + 1
        line = prose[start:end]
        label, stop = _label_at(line, 0)
        if start == 0 or (line.strip() and (stop is None or line[stop:].strip(" .!\\)]$"))):
            if start == 0 and stop is not None and not line[stop:].strip(" .!"):
                yield Commitment(0, end, label)
            return
        if stop is not None:
            yield Commitment(start, end, label)
        end = start - 1


def _cited(value: Any, budget: Budget, depth: int = 0) -> list[str]:
    """The ids in a proof. A list entry with no id stays as it is, and fails as an id that does not exist."""
    if isinstance(value, loose.Object):
        return _ids(" ".join(f"{key} {loose.scalar(item)}" for key, item in value.entries), budget)
    if isinstance(value, list) and depth < 4:
        return [
            id_
            for item in value
            for id_ in _cited(item, budget, depth + 1) or [loose.scalar(item) or ""]
        ]
    return _ids(loose.scalar(value) or "", budget)


def _ids(text: str, budget: Budget) -> list[str]:
    return [match[0].upper() for match in budget.find(_ID, text)]
