"""The label and the proof in a reply to a yes-or-no question about a world."""

import re
from collections.abc import Iterator

from logicbench.replies.commitments import Commitment, Weight
from logicbench.replies.patterns import APOSTROPHE, any_of, scanner, verbose
from logicbench.replies.pipeline import Reading, read
from logicbench.replies.terms import PHRASE_ENDS, RESTATED, Term, TermForm
from logicbench.replies.text import Prose, before, last_sentence
from logicbench.worlds.queries import FALSE, LABELS, TRUE, UNKNOWN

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
    return read(reply, _Labels())


class _Labels(TermForm):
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
