"""The number and the proof in a reply to a question such as "How many coins has Ana?"."""

import re

from logicbench.replies.patterns import CLOSERS, LATEX, any_of, verbose
from logicbench.replies.pipeline import Reading, read
from logicbench.replies.terms import PHRASE_ENDS, Term, TermForm
from logicbench.replies.text import before

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = dict(zip(_SMALL + _TENS, [*range(20), *range(20, 100, 10)], strict=True))

_COUNT = verbose(
    rf"""(?:the[ ])?
         (?a:
           (?: (?P<minus>[-\u2212]) | \+ )?
           (?P<digits> \d{{1,3}} (?:,\d{{3}}){{1,9}} | \d{{1,30}}+ ) (?:\.0++)?  # 1,024 or 68.0
         | (?P<words> (?:{"|".join(_TENS)}) (?:[- ](?:{"|".join(_SMALL[1:10])}))?  # sixty-eight
                    | {"|".join(_SMALL)} )
         )
         (?: {CLOSERS} (?:\\?[ ]|{LATEX}\{{){{0,3}}+ coins? )?  # **68** coins; 68 \text{{ coins}}
         (?:[ ]at[ ]the[ ]end)?
         (?! [.:]\d | [ ]* [-+*/=<>%^\u00d7\u2013\u2212~] [ ]* \d | [+%] | \.\. )  # 68.5; 60 + 8; 68+
         (?! [ ] [+*/\u00d7] [ ]\w )                                                 # 3 + her coins
         {PHRASE_ENDS}"""
)
_NUMBER = re.compile(r"\b[0-9]++\b")
_FIRST_STEP = re.compile(r"1[.)]\**[ ]++\S")  # 1. Ana starts with
_HAS = any_of("has, holds, owns, ends with, ends up with, finishes with, is left with")


def read_count(reply: object) -> Reading:
    """The answer is an integer, as text."""
    return read(reply, _Counts(), may_reason=True)


class _Counts(TermForm):
    sentence = verbose(
        rf"""  (?!no(?:body|[ ]one)) \w{{1,40}}+ (?:[ ]now)? [ ]{_HAS} (?:[ ]exactly)? [ ]  # Ana has
             | [-+*\d ()]{{3,200}}+ =                                                   # 60 + 8 ="""
    )

    def term_at(self, text: str, position: int) -> Term | None:
        match = _COUNT.match(text, position)
        if match is None or _opens_a_list(text, position):
            return None
        if match["words"]:
            count = sum(_VALUES[word] for word in match["words"].lower().replace("-", " ").split())
        else:
            count = int(match["digits"].replace(",", ""))
        return Term(str(-count if match["minus"] else count), match.end())

    def mentions_another(self, text: str, answer: str) -> bool:
        return any(number != answer for number in _NUMBER.findall(text))

    def is_as_asked(self, answer: object) -> bool:
        return isinstance(answer, str | int)


def _opens_a_list(text: str, position: int) -> bool:
    lead = before(text, position, 8).rstrip(" *#")
    return bool(_FIRST_STEP.match(text, position)) and lead[-1:] in ("", "\n")
