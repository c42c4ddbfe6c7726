"""The answers to questions about a world: a label, a name or a count."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

from logicbench.replies.commitments import Commitment, Weight
from logicbench.replies.pipeline import Reading, read
from logicbench.replies.scanning import (
    APOSTROPHE,
    CLOSERS,
    LATEX,
    Prose,
    any_of,
    before,
    last_sentence,
    scanner,
    verbose,
)
from logicbench.replies.shape import folded
from logicbench.replies.terms import AFTERWORDS, PHRASE_ENDS, RESTATED, Term, TermForm
from logicbench.worlds.queries import FALSE, LABELS, TRUE, UNKNOWN

# Labels: "Is Ana at the mill?"

_CANNOT_TELL = rf"""
    (?: (?:it[ ]|this[ ]|the[ ]answer[ ])?
        (?:cannot|can[ ]not|can{APOSTROPHE}t) [ ] (?:be[ ])? (?:determined?|known)
      | (?:there[ ]is[ ])? (?:not[ ]enough|insufficient) [ ]information
    )
    (?: [ ]to[ ]\w+ (?:[ ]this|[ ]that|[ ]it)?          # to determine this
      | [ ]from[ ]the[ ] [\w ]{{1,40}}+ (?<!alone)      # from the history, but not from E1 alone
    )?
"""
_UNKNOWN = any_of("unknown, uncertain, undetermined, indeterminate, neither true nor false")
_LABEL = verbose(
    rf"""(?: (?P<{TRUE}>    true | yes | not\W{{1,3}}false )
           | (?P<{FALSE}>   false | not\W{{1,3}}true | untrue | no )
           | (?P<{UNKNOWN}> {_UNKNOWN} | {_CANNOT_TELL} )
         ) {PHRASE_ENDS}"""
)

# These cues do not say "answer", so the label after one may be said of something else.
_IT_IS = rf"[ ]it (?:[ ]is|{APOSTROPHE}s)\b"
_IS = rf"(?:[ ]that{RESTATED})? [ ]is\b"
_VAGUE_CUE = scanner(
    rf"""  \*\* (?=true|false|unknown)
         | ;{_IT_IS} | but,?{_IT_IS} | so,?{_IT_IS} | actually,?{_IT_IS} | therefore,?{_IT_IS}
         | claim{_IS} | statement{_IS}"""
)
_ANOTHER_SUBJECT = verbose(r"\b(?:condition|premise|assumption|guard|rule)s?\b")
_ANOTHER_STATEMENT = verbose(  # "that statement", "E4's claim"
    rf"(?: \b{any_of('that, whose, each, first, second, earlier, old')} | {APOSTROPHE}s ) [ ]\Z"
)
_GOES_ON = verbose(
    rf"""  ,[ ]so[ ]no(?:body|thing|[ ]one)\b  # ... it is false, so nobody moves
         | \.[ ] {any_of("going on, moving on, continuing, next, then, now")}\b"""
)


def read_label(reply: object) -> Reading:
    return read(reply, _LabelForm())


class _LabelForm(TermForm):
    may_open_a_sentence = True

    def term_at(self, text: str, position: int) -> Term | None:
        match = _LABEL.match(text, position)
        return Term(match.lastgroup, match.end()) if match else None

    def is_as_asked(self, answer: object) -> bool:
        return answer in LABELS

    def in_prose(self, prose: Prose) -> Iterator[Commitment]:
        yield from super().in_prose(prose)
        for cue in prose.words(_VAGUE_CUE):
            term = self.answer_at(prose.text, cue.end())
            if term and not _is_about_something_else(prose.text, cue, term):
                # "Actually" stays outside the commitment, as it tells how this bears on the last.
                start = cue.start() + _offset_of_it(cue[0])
                yield Commitment(start, term.end, term.answer, weight=Weight.IN_PASSING)


def _is_about_something_else(text: str, cue: re.Match[str], term: Term) -> bool:
    if cue[0].startswith("actually"):
        return False
    lead = last_sentence(before(text, cue.start(), 200))
    another = _ANOTHER_STATEMENT if _names_its_subject(cue[0]) else _ANOTHER_SUBJECT
    return bool(another.search(lead) or _GOES_ON.match(text, term.end))


def _names_its_subject(cue: str) -> bool:
    return cue.startswith(("claim", "statement"))


def _offset_of_it(cue: str) -> int:
    return 0 if _names_its_subject(cue) else max(0, cue.find(" it"))


# Names: "Where is Ana?"

_WORD = r"(?:[^\W_]|[\u0300-\u036f]){1,40}+"  # with any accents that are written apart
_ANY_WORD = re.compile(_WORD)
_NEXT_WORD = verbose(rf"(?:[ *_~-]|\\[ _]){{0,4}}+ (?P<word>{_WORD})")  # **Toruba** Yard
_THE = verbose(r"(?:the[ ][*_`]{0,3}+)?")
_PHRASE_ENDS = verbose(rf"{AFTERWORDS} {PHRASE_ENDS}")
_MAX_WORDS = 5

_HEDGING = any_of("or, and, not, either, maybe, perhaps")
_OWN_WORDS = verbose(rf"(?: (?!{_HEDGING}\b) {_WORD} [ ]? ){{1,3}}+ (?=\.?\Z)")
# In prose, only capitals tell a name from a remark such as "Answer: see below".
_OWN_NAME = re.compile(
    rf"(?:[Tt]he[ ])? [A-Z]{_WORD} (?:[ ]{_WORD})? (?={CLOSERS} \.? {CLOSERS} (?:\n|\Z))",
    re.VERBOSE,
)
_SUBJECT = rf"""
    (?: (?!(?:no|nobody|not|never|if|{_HEDGING})\b) [\w-]{{1,40}}+ [ ] ){{1,3}}?  # the Toruba train
"""
_STAYS = any_of("is, are, was, runs, is located, ends, ends up, finishes, stays, remains")

_ByWords: TypeAlias = dict[tuple[str, ...], str | None]


def read_name(reply: object, names: Sequence[str]) -> Reading:
    """The answer is one of `names` as spelt there, or the model's own word if it is none of them."""
    return read(reply, _NameForm(names), may_reason=True)


def _words(text: str) -> list[str]:
    return _ANY_WORD.findall(folded(text))


def _by_words(names: Sequence[str]) -> _ByWords:
    """Each name under its words, with its noun last, first or left out. None where two share them."""
    whole: _ByWords = {}
    short: _ByWords = {}
    for name in dict.fromkeys(names):
        words = tuple(_words(name))
        whole[words] = None if words in whole else name
        for other in {words[:-1], words[-1:] + words[:-1]}:
            short[other] = None if other in short else name
    return short | whole


class _NameForm(TermForm):
    sentence = verbose(
        rf"""(?: {_SUBJECT} {_STAYS} (?:[ ]now)? [ ] )?  # Ana ends up
             (?:at|in|on) [ ]"""
    )

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    @cached_property
    def _beginning_with(self) -> dict[str, dict[tuple[str, ...], str]]:
        """A maze can have 70,000 names, so a word leads only to those that begin with it."""
        index: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
        for words, name in _by_words(self._names).items():
            if words and name:
                index[words[0]][words] = name
        return index

    def term_at(self, text: str, position: int) -> Term | None:
        article = _THE.match(text, position)
        end = article.end() if article else position
        words: list[str] = []
        longest = None
        while len(words) < _MAX_WORDS and (word := _NEXT_WORD.match(text, end)):
            words.append(folded(word["word"]))
            end = word.end()
            if name := self._beginning_with[words[0]].get(tuple(words)):
                longest = Term(name, end)
        if longest is None:
            return None
        ending = _PHRASE_ENDS.match(text, longest.end)
        return Term(longest.answer, ending.end()) if ending else None

    def own_word_at(self, text: str, position: int, *, in_json: bool) -> Term | None:
        match = (_OWN_WORDS if in_json else _OWN_NAME).match(text, position)
        return Term(match[0].strip(), match.end()) if match else None

    def mentioned(self, text: str) -> set[str]:
        said = set(_words(text))
        return {
            name
            for first in said
            for words, name in self._beginning_with[first].items()
            if said.issuperset(words)
        }

    def is_as_asked(self, answer: object) -> bool:
        return isinstance(answer, str)


# Counts: "How many coins has Ana?"

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_NUMBER_WORDS = dict(zip(_SMALL + _TENS, [*range(20), *range(20, 100, 10)], strict=True))

# A style names what is counted, so any word will do, unless it changes the number or doubts it.
_NO_UNIT = any_of(
    rf"""{", ".join(_NUMBER_WORDS)}, (?:hundred|thousand|million|billion|dozen)s?, k, percent, squared,
    more, less, fewer, plus, minus, times, ish, approx\w*, roughly, possibly, probably, max, min,
    not, maybe, perhaps, or, to, if, unless, and, but, because, since, as, given, with, by, proof"""
)
_UNIT = rf"(?:\\?[ ]|{LATEX}\{{){{1,3}}+ (?!{_NO_UNIT}\b) [^\W\d_]{{1,20}}+"

_COUNT = verbose(
    rf"""(?:the[ ])?
         (?a:
           (?: (?P<minus>[-\u2212]) | \+ )?
           (?P<digits> \d{{1,3}} (?:,\d{{3}}){{1,9}} | \d{{1,30}}+ ) (?:\.0++)?  # 1,024 or 68.0
         | (?P<words> (?:{"|".join(_TENS)}) (?:[- ](?:{"|".join(_SMALL[1:10])}))?  # sixty-eight
                    | {"|".join(_SMALL)} )
         )
         (?: {CLOSERS} (?:{_UNIT}|coins?) )?  # **68** coins; 68 \text{{ coins}}
         {AFTERWORDS}
         (?! [.:]\d | [ ]* [-+*/=<>%^\u00d7\u2013\u2212~] [ ]* \d | [+%] | \.\. )  # 68.5; 60 + 8; 68+
         (?! [ ] [+*/\u00d7] [ ]\w )                                                 # 3 + her coins
         {PHRASE_ENDS}"""
)
_NUMBER = re.compile(r"\b[0-9]++\b")
_FIRST_STEP = re.compile(r"1[.)]\**[ ]++\S")  # 1. Ana starts with
_HAS = any_of(
    "has, holds, owns, carries, contains, ends with, ends up with, finishes with, is left with"
)


def read_count(reply: object) -> Reading:
    """The answer is an integer, as text."""
    return read(reply, _CountForm(), may_reason=True)


class _CountForm(TermForm):
    sentence = verbose(
        rf"""  {_SUBJECT} {_HAS} (?:[ ]exactly)? [ ]  # Ana now has
             | [-+*\d ()]{{3,200}}+ =                 # 60 + 8 ="""
    )

    def term_at(self, text: str, position: int) -> Term | None:
        match = _COUNT.match(text, position)
        if match is None or _opens_a_list(text, position):
            return None
        if match["words"]:
            count = sum(
                _NUMBER_WORDS[word] for word in match["words"].lower().replace("-", " ").split()
            )
        else:
            count = int(match["digits"].replace(",", ""))
        return Term(str(-count if match["minus"] else count), match.end())

    def mentioned(self, text: str) -> set[str]:
        return set(_NUMBER.findall(text))

    def is_as_asked(self, answer: object) -> bool:
        return isinstance(answer, str | int)


def _opens_a_list(text: str, position: int) -> bool:
    lead = before(text, position, 8).rstrip(" *#")
    return bool(_FIRST_STEP.match(text, position)) and lead[-1:] in ("", "\n")
