"""Answers of a word or two, and the proofs that come with them. `world_answers.py` has the kinds."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

from logicbench.replies import loose
from logicbench.replies.commitments import INTRODUCES, Commitment, Weight
from logicbench.replies.pipeline import AnswerForm
from logicbench.replies.scanning import (
    APOSTROPHE,
    CLOSERS,
    MARKUP,
    PLACEHOLDER,
    Budget,
    Prose,
    any_of,
    before,
    plainly_typed,
    scanner,
    verbose,
)
from logicbench.replies.text import ANSWER_OPENS

_CONJUNCTION = any_of("because, since, as, given, with, and, or, but, by, proof")
_QUALIFIER = any_of("not, more, less, fewer, plus, minus, times, if, unless, maybe, perhaps, to")
PHRASE_ENDS = rf"""(?:
      {CLOSERS} [ \t]{{0,8}}+ (?= [^\w\s-] | \n | -\s | \Z | {_CONJUNCTION}\b )
    | (?=\S{{0,8}}\}}) {CLOSERS} [ ] (?!{_QUALIFIER}\b)  # a box ends it, whatever words follow
)"""
"""A term is an answer only where its phrase ends: "No route joins them" holds no label."""

_ADVERBIAL = any_of(
    r"""left over, left, remaining, remain, in total, total, in all, altogether, overall, now, finally,
    (?:at|in|by) the (?:very )?end(?: of the \w+)?, after (?:all|the last)(?: the)? events?,
    in (?:his|her|their|its|the) \w+, is the (?:final |correct )?answer, is correct"""
)
AFTERWORDS = rf"(?: {CLOSERS} [ ]{_ADVERBIAL}\b ){{0,3}}"
"""Words that may follow a name or a count without changing it, as in "102 coins left in total"."""

RESTATED = r"(?: (?!\bdepend) [^\n.!?,;] ){1,200}"
"""The question in the model's own words, but not "... depends on whether the condition"."""

_ANSWER_KEY = verbose(r"(?:final[ _]?)?answer | label | verdict")
_CUE = scanner(
    rf"""  {ANSWER_OPENS} | \\boxed\b
         | answer | verdict | label | conclusion | correction"""
)
_INTRODUCES = verbose(INTRODUCES)
_TO_THE_QUESTION = verbose(
    rf"""[ ]to (?:[ ](?:the|this|your)[ ]question)? [,:]?
         (?: [ ]["“*]+ [^\n"“”*]{{1,200}}+ ["”*]+                    # to the question "Is it lit?"
           | (?:[ ]of)? [ ](?:whether|where|which|how) {RESTATED}  # to whether it is lit
         )? ,? [ ](?P<is>is\b):?"""
)
_ADVERB = any_of("definitely, clearly, therefore, thus, probably")
_OPENING = verbose(
    rf"""{MARKUP}
         (?: (?: the[ ](?:answer|claim|statement)[ ]is | it[ ]is | it{APOSTROPHE}s ) {MARKUP} )?
         (?: {_ADVERB}\b ,? {MARKUP} )?"""
)
_MARKUP = verbose(MARKUP)

_DOUBTS = verbose(
    rf"""  \?                                    # true?
         | ,[ ] (?:i[ ]|wait|sorry|if[ ]|unless[ ])  # true, unless E4 counts
         | [ ,(]* or\b (?![ ]{any_of("rather, in other, equivalently")})  # 68 or so"""
)
_LISTS = verbose(rf"(?: [\s,;/|(&→] | and\b ){{0,8}}+ {MARKUP} (?!not\b)")  # true/false
_OFFERS = verbose(
    r"\b(?: or | maybe | possibly | perhaps | (?:could|might|may) (?:[ ]also|[ ]well)? [ ]be )\b"
)
_LINE_ENDS = verbose(r"[ .!\\)\]$]{0,20}+ (?:\n|\Z)")
_MAX_HEDGE_LENGTH = 70  # characters from an answer to the end of a word that offers another
_MAX_LAST_LINES = 6
_MAX_LISTED = 8

_UNSURE = any_of(r"""not, no, never, cannot, or, if, unless, whether, maybe, perhaps, might, may, could,
    about, over, more, less, fewer, least, most, start\w*, initially, was, had""")
_OPENING_CLAIM = verbose(r"[^\n]{1,200}+ (?= \n [\s*\#]{0,8}+ proof [*]{0,2}+ [:\n] )")
_QUALIFIES_A_CLAIM = verbose(
    rf"""  \b{_UNSURE}\b | n{APOSTROPHE}t\b | \?
         | [-\u2212<>~][ ]?\d  # a sign changes a count"""
)

_PROOF_KEY = verbose(r"proof (?:[ _]?ids)? | citations? | evidence")

_ID = verbose(r"\b[OE]\d+\b")
_ID_AS_ASKED = re.compile(r"[OE]\d+")
_MAX_PROOF_NESTING = 4

_PROOF_IN_PROSE = scanner(
    r"""(?: <proof>
          | proof [*_"'”]{0,3}+ \s{0,4}+ [:=]       # **Proof**:
          | proof (?<![a-z][ ]proof) [*_ \t]{0,8}+ \n  # a heading, but not "that ends the proof"
        ) [*_\s]{0,8}+
        (?P<cited>
            [^\n]*+
            (?: \n[ \t]*+ (?:[-*•"\[]|\d+\.|[oe]\d) [^\n]*+ )*+  # and the list below that line
        )"""
)


class Term(NamedTuple):
    answer: str | None  # None if it is hedged
    end: int


class TermForm(AnswerForm):
    sentence: re.Pattern[str] | None = None
    """What may stand before the term where an answer is given as a sentence: "Ana is at"."""

    may_open_a_sentence = False
    """Whether the reply's first word can be the answer, as in "No, Ana is at the mill"."""

    @abstractmethod
    def term_at(self, text: str, position: int) -> Term | None:
        """The term that starts exactly at `position`, if its phrase ends with it."""

    @abstractmethod
    def is_as_asked(self, answer: object) -> bool: ...

    def own_word_at(self, text: str, position: int, *, in_json: bool) -> Term | None:
        """A clear answer that is none of the terms."""
        return None

    def mentioned(self, text: str) -> set[str]:
        """The terms anywhere in `text`. A label's words are too common to tell."""
        return set()

    def is_well_formed(self, value: loose.Object) -> bool:
        entries = dict(value.entries)
        return (
            sorted(value.keys()) == ["answer", "proof"]
            and self.is_as_asked(entries["answer"])
            and _is_proof_as_asked(entries["proof"])
        )

    def in_json(self, found: loose.Found, lead: str, budget: Budget) -> Commitment | None:
        value = found.value
        if not isinstance(value, loose.Object):  # such as True, from a table's column
            value = loose.Object([("answer", value)])
        given = loose.outermost(value, _ANSWER_KEY)
        if not given:
            cut_before_the_answer = not found.whole and value.values_at(_PROOF_KEY)
            return Commitment(found.start, found.end, None) if cut_before_the_answer else None
        words = [_word(item) for _, item in given]
        answers = {self._in_word(word) for word in words}
        if answers == {None} and all(map(PLACEHOLDER.fullmatch, words)):
            return None
        answer = answers.pop() if len(answers) == 1 else None
        last_owner, _ = given[-1]
        return Commitment(found.start, found.end, answer, _proof_in_object(last_owner))

    def in_prose(self, prose: Prose) -> Iterator[Commitment]:
        commitments = [*self._at_cues(prose), *self._at_the_edges(prose.text)]
        yield from commitments or self._before_a_proof(prose.text)

    def proof_in_prose(self, prose: Prose, since: int) -> list[str] | None:
        """The last proof after `since` that cites anything."""
        proof = None
        for match in prose.budget.find(_PROOF_IN_PROSE, prose.lowered, since):
            proof = _ids(match["cited"]) or proof
        return proof

    def answer_at(self, text: str, position: int, *, as_sentence: bool = False) -> Term | None:
        """The term that follows `position`, after any markup. Its answer is None if it is hedged."""
        position = _past(_OPENING, text, position)
        term = self.term_at(text, position)
        if term is None and as_sentence and self.sentence:
            position = _past(_MARKUP, text, _past(self.sentence, text, position))
            term = self.term_at(text, position)
        if term is None:
            return None
        if term.end == len(text):
            return term
        if _DOUBTS.match(text, term.end):
            return Term(None, term.end)
        others = [t for t in self._terms_beside(text, term.end) if t.answer != term.answer]
        return Term(None, max(other.end for other in others)) if others else term

    def _terms_beside(self, text: str, end: int) -> Iterator[Term]:
        """Terms that are listed after the one that ends at `end`, or offered on its line."""
        last = end
        for _ in range(_MAX_LISTED):
            start = _past(_LISTS, text, last)
            listed = self.term_at(text, start)
            # On a later line it must stand alone, or the "1." of a numbered proof would be a count.
            if not listed or ("\n" in text[last:start] and not _LINE_ENDS.match(text, listed.end)):
                break
            yield listed
            last = listed.end
        rest_of_line = text[end : end + _MAX_HEDGE_LENGTH].partition("\n")[0]
        for offer in _OFFERS.finditer(rest_of_line):
            if offered := self.term_at(text, _past(_MARKUP, text, end + offer.end())):
                yield offered

    def _in_word(self, word: str) -> str | None:
        if PLACEHOLDER.fullmatch(word):  # "<68>" fills the prompt's brackets, and "<name>" does not
            word = word.strip("<>")
            term = self.answer_at(word, 0)
        else:
            term = self.answer_at(word, 0, as_sentence=True)
            term = term or self.own_word_at(word, 0, in_json=True)
        if term is None or term.answer is None:
            return None
        return None if self.mentioned(word[term.end :]) - {term.answer} else term.answer

    def _at_cues(self, prose: Prose) -> Iterator[Commitment]:
        text = prose.text
        for cue in prose.words(_CUE):
            start, end, weight = cue.start(), cue.end(), Weight.SET_OUT
            if cue[0].isalpha():
                link = _INTRODUCES.match(text, end) or _TO_THE_QUESTION.match(text, end)
                if link is None:
                    continue
                end = link.end()
                if before(prose.lowered, start, len("final ")) in ("final ", "final_"):
                    start, weight = start - len("final "), Weight.FINAL
                elif cue[0] == "correction":
                    weight = Weight.FINAL
                elif link["is"]:
                    weight = Weight.IN_PASSING
            # "Conclusion: Bo has 3 coins" may end one step of many, and be about anyone.
            is_the_answer = cue[0] not in ("conclusion", "correction", "label")
            term = self.answer_at(text, end, as_sentence=is_the_answer)
            if term is None and is_the_answer and weight > Weight.IN_PASSING:
                term = self.own_word_at(text, _past(_MARKUP, text, end), in_json=False)
            if term:
                yield Commitment(start, term.end, term.answer, weight=weight)

    def _at_the_edges(self, text: str) -> Iterator[Commitment]:
        """A term that is alone on the first line, and those that are alone on the last lines."""
        first = self.answer_at(text, 0, as_sentence="\n" not in text and ". " not in text)
        if first and _LINE_ENDS.match(text, first.end):
            whole = not text[first.end :].strip(" .!")
            weight = Weight.SET_OUT if whole else Weight.IN_PASSING
            yield Commitment(0, first.end, first.answer, weight=weight)
        elif first and self.may_open_a_sentence:
            yield Commitment(0, first.end, first.answer, weight=Weight.IN_PASSING)
        end = len(text.rstrip("`\n "))
        for _ in range(_MAX_LAST_LINES):
            start = text.rfind("\n", 0, end) + 1
            line = text[start:end]
            if start == 0:
                return
            if line.strip():
                term = self.answer_at(line, 0)
                if term is None or not _LINE_ENDS.match(line, term.end):
                    return
                yield Commitment(start, end, term.answer)
            end = start - 1

    def _before_a_proof(self, text: str) -> Iterator[Commitment]:
        """The one term in an opening claim, as in "Ana is at the mill. ⏎ Proof: ..."."""
        claim = _OPENING_CLAIM.match(text)
        if claim and not _QUALIFIES_A_CLAIM.search(claim[0]):
            terms = self.mentioned(claim[0])
            if len(terms) == 1:
                yield Commitment(0, claim.end(), terms.pop(), weight=Weight.IN_PASSING)


def _word(value: object) -> str:
    if isinstance(value, list) and len(value) == 1:
        [value] = value
    return plainly_typed(loose.scalar(value) or "").strip()


def _past(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _is_proof_as_asked(proof: object) -> bool:
    return isinstance(proof, list) and all(
        isinstance(id_, str) and _ID_AS_ASKED.fullmatch(id_) for id_ in proof
    )


def _proof_in_object(owner: loose.Object) -> list[str] | None:
    given = [value for value in owner.values_at(_PROOF_KEY) if value not in (None, loose.CUT)]
    return [id_ for value in given for id_ in _cited(value)] if given else None


def _cited(value: Any, depth: int = 0) -> list[str]:
    if isinstance(value, loose.Object):
        return _ids(" ".join(f"{key} {loose.scalar(item)}" for key, item in value.entries))
    if not isinstance(value, list) or depth == _MAX_PROOF_NESTING:
        return _ids(loose.scalar(value) or "")
    if _is_proof_as_asked(value):
        return value
    cited = []
    for item in value:
        # An entry with no id stays as it is, and fails as an id that does not exist.
        cited += _cited(item, depth + 1) or [loose.scalar(item) or ""]
    return cited


def _ids(text: str) -> list[str]:
    return [id_.upper() for id_ in _ID.findall(text)]
