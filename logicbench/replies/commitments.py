"""Of all the places where a reply gives an answer, the one that it stands by."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from enum import IntEnum
from itertools import islice
from typing import Any, NamedTuple

from logicbench.replies.scanning import (
    APOSTROPHE,
    DASH,
    LATEX,
    MASK,
    PLACEHOLDER,
    Prose,
    Unreadable,
    any_of,
    before,
    last_sentence,
    scanner,
    verbose,
)
from logicbench.replies.text import ANSWER_CLOSES, ANSWER_OPENS

NO_ANSWER = "it gives no answer"
HEDGED = "its last answer is unfinished, hedged, or not one of those asked for"


class Weight(IntEnum):
    """How firmly an answer is given."""

    IN_PASSING = 0  # ..., so the answer is true.
    SET_OUT = 1  # Answer: true
    MARKED = 2  # <answer>true</answer>
    FINAL = 3  # Final answer: true


class Commitment(NamedTuple):
    start: int
    end: int
    answer: Any  # None if what stands here is no single, whole answer
    proof: list[str] | None = None
    weight: Weight = Weight.SET_OUT


# What can stand between two answers and say nothing: punctuation, fences, tags, "Option B", "2.".
_FILLER = rf"""
    (?: </?answer> | {LATEX} | [\W_] | json\b | and\b | option[ ]\w\b | \d[.)][ ] ){{0,1000}}+
"""
_OR = any_of("or, alternatively, otherwise, equally")
_OR_MAYBE = rf"{_OR} (?:[ ]{any_of('else, maybe, perhaps, possibly')})?"

_ONLY_OR = verbose(rf"{_FILLER} {_OR_MAYBE} {_FILLER} \Z")  # A, or maybe B
_SIDE_BY_SIDE = verbose(rf"{_FILLER} (?: \Z | {_OR}\b (?![ ]rather) )")  # A B; A or, if so, B
_LEADS_TO_ANOTHER = verbose(rf"\b {_OR_MAYBE} {_FILLER} \Z")  # A, since ... Alternatively: B
_ADDS_ANOTHER = verbose(
    r"""\b(?: also | both | equally
            | another[ ] (?:\w+[ ])? (?:one|answer|solution|option)  # another valid solution
        )\b"""
)
_OFFERS_ANOTHER = verbose(
    rf"""{_FILLER} (?:
          or\b (?![ ]{any_of("rather, in other, equivalently")})  # A, or something else
        | alternatively,?[ ] (?:it|the[ ]answer)
    )"""
)

_SUPPOSING = any_of(r"""if, unless, whether, would, might, could, had, in case, suppos\w+, assum\w+,
    imagine, maybe, perhaps, unsure, tempting, seems?, for example, for instance""")
_ASSERTING = any_of(
    "sure, think, say, mean, believe, conclude, claim, show, prove, true that, the case"
)
_FOR_NOW = any_of("so far, for now, at first, initially, at this point")
_SUPPOSES = verbose(
    rf"""  \b{_SUPPOSING}\b                                    # one might say
         | (?:\bnot|n{APOSTROPHE}t|\bmay) [ ] {_ASSERTING}\b   # I don't think
         | \b{_FOR_NOW} ,?[ ] (?:the[ ])? \Z                   # so far, the answer is"""
)
_RIGHT = any_of("correct, corrected, revised, right, valid, final")
_CONCLUDES = verbose(  # "So the correct JSON would be:" has no condition, so it supposes nothing
    rf"""\W*+ (?:{any_of("so, therefore, thus, hence")},?[ ])?
         (?:the|a) [ ] {_RIGHT} (?:[ ]\w+){{1,2}} [ ]would[ ]be (?:\W|json)*+ \Z"""
)

_CORRECTING = any_of(r"""wait, actually, correction, corrected, revis\w+, mistake, oops, wrong, sorry,
    final, on reflection, second thought, instead, missed, fails?, violat\w+, breaks?, however,
    therefore, thus, hence, so""")
_CORRECTS = verbose(rf"\b{_CORRECTING}\b")

_THAT = r"(?:that|this) (?:[ ](?:answer|draft|attempt|one))?"
_RETRACTS = verbose(
    rf"""(?=[tisnod]) \b(?:  # the first letters, to pass over other words quickly
          {_THAT} (?:{APOSTROPHE}s|[ ]is|[ ]was) [ ] {any_of("wrong, incorrect, not right, invalid")}
        | {_THAT} [ ] (?:breaks|violates|fails)\b (?![ ]no)  # but not "that breaks no rule"
        | i [ ] {any_of("withdraw, retract, was wrong, made a mistake")}
        | (?:ignore|disregard) [ ] {any_of("that, the above, my")}
        | scratch[ ]that | no,?[ ]wait | oops
    )\b"""
)

# Only the characters nearest to an answer bear on it.
_MAX_GAP_LENGTH = 600
_MAX_SENTENCE_LENGTH = 200
_MAX_ADDITION_LENGTH = 80
_MAX_OR_LENGTH = 40
_MAX_RETRACTIONS = 100


def in_order(commitments: Iterable[Commitment]) -> list[Commitment]:
    """By position, and the firmest first among those that start together."""
    return sorted(commitments, key=lambda commitment: (commitment.start, -commitment.weight))


def settle(text: str, commitments: Iterable[Commitment]) -> Commitment:
    """The last of `commitments`, which are in order, unless it is hedged or taken back."""
    held: Commitment | None = None
    contested = False  # whether `held` stands for answers that disagree
    for later in commitments:
        if held is None:
            if later.weight > Weight.IN_PASSING or not _is_supposed(text, 0, later):
                held = later
            continue
        if later.start < held.end:  # the same words, found twice
            continue
        gap = text[max(held.end, later.start - _MAX_GAP_LENGTH) : later.start]
        is_firmer = held.weight == Weight.IN_PASSING and later.weight > Weight.IN_PASSING
        if later.answer is not None and later.answer == held.answer:
            held = _repeated(held, later)
        elif (held.answer is not None or contested) and _is_hedge(text, held, later, gap):
            held, contested = later._replace(answer=None), True
        elif is_firmer or not _is_supposed(text, held.end, later):
            # A remark replaces an answer only after a word such as "actually".
            contested = later.weight == Weight.IN_PASSING and not _CORRECTS.search(gap)
            held = later._replace(answer=None) if contested else later
    if held is None:
        raise Unreadable(NO_ANSWER)
    if held.answer is None or _OFFERS_ANOTHER.match(text, held.end):
        raise Unreadable(HEDGED)
    if _is_taken_back(text, held):
        raise Unreadable("it takes its answer back, and gives no other")
    return held


def _repeated(earlier: Commitment, later: Commitment) -> Commitment:
    """An answer that is given again keeps its proof, and is no longer just in passing."""
    proof = earlier.proof if later.proof is None else later.proof
    weight = max(later.weight, min(earlier.weight, Weight.SET_OUT))
    return later._replace(proof=proof, weight=weight)


def _is_supposed(text: str, since: int, commitment: Commitment) -> bool:
    """Whether an answer is hypothetical, as in "Had E5 not happened, the answer is false"."""
    if commitment.weight == Weight.FINAL:
        return False
    lead = text[max(since, commitment.start - _MAX_SENTENCE_LENGTH) : commitment.start]
    if commitment.weight == Weight.MARKED:  # "Ana had 5, so \boxed{5}" supposes nothing
        lead = _CORRECTS.split(lead)[-1]
    sentence = last_sentence(lead)
    return bool(_SUPPOSES.search(sentence)) and not _CONCLUDES.match(sentence)


def _is_hedge(text: str, earlier: Commitment, later: Commitment, gap: str) -> bool:
    """Whether two different answers are both on offer."""
    if _ONLY_OR.match(gap):
        return True
    if later.weight > earlier.weight:
        return False
    adds_another = len(gap) < _MAX_ADDITION_LENGTH and _ADDS_ANOTHER.search(gap)
    second_final = later.weight == Weight.FINAL and later.answer is not None
    if (adds_another or second_final) and not _CORRECTS.search(gap):
        return True
    # An "Alternatively" that is followed by long working does not introduce the later answer.
    beside = _SIDE_BY_SIDE.match(text, earlier.end, later.start)
    if beside and later.start - beside.end() <= _MAX_GAP_LENGTH:
        return True
    return bool(_LEADS_TO_ANOTHER.search(gap[-_MAX_OR_LENGTH:]))


def _is_taken_back(text: str, held: Commitment) -> bool:
    for retraction in islice(_RETRACTS.finditer(text, held.end), _MAX_RETRACTIONS):
        # In "One might say false. That is wrong", what is wrong is not the answer.
        lead = text[max(held.end, retraction.start() - _MAX_SENTENCE_LENGTH) : retraction.start()]
        if not _SUPPOSES.search(lead):
            return True
    return False


# Marks: <answer> tags, a box, or "Final answer". What stands at one outweighs every draft before
# it. If nothing readable stands there, the mark is a commitment with no answer, so that no draft is
# graded in its place.

INTRODUCES = rf"""
    [*_"'”`]{{0,3}}+ [ \t]{{0,4}}+            # the end of "**Answer**"
    (?: [:=\n] | {DASH}(?!\d) | (?P<is>is\b):? )
"""
"""What follows the word "answer" where one is about to be given."""

_MARK = scanner(rf"final[ _]answer {INTRODUCES} | {ANSWER_OPENS} | \\boxed\b")
_FIRST_LINE = verbose(
    rf"""(?: {ANSWER_OPENS} | {LATEX} | ```\w*+ | [^\w<.…{MASK}] | _ ){{0,200}}+  # says nothing
         (?P<content> [^\n]{{0,200}}+ )"""
)
_APPROVING = any_of("correct, right, valid, consistent, verified, unique, optimal, complete")
_TALKS_OF_AN_ANSWER = verbose(
    rf"""  .{{0,40}} \b(?:above|json)\b     # Final answer: see above
         | {_APPROVING}\b                   # the final answer is consistent with E4
         | (?:{ANSWER_CLOSES})? \W* tags?\b # in <answer> tags"""
)


def with_marks(
    prose: Prose, commitments: list[Commitment], is_remark: Callable[[str], bool]
) -> list[Commitment]:
    """`commitments`, which are in order, with the weight that marks give them."""
    marks = list(prose.words(_MARK))
    if not marks:
        return commitments
    weighed, broken = list(commitments), []
    starts = [commitment.start for commitment in commitments]
    for mark in marks:
        weight = Weight.FINAL if mark[0].startswith("final") else Weight.MARKED
        line = _FIRST_LINE.match(prose.text, mark.end())
        assert line  # it can match nothing
        index = bisect_right(starts, mark.end())
        if index and commitments[index - 1].end > mark.end():  # it starts with the mark, or before
            index -= 1
        if index < len(starts) and _stands_at(prose, line, commitments[index]):
            weighed[index] = weighed[index]._replace(weight=max(weight, weighed[index].weight))
        elif not (_is_only_mentioned(prose, mark, line) or is_remark(line["content"])):
            broken.append(Commitment(mark.start(), mark.start(), None, weight=weight))
    return in_order([*weighed, *broken])


def _stands_at(prose: Prose, line: re.Match[str], commitment: Commitment) -> bool:
    if commitment.start > line.end():
        return False
    return not _SUPPOSES.search(prose.text, line.start(), commitment.start)


def _is_only_mentioned(prose: Prose, mark: re.Match[str], line: re.Match[str]) -> bool:
    if mark[0].endswith("\n") and before(prose.lowered, mark.start(), 3) == "my ":
        return True  # "That is my final answer", which is no heading
    content = line["content"]
    if content.startswith(ANSWER_CLOSES):  # nothing is inside, so what follows tells
        content = prose.text[line.start("content") : line.end() + 10]
    elif PLACEHOLDER.match(content):
        return True
    return bool(_TALKS_OF_AN_ANSWER.match(content))
