"""Reads a prompt back, and compares it with the statements and the query that its row stores."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple, TypeAlias

from logicbench.certify.worlds.encoding import Written
from logicbench.certify.worlds.stored import StoredWorld
from logicbench.core.columns import Row, optional

Meaning: TypeAlias = tuple[str, list[Any]]
"""An operator and its arguments, with names in place of symbols."""

_SLOT = re.compile(r"<([a-z]+)(\d)>")  # <place2> is the second argument, and a place
_NAME_OR_NUMBER = re.compile(r"[A-Z0-9]\w*")
_MAX_DIGITS = 18  # more than any count has, and too few for `int` to refuse


class _SentencePattern(NamedTuple):
    op: str
    sign: int  # of its number
    pattern: re.Pattern[str]
    slots: list[tuple[str, str]]  # each argument's group in the pattern, and its kind

    def read(self, text: str, on: Collection[str]) -> Meaning | None:
        if not (match := self.pattern.fullmatch(text)):
            return None
        return self.op, [_argument(match[group], kind, self.sign, on) for group, kind in self.slots]


class Grammar:
    """Reads sentences back into statements, from the text alone."""

    def __init__(
        self,
        slots: Mapping[str, str],
        sentences: Iterable[tuple[str, str]],
        questions: Iterable[tuple[str, str]],
        on: Collection[str],
    ) -> None:
        """Sentences and questions are (operator, pattern).

        A minus before an operator negates its number. `slots` gives the pattern of each kind of
        argument, with `{}` for the name of the group that holds it. `on` has the words for that state.
        """
        self._sentences = [_form(op, text, slots) for op, text in sentences]
        self._questions = [_form(op, text, slots) for op, text in questions]
        self._on = on
        self._likely_form: dict[str, _SentencePattern] = {}

    def read_sentence(self, text: str) -> Meaning | None:
        # Trying every form is slow, so first try the one that last read a sentence of this shape.
        shape = _NAME_OR_NUMBER.sub("", text)
        if (likely := self._likely_form.get(shape)) and (meaning := likely.read(text, self._on)):
            return meaning
        for form in self._sentences:
            if meaning := form.read(text, self._on):
                self._likely_form[shape] = form
                return meaning
        return None

    def read_question(self, text: str) -> Meaning | None:
        for form in self._questions:
            if meaning := form.read(text, self._on):
                return meaning
        return None


def _form(op: str, text: str, slots: Mapping[str, str]) -> _SentencePattern:
    pattern = _SLOT.sub(lambda slot: slots[slot[1]].replace("{}", f"argument{slot[2]}"), text)
    groups = sorted((f"argument{position}", kind) for kind, position in _SLOT.findall(text))
    sign = -1 if op.startswith("-") else 1
    return _SentencePattern(op.removeprefix("-"), sign, re.compile(pattern), groups)


def _argument(words: str, kind: str, sign: int, on: Collection[str]) -> object:
    if kind == "coins":
        return sign * int(words[:_MAX_DIGITS])
    if kind == "state":
        return words in on
    return words


_SHOWN = 300  # characters of a line, in a message


class _ReadLine(NamedTuple):
    id: str
    sentence: str
    meaning: Meaning | None


def is_retold(row: Row) -> bool:
    """Whether the row says that a model put its statements into other words."""
    return optional(row, "renderer") not in (None, "template")


class ReadBack:
    def __init__(self, lines: Iterable[tuple[str, str]], grammar: Grammar) -> None:
        """`lines` are the prompt's ids and sentences."""
        self._grammar = grammar
        self._lines = [
            _ReadLine(id_, sentence, grammar.read_sentence(sentence)) for id_, sentence in lines
        ]

    def is_mostly_readable(self) -> bool:
        return 2 * sum(line.meaning is not None for line in self._lines) > len(self._lines)

    def lines_of(self, letter: str) -> list[str]:
        return [f"[{line.id}] {line.sentence}" for line in self._lines if line.id[0] == letter]

    def faults(
        self, world: StoredWorld, names: Mapping[str, Any], question: str, *, retold: bool = False
    ) -> Iterator[str]:
        """Of a retold statement, only the id is checked."""
        if len(set(map(str, names.values()))) < len(names):
            yield "two entities have the same name"
        if fault := self._first_wrong_line(world.statements, names, retold):
            yield fault
        asked = _named(world.query, names)
        if self._grammar.read_question(question) != asked:
            yield f"the question does not ask {asked}: {_quoted(question)}"

    def _first_wrong_line(
        self, statements: list[Written], names: Mapping[str, Any], retold: bool
    ) -> str | None:
        for statement, line in zip_longest(statements, self._lines):
            if statement is None:
                return f"the English adds {line.id}"
            if line is None or line.id != statement["id"]:
                return f"the English lacks {statement['id']}"
            meant = _named(statement, names)
            if line.meaning != meant and not retold:
                return f"the English of {line.id} does not say {meant}: {_quoted(line.sentence)}"
        return None


def first_difference(prompt: str, expected: str) -> str | None:
    """Where a prompt departs from the certifier's own statement of the rules and the format."""
    pairs = zip_longest(prompt.split("\n"), expected.split("\n"))
    for number, (found, wanted) in enumerate(pairs, 1):
        if found != wanted:
            return (
                "the prompt is not just the rules, the history, the question and the reply format: "
                f"line {number} is {_quoted(found)}, but should be {_quoted(wanted)}"
            )
    return None


def _quoted(line: str | None) -> str:
    return "absent" if line is None else repr(line[:_SHOWN])


def _named(written: Written, names: Mapping[str, Any]) -> Meaning:
    arguments = [
        names.get(argument) if isinstance(argument, str) else argument
        for argument in written["args"]
    ]
    return written["op"], arguments
