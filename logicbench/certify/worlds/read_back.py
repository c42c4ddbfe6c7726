"""Compares what a prompt says with the statements and the query that its row stores."""

import re
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from logicbench.certify.worlds.encoding import Written
from logicbench.certify.worlds.grammar import Grammar, Meaning
from logicbench.certify.worlds.stored import StoredWorld
from logicbench.core.columns import Row, optional

_LINE = re.compile(r"^\[([OE]\d+)\] (.*)$", re.MULTILINE)  # [E12] Ana goes to Toruba Yard.
_SHOWN = 300  # characters of a line, in a message


class _Line(NamedTuple):
    id: str
    sentence: str
    meaning: Meaning | None


def is_retold(row: Row) -> bool:
    """Whether the row says that a model put its statements into other words."""
    return optional(row, "renderer") not in (None, "template")


class ReadBack:
    def __init__(self, prompt: str, grammar: Grammar) -> None:
        self._grammar = grammar
        self._lines = [
            _Line(id_, sentence, grammar.read_sentence(sentence))
            for id_, sentence in _LINE.findall(prompt)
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
