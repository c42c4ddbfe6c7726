"""The name and the proof in a reply to a question such as "Where is Ana?"."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

from logicbench.replies.patterns import CLOSERS, any_of, verbose
from logicbench.replies.pipeline import Reading, read
from logicbench.replies.shape import folded
from logicbench.replies.terms import PHRASE_ENDS, Term, TermForm

_WORD = r"(?:[^\W_]|[\u0300-\u036f]){1,40}+"  # with any accents that are written apart
_ANY_WORD = re.compile(_WORD)
_NEXT_WORD = verbose(rf"(?:[ *_~-]|\\[ _]){{0,4}}+ (?P<word>{_WORD})")  # **Toruba** Yard
_THE = verbose(r"(?:the[ ][*_`]{0,3}+)?")
_PHRASE_ENDS = verbose(rf"(?:[ ]at[ ]the[ ]end)? {PHRASE_ENDS}")
_MOST_WORDS = 5
_SHELF_LETTERS = 3

_HEDGING = any_of("or, and, not, either, maybe, perhaps")
_OWN_WORDS = verbose(rf"(?: (?!{_HEDGING}\b) {_WORD} [ ]? ){{1,3}}+ (?=\.?\Z)")
# In prose, only capitals tell a name from a remark such as "Answer: see below".
_OWN_NAME = re.compile(
    rf"(?:[Tt]he[ ])? [A-Z]{_WORD} (?:[ ]{_WORD})? (?={CLOSERS} \.? {CLOSERS} (?:\n|\Z))",
    re.VERBOSE,
)
_STAYS = any_of("is, is located, ends, ends up, finishes, stays, remains")

_ByWords: TypeAlias = dict[tuple[str, ...], str | None]


def read_name(reply: object, names: Sequence[str]) -> Reading:
    """The answer is one of `names` as spelt there, or the model's own word if it is none of them."""
    return read(reply, _Names(names), may_reason=True)


def _words(text: str) -> list[str]:
    return _ANY_WORD.findall(folded(text))


class _Index:
    """Finds a name by its words, or by those before its noun, unless two names share them.

    A maze can have 70,000 names, and a reply uses few. So they are shelved by their first letters,
    and a shelf is indexed when it is first needed.
    """

    def __init__(self, names: Sequence[str]) -> None:
        self._shelves: dict[str, list[str]] = defaultdict(list)
        for name in names:
            if first := _ANY_WORD.search(folded(name)):
                self._shelves[first[0][:_SHELF_LETTERS]].append(name)
        self._indexed: dict[str, _ByWords] = {}

    def named_by(self, words: Sequence[str]) -> str | None:
        return self._beginning_like(words[0]).get(tuple(words))

    def named_among(self, words: set[str]) -> Iterator[str]:
        """The names that some of `words` make, in any order."""
        for letters in {word[:_SHELF_LETTERS] for word in words}:
            for key, name in self._beginning_like(letters).items():
                if name and key and words.issuperset(key):
                    yield name

    def _beginning_like(self, word: str) -> _ByWords:
        letters = word[:_SHELF_LETTERS]
        if letters not in self._shelves:
            return {}
        if letters not in self._indexed:
            self._indexed[letters] = _by_words(self._shelves[letters])
        return self._indexed[letters]


def _by_words(names: Sequence[str]) -> _ByWords:
    """Each name under its words, and under those before its noun. None where two share them."""
    whole: _ByWords = {}
    short: _ByWords = {}
    for name in dict.fromkeys(names):
        words = tuple(_words(name))
        whole[words] = None if words in whole else name
        short[words[:-1]] = None if words[:-1] in short else name
    return short | whole


class _Names(TermForm):
    sentence = verbose(
        rf"""(?: (?!no(?:body|[ ]one)) \w{{1,40}}+ [ ]{_STAYS} (?:[ ]now)? [ ] )?  # Ana ends up
             (?:at|in) [ ]"""
    )

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    @cached_property
    def _index(self) -> _Index:
        return _Index(self._names)

    def term_at(self, text: str, position: int) -> Term | None:
        article = _THE.match(text, position)
        end, words, longest = article.end() if article else position, list[str](), None
        while len(words) < _MOST_WORDS and (word := _NEXT_WORD.match(text, end)):
            words.append(folded(word["word"]))
            end = word.end()
            if name := self._index.named_by(words):
                longest = name, end
        if longest is None:
            return None
        name, end = longest
        ending = _PHRASE_ENDS.match(text, end)
        return Term(name, ending.end()) if ending else None

    def own_word_at(self, text: str, position: int, *, in_json: bool) -> Term | None:
        match = (_OWN_WORDS if in_json else _OWN_NAME).match(text, position)
        return Term(match[0].strip(), match.end()) if match else None

    def mentions_another(self, text: str, answer: str) -> bool:
        return any(name != answer for name in self._index.named_among(set(_words(text))))

    def is_as_asked(self, answer: object) -> bool:
        return isinstance(answer, str)
