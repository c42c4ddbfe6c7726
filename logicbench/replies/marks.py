"""The places that a reply marks as its answer: <answer> tags, a box, or "Final answer".

What stands at a mark outweighs every draft before it. If nothing readable stands there, the mark
is a commitment with no answer, so that no draft is graded in its place.
"""

import re
from bisect import bisect_right
from collections.abc import Callable

from logicbench.replies.chat import ANSWER_CLOSES, ANSWER_OPENS
from logicbench.replies.commitments import SUPPOSES, Commitment, Weight, in_order
from logicbench.replies.patterns import DASH, LATEX, PLACEHOLDER, any_of, scanner, verbose
from logicbench.replies.text import MASK, Prose, before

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
    return not SUPPOSES.search(prose.text, line.start(), commitment.start)


def _is_only_mentioned(prose: Prose, mark: re.Match[str], line: re.Match[str]) -> bool:
    if mark[0].endswith("\n") and before(prose.lowered, mark.start(), 3) == "my ":
        return True  # "That is my final answer", which is no heading
    content = line["content"]
    if content.startswith(ANSWER_CLOSES):  # nothing is inside, so what follows tells
        content = prose.text[line.start("content") : line.end() + 10]
    elif PLACEHOLDER.match(content):
        return True
    return bool(_TALKS_OF_AN_ANSWER.match(content))
