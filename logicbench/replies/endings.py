"""What follows a reply's answer. Without a finish reason, that is the only sign of truncation."""

from enum import StrEnum

from logicbench.replies.scanning import LATEX, MASK, any_of, verbose


class Ending(StrEnum):
    ANSWER = "answer"  # only its proof, closing markup and punctuation follow the answer
    REMARKS = "remarks"  # more text follows, and it is finished
    MID_SENTENCE = "mid-sentence"  # more text follows, and it breaks off


_MARKUP = (
    rf"""(?: </?\w{{1,20}}> | {LATEX} | \\end\{{\w{{1,20}}\}} | [^\w?,{MASK}] | _ ){{0,200}}+"""
)
_CLOSES = verbose(
    rf"""{_MARKUP}
         (?: ,? {_MARKUP} (?:with[ ])? proof \b     # Proof: [O3, E5]
             (?: [\W_] | [oe]\d++ | and\b | proof\b )*+
         )? \Z"""
)
_ITEM = verbose(r"\s*+ (?: [-*•|#\[] | \d++[.)] | [oe]\d++[:.] | \**proof\b )")
_NEVER_LAST = any_of(
    """a, an, the, of, to, at, with, from, by, and, or, but, so, if, whether, because, since, which,
    where, when, then, is, are, was, has, have, i, we, let, let me"""
)
_DANGLES = verbose(rf"(?: , | \b{_NEVER_LAST} ) \Z")
_MIN_SENTENCE_WORDS = 4  # fewer may be a unit or a sign-off, such as "Hope this helps"
_MAX_LINE_LENGTH = 400


def ending_of(rest: str) -> Ending:
    """`rest` is all the text after the answer."""
    if _CLOSES.match(rest):
        return Ending.ANSWER
    line = rest.rstrip().rpartition("\n")[2]
    end = line[-_MAX_LINE_LENGTH:]
    # The last item of a list often has no full stop, though it is finished.
    is_sentence = len(end.split()) >= _MIN_SENTENCE_WORDS and not _ITEM.match(line)
    if _DANGLES.search(end) or (is_sentence and end[-1].isalnum()):
        return Ending.MID_SENTENCE
    return Ending.REMARKS
