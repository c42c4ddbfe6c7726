"""Tells how a value came about: back through its slice, and then forwards with the values."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from logicbench.worlds.english import Words, capitalised
from logicbench.worlds.history import Value
from logicbench.worlds.ir import Statement
from logicbench.worlds.reading import Record
from logicbench.worlds.slices import values_behind
from logicbench.worlds.solutions.told import Told


class _Phrases(NamedTuple):
    """How a cell is spoken of. `{0}` is its owner and `{1}` its content."""

    name: str
    present: str
    past: str
    changed: str
    unchanged: str


_PHRASES = {
    "place": _Phrases(
        "{0}'s place", "{0} is at {1}", "{0} was at {1}", "{0} is now at {1}", "{0} stays at {1}"
    ),
    "count": _Phrases(
        "{0}'s coins", "{0} has {1}", "{0} had {1}", "{0} now has {1}", "{0} still has {1}"
    ),
    "switch": _Phrases(
        "the {0}", "the {0} is {1}", "the {0} was {1}", "the {0} is now {1}", "the {0} stays {1}"
    ),
}


class _Write(NamedTuple):
    statement: Statement
    cell: str
    owner: str
    content: Any
    sources: tuple["_Write", ...]  # what the new value is made from, and then any condition


class Trace:
    """The writes behind some final values."""

    def __init__(self, record: Record, names: Mapping[str, str], finals: Sequence[Value]) -> None:
        self._record, self._words = record, Words(names.items())
        self._writes, self._finals = _writes_behind(record, finals)

    def tell(self, sentences: Mapping[str, str]) -> Told:
        found = self.findings()
        forwards = ["Now work forwards."]
        forwards += [f"{self._record.id_of(step)}: {finding}" for step, finding in found.items()]
        result = f"At the end {' and '.join(map(self._state, self._finals))}"
        return Told([self._backwards(sentences), "\n".join(forwards)], list(found), result)

    def findings(self) -> dict[Statement, str]:
        """In the order of time. A swap or a gift has two sentences if both its writes matter."""
        found: dict[Statement, list[str]] = defaultdict(list)
        for write in self._writes:
            found[write.statement].append(f"{capitalised(self._finding(write))}.")
        return {statement: " ".join(said) for statement, said in found.items()}

    def _backwards(self, sentences: Mapping[str, str]) -> str:
        """Each line first names a value that an earlier line needs, and then looks it up."""
        lines = ["Trace back from the end, to the last statement that could change each value."]
        needed: dict[int, list[str]] = defaultdict(list)  # when, for each write
        for final in self._finals:
            needed[id(final)].append("at the end")
        for write in reversed(self._writes):
            id_ = self._record.id_of(write.statement)
            value = capitalised(self._say(write, _PHRASES[write.cell].name))
            lines.append(f"{value} {' and '.join(needed[id(write)])}: [{id_}] {sentences[id_]}")
            for source in write.sources:
                needed[id(source)].append(f"before {id_}")
        return "\n".join(lines)

    def _finding(self, write: _Write) -> str:
        if not write.sources:
            return self._state(write)
        phrases = _PHRASES[write.cell]
        before, *conditions = write.sources
        if conditions:
            state = " and ".join(map(self._state, conditions))
            # No conditional that fires leaves its value as it was.
            if before.content == write.content:
                return f"{state}, so the condition fails and {self._say(write, phrases.unchanged)}"
            return f"{state}, so the condition holds and {self._change(before, write)}"
        if before.owner == write.owner:
            return self._change(before, write)
        return f"{self._say(before, phrases.past)}, so {self._say(write, phrases.changed)}"

    def _change(self, before: _Write, after: _Write) -> str:
        """Only a light or a count is ever made from its own earlier value."""
        owner, content = self._words[after.owner], self._content(after)
        if after.cell == "switch":
            return f"the {owner} goes from {self._content(before)} to {content}"
        sign = "-" if after.content < before.content else "+"
        amount = abs(after.content - before.content)
        return f"{owner} now has {before.content} {sign} {amount} = {content}"

    def _state(self, write: _Write) -> str:
        return self._say(write, _PHRASES[write.cell].present)

    def _say(self, write: _Write, phrase: str) -> str:
        return phrase.format(self._words[write.owner], self._content(write))

    def _content(self, write: _Write) -> str:
        if write.cell == "switch":
            return "lit" if write.content else "dark"
        return self._words[write.content]


def _writes_behind(record: Record, finals: Sequence[Value]) -> tuple[list[_Write], list[_Write]]:
    """All the writes behind `finals` in the order of time, and then those of `finals` alone.

    Like values, writes nest deeply, and are told apart by `id`.
    """
    wanted = {id(value) for final in finals for value in values_behind(final)}
    logged = [
        (cell, owner, value)
        for cell, log in record.history.logs.items()
        for owner, value in log
        if id(value) in wanted
    ]

    def statement_of(entry: tuple[str, str, Value]) -> Statement:
        _, _, (_, statement, _) = entry
        return statement

    writes: dict[int, _Write] = {}
    for cell, owner, value in sorted(logged, key=statement_of):
        content, statement, sources = value
        read = tuple(writes[id(source)] for source in sources)
        writes[id(value)] = _Write(statement, cell, owner, content, read)
    return list(writes.values()), [writes[id(final)] for final in finals]
