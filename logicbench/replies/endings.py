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
_DANGLES = verbose(rf"(?: [,:] | \b{_NEVER_LAST} ) \Z")
_SIGNS_OFF = verbose(rf"\b{any_of('let me know, hope th(?:is|at), feel free')}\b")
_THINKS_ON = verbose(
    rf"\b{any_of('but, wait, hmm+, however, actually, let me, let.s, (?:re-?)?check(?:ing)?')}\b"
)
_ENDS_THE_PHRASE = verbose(  # \boxed{Elm Yard} based on the events
    r"(?: [^\w\n]*+ (?! (?:because|since|and|as|so|which)\b ) \w++ ){1,6}+ \Z"
)
_MIN_SENTENCE_WORDS = 4  # fewer may be a heading or a sign-off
_MAX_LINE_LENGTH = 400
_MAX_REMARKS_LENGTH = 4000  # only the end of longer ones is searched


def ending_of(rest: str) -> Ending:
    """`rest` is all the text after the answer."""
    if _CLOSES.match(rest):
        return Ending.ANSWER
    return Ending.MID_SENTENCE if _breaks_off(rest.rstrip()) else Ending.REMARKS


def _breaks_off(rest: str) -> bool:
    """A finished sign-off, list or short phrase often has no full stop either."""
    line = rest.rpartition("\n")[2]
    end = line[-_MAX_LINE_LENGTH:]
    if _DANGLES.search(end):
        return True
    if not end[-1].isalnum() or _SIGNS_OFF.search(end):
        return False
    if _THINKS_ON.search(rest[-_MAX_REMARKS_LENGTH:]):
        return True
    is_sentence = len(end.split()) >= _MIN_SENTENCE_WORDS and not _ITEM.match(line)
    return is_sentence and not _ENDS_THE_PHRASE.match(rest)
