"""Of all the places where a reply gives an answer, the one that it stands by."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from logicbench.scoring.replies.text import MASK, Unreadable

_ALTERNATIVE = r"(?:or|alternatively|otherwise|equally)"
_FILLER = r"(?:</?answer>|[\W_]|json\b|and\b|option \w\b)*+"
_SIDE_BY_SIDE = re.compile(rf"{_FILLER}(?:\Z|{_ALTERNATIVE}\b(?! rather))", re.I)
_OFFERS_ANOTHER = re.compile(
    rf"{_FILLER}(?:or\b(?! rather| in other| equivalently)|alternatively,? (?:it|the answer))", re.I
)
_LEADS_TO_ANOTHER = re.compile(
    rf"\b{_ALTERNATIVE}(?: else| maybe| perhaps| possibly)?{_FILLER}\Z", re.I
)
_ADDS_ANOTHER = re.compile(
    r"\b(?:also|both|equally|another (?:\w+ )?(?:one|answer|solution|option))\b", re.I
)
_SUPPOSES = re.compile(
    r"\b(?:if|unless|whether|would|might|could|suppos\w+|assum\w+|imagine|maybe|perhaps|unsure|tempting"
    r"|for (?:example|instance)|had|in case|seems?)\b"
    r"|(?:\bnot|n['\u2019]t|\bmay) (?:sure|think|say|mean|believe|conclude|claim|show|prove|true that|the case)\b",
    re.I,
)
_CORRECTS = re.compile(
    r"\b(?:wait|actually|correct(?:ion|ed)|revis\w+|mistake|oops|wrong|sorry|final|on reflection|second thought"
    r"|instead|missed|fails?|violat\w+|breaks?|however|therefore|thus|hence|so)\b",
    re.I,
)
_THAT = r"(?:that|this)(?: answer| draft| attempt| one)?"
_RETRACTS = re.compile(
    rf"(?=[tisnod])\b(?:{_THAT}(?:(?:'s|\u2019s| is| was) (?:wrong|incorrect|not right|invalid)"
    r"| (?:breaks|violates|fails)\b(?! no))|i (?:withdraw|retract|was wrong|made a mistake)"
    r"|scratch that|no,? wait|oops|(?:ignore|disregard) (?:that|the above|my))\b",
    re.I,
)
_SENTENCE_START = re.compile(rf"[.!?]\s|[\n{MASK}]")


@dataclass(frozen=True)
class Reading:
    answer: Any = None
    proof: list[str] | None = None
    well_formed: bool = False
    fault: str | None = None  # why there is no answer


@dataclass(frozen=True)
class Commitment:
    start: int
    end: int
    answer: Any  # None if what stands here is no single answer
    proof: list[str] | None = None
    in_passing: bool = False  # said within a sentence, not set out as the answer
    final: bool = False  # introduced as the final answer


def settle(prose: str, commitments: Iterable[Commitment]) -> Commitment:
    """The last commitment, unless it is hedged or taken back."""
    held: Commitment | None = None
    hedged = False
    for later in sorted(
        commitments, key=lambda commitment: (commitment.start, commitment.in_passing)
    ):
        if held and later.start < held.end:
            continue
        lead = _SENTENCE_START.split(
            prose[max(held.end if held else 0, later.start - 200) : later.start]
        )[-1]
        supposed = not later.final and _SUPPOSES.search(lead)
        if held is None:
            held = None if supposed and later.in_passing else later
            continue
        # Only the end of a long gap bears on what follows it.
        gap = prose[max(held.end, later.start - 600) : later.start]
        if later.answer is not None and later.answer == held.answer:
            proof = held.proof if later.proof is None else later.proof
            held = replace(later, proof=proof, in_passing=held.in_passing and later.in_passing)
        elif (held.answer is not None or hedged) and _is_hedge(prose, held, later, gap):
            held, hedged = replace(later, answer=None), True
        elif not supposed or (held.in_passing and not later.in_passing):
            hedged = later.in_passing and not _CORRECTS.search(gap)
            held = replace(later, answer=None) if hedged else later
    if held is None:
        raise Unreadable("it gives no answer")
    if held.answer is None or _OFFERS_ANOTHER.match(prose, held.end):
        raise Unreadable("its last answer is cut off, hedged, or not one of those asked for")
    for retraction in islice(_RETRACTS.finditer(prose, held.end), 100):
        # After "one might say false", what is wrong is that, and not the answer.
        if not _SUPPOSES.search(
            prose[max(held.end, retraction.start() - 150) : retraction.start()]
        ):
            raise Unreadable("it takes its answer back, and gives no other")
    return held


def _is_hedge(prose: str, earlier: Commitment, later: Commitment, gap: str) -> bool:
    if (later.final and not earlier.final) or (earlier.in_passing and not later.in_passing):
        return False
    if (later.final or (len(gap) < 80 and _ADDS_ANOTHER.search(gap))) and not _CORRECTS.search(gap):
        return True
    return bool(
        _SIDE_BY_SIDE.match(prose, earlier.end, later.start) or _LEADS_TO_ANOTHER.search(gap[-40:])
    )
