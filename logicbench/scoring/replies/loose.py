"""Finds JSON in prose, as models write it: any quotes or none, stray commas, comments, and cut-off ends.

Repair libraries guess at what is missing, and keep the last of two conflicting keys. This keeps both in sight.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from logicbench.scoring.replies.text import Budget, Unreadable

_DEEPEST = 16

_KEYED = r"""\{\s*+(?://[^\n{]{0,200}+\s*+)?[^{}\[\]\n:]{1,200}+:"""
OBJECTS = re.compile(_KEYED)
OBJECTS_AND_LISTS = re.compile(rf"""{_KEYED}|\[\s*+(?:\[\s*+)?["'“\w{{]""")

# A string with no closing quote ends with its line, so no character is scanned again and again.
_TOKEN = re.compile(
    r"""(?:\s++|(?://|\#)[^\n]*+)*+(?:
        (?P<mark>[{}\[\],:])
      | "(?P<escaped>(?:[^"\\]++|\\.)*+)"(?=\s*+(?:[,:}\]"/\#`]|\Z))
      | ['\u2018](?P<single>(?:[^'\u2019\\\n]++|\\.)*+)(?P<closed>['\u2019])?
      | [“”](?P<smart>[^“”"\n]*+)(?P<shut>[“”"])?
      | (?P<bare>[^{}\[\],:"\n]++)
    )""",
    re.X | re.S,
)
_CONSTANTS = {
    "true": True,
    "false": False,
    "null": None,
    "None": None,
    "True": True,
    "False": False,
}

CUT = object()
"""Stands for a value that breaks off."""


@dataclass(frozen=True)
class Object:
    """The entries in order, repeated keys included."""

    entries: list[tuple[str, Any]] = field(default_factory=list)

    def values_at(self, keys: re.Pattern[str]) -> list[Any]:
        return [value for key, value in self.entries if keys.fullmatch(key.strip())]


@dataclass(frozen=True)
class Found:
    start: int
    end: int
    value: Any
    whole: bool


def strict(text: str) -> Any:
    """The content of `text` if it is exactly one JSON object, else None."""
    if text.startswith("{") and text.endswith("}"):
        try:
            return json.loads(text, object_pairs_hook=Object)
        except (ValueError, RecursionError):
            pass
    return None


def from_python(value: object, budget: Budget, depth: int = 0) -> Any:
    """An answer that arrived as a dict or a list, in the form that parsed text has."""
    if depth > _DEEPEST:
        raise Unreadable("it is nested too deeply")
    if isinstance(value, Mapping):
        budget.spend()
        return Object(
            [
                (scalar(key) or "", from_python(item, budget, depth + 1))
                for key, item in value.items()
            ]
        )
    if isinstance(value, list | tuple):
        budget.spend()
        return [from_python(item, budget, depth + 1) for item in value]
    return value


def scalar(value: object) -> str | None:
    """A string, number or boolean as text; None for anything else."""
    if isinstance(value, str):
        return value
    if value is None or value is CUT or isinstance(value, Object | list):
        return None
    return "a huge number" if isinstance(value, int) and value.bit_length() > 4096 else str(value)


def structures(text: str, starts: re.Pattern[str], budget: Budget) -> Iterator[Found]:
    position = 0
    while start := starts.search(text, position):
        parser, holder = _Parser(text, start.start(), budget), Object()
        try:
            parser.entry(holder, "", 0)
        except _Broken:
            whole = False
        else:
            whole = True
        position = max(parser.position, start.start() + 1)
        yield Found(start.start(), position, holder.entries[0][1], whole)


class _Broken(Exception):
    pass


class _Parser:
    def __init__(self, text: str, position: int, budget: Budget) -> None:
        self.text, self.position, self.budget = text, position, budget

    def entry(self, parent: Object, key: str, depth: int) -> None:
        """Parse a value into `parent`. An object that breaks off keeps what it had so far."""
        parent.entries.append((key, CUT))
        if self.take("{"):
            parent.entries[-1] = (key, inner := Object())
            self.fill(inner, depth + 1)
        else:
            parent.entries[-1] = (
                key,
                self.items(depth + 1) if self.take("[") else self.word(constants=True),
            )

    def fill(self, target: Object, depth: int) -> None:
        while not self.ends("}", depth):
            key = self.word(constants=False)
            if not self.take(":"):
                raise _Broken
            self.entry(target, key, depth)

    def items(self, depth: int) -> list[Any]:
        holder = Object()
        while not self.ends("]", depth):
            self.entry(holder, "", depth)
        return [value for _, value in holder.entries]

    def ends(self, mark: str, depth: int) -> bool:
        if depth > _DEEPEST:
            raise _Broken
        while self.take(","):
            pass
        return self.take(mark)

    def take(self, mark: str) -> bool:
        token = self.peek()
        if found := token["mark"] == mark:
            self.budget.spend()
            self.position = token.end()
        return found

    def peek(self) -> re.Match[str]:
        if token := _TOKEN.match(self.text, self.position):
            return token
        raise _Broken

    def word(self, *, constants: bool) -> Any:
        token = self.peek()
        if token["mark"]:
            raise _Broken
        self.budget.spend()
        self.position = token.end()
        if token["escaped"] is not None:
            try:
                return json.loads(f'"{token["escaped"]}"', strict=False)
            except ValueError:
                return token["escaped"]
        if token["closed"] or token["shut"]:
            return (token["single"] or token["smart"] or "").replace("\\'", "'")
        if token["bare"] is None or self.position == len(self.text):
            raise _Broken
        word = token["bare"].strip()
        return _CONSTANTS.get(word, word) if constants else word
