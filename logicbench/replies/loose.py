"""Finds JSON in prose, as models write it: any quotes or none, stray commas, comments, cut-off ends.

Repair libraries guess at what is missing, and keep the last of two conflicting keys. This keeps
both in sight.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from logicbench.replies.scanning import Budget, Unreadable

_MAX_NESTING = 16
_MAX_INDENT_LENGTH = 40
_CHARACTERS_IN_A_STEP = 100
_MAX_BITS = 4096  # Python refuses to write out a much longer integer

_OBJECT_START = r"""
    \{ \s*+
    (?: //[^\n{]{0,200}+ \s*+ )?  # a comment
    [^{}\[\]\n:]{1,200}+ :        # a key, which the set {red, green} lacks
"""
_LIST_START = r"""\[ \s*+ (?:\[\s*+)? ["'“\w{]"""  # ["camera" or [[1
OBJECTS = re.compile(_OBJECT_START, re.VERBOSE)
OBJECTS_AND_LISTS = re.compile(f"{_OBJECT_START} | {_LIST_START}", re.VERBOSE)

# A string in single or curly quotes that never closes ends with its line.
_TOKEN = re.compile(
    r"""(?: \s++ | (?://|\#)[^\n]*+ )*+  # space and comments
    (?:
        (?P<mark> [{}\[\],:] )
      | (?<!\\)" (?P<escaped> (?:[^"\\]++|\\.)*+ ) " (?=\s*+(?:[,:}\]"/\#`]|\Z))           # "red"
      | ['\u2018] (?P<single> (?:[^'\u2019\\\n]++|\\.)*+ ) (?P<single_closed>['\u2019])?  # 'red'
      | [“”] (?P<curly> [^“”"\n]*+ ) (?P<curly_closed>[“”"])?                             # “red”
      | (?P<bare> [^{}\[\],:"\n]++ )                                                      # red
      | (?P<none>)
    )""",
    re.VERBOSE | re.DOTALL,
)
_OPEN_PARENT = re.compile(r"""(?: "\s*+: | \[ | \}\s*+, ) \s*+ \Z""", re.VERBOSE)  # "draft": or [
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

    def keys(self) -> list[str]:
        return [key for key, _ in self.entries]

    def values(self) -> list[Any]:
        return [value for _, value in self.entries]

    def values_at(self, keys: re.Pattern[str]) -> list[Any]:
        return [value for key, value in self.entries if keys.fullmatch(key.strip())]


class Found(NamedTuple):
    start: int
    end: int
    value: Any
    whole: bool = True  # False if it breaks off


_STRICT = json.JSONDecoder(object_pairs_hook=Object)


def strict(text: str) -> Object | None:
    """The content of `text` if it is exactly one JSON object."""
    if not (text.startswith("{") and text.endswith("}")):
        return None
    try:
        value: Object = _STRICT.decode(text)
    except (ValueError, RecursionError):
        return None
    return value


def last_object(text: str, limit: int) -> Found | None:
    """The last pair of braces before `limit`, if it is strict JSON with no object inside."""
    end = text.rfind("}", 0, limit) + 1
    start = text.rfind("{", 0, end)
    value = strict(text[start:end]) if start >= 0 else None
    return Found(start, end, value) if value else None


def is_nested(text: str, found: Found) -> bool:
    """Whether `found` is a value in a larger object or list."""
    return bool(_OPEN_PARENT.search(text, max(0, found.start - _MAX_INDENT_LENGTH), found.start))


def outermost(value: Any, keys: re.Pattern[str]) -> list[tuple[Object, Any]]:
    """The values at `keys` on the first level of objects that has any, each after its object."""
    level = [value]
    while objects := [item for item in level if isinstance(item, Object)]:
        given = [
            (owner, item)
            for owner in objects
            for item in owner.values_at(keys)
            if not isinstance(item, Object)
        ]
        if given:
            return given
        level = [item for owner in objects for item in owner.values()]
    return []


def from_python(value: object, budget: Budget, depth: int = 0) -> Any:
    """An answer that arrived as a dict or a list, in the form that parsed text has."""
    if depth > _MAX_NESTING:
        raise Unreadable("it is nested too deeply")
    if hasattr(value, "tolist") and not isinstance(value, type):  # pandas holds lists as arrays
        value = value.tolist()
    if isinstance(value, Mapping):
        budget.spend()
        entries = value.items()
        return Object([(scalar(k) or "", from_python(v, budget, depth + 1)) for k, v in entries])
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
    if isinstance(value, int) and value.bit_length() > _MAX_BITS:
        return "a huge number"
    return str(value)


def structures(text: str, starts: re.Pattern[str], budget: Budget) -> Iterator[Found]:
    """Each object or list that begins where `starts` matches, as far as it can be parsed."""
    position = 0
    while start := starts.search(text, position):
        parser = _LooseParser(text, start.start(), budget)
        holder, whole = Object(), True
        try:
            parser.entry(holder, "", 0)
        except _Broken:
            whole = False
        position = max(parser.position, start.start() + 1)
        # A token that did not fit is scanned again, and it may be as long as the reply.
        budget.spend(max(0, parser.scanned - position) // _CHARACTERS_IN_A_STEP)
        yield Found(start.start(), position, holder.values()[0], whole)


class _Broken(Exception):
    pass


class _LooseParser:
    def __init__(self, text: str, position: int, budget: Budget) -> None:
        self.text, self.position, self.budget = text, position, budget
        self.scanned = position
        self._next: re.Match[str] | None = None

    def entry(self, parent: Object, key: str, depth: int) -> None:
        """Parses a value into `parent`. An object that breaks off keeps what it had so far."""
        parent.entries.append((key, CUT))
        if self.take("{"):
            inner = Object()
            parent.entries[-1] = (key, inner)
            self.fill(inner, depth + 1)
        elif self.take("["):
            parent.entries[-1] = (key, self.items(depth + 1))
        else:
            parent.entries[-1] = (key, self.word(constants=True))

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
        return holder.values()

    def ends(self, mark: str, depth: int) -> bool:
        if depth > _MAX_NESTING:
            raise _Broken
        while self.take(","):
            pass
        return self.take(mark)

    def take(self, mark: str) -> bool:
        token = self.peek()
        if token["mark"] != mark:
            return False
        self.budget.spend()
        self.position = token.end()
        return True

    def peek(self) -> re.Match[str]:
        token = self._next
        if token is None or token.start() != self.position:
            token = self._next = _TOKEN.match(self.text, self.position)
            assert token  # it can match nothing
            self.scanned = token.end()
        if token["none"] is not None:
            raise _Broken
        return token

    def word(self, *, constants: bool) -> Any:
        token = self.peek()
        if token["mark"]:
            raise _Broken
        self.budget.spend()
        self.position = token.end()
        if token["escaped"] is not None:
            return _unescaped(token["escaped"])
        if token["single_closed"] or token["curly_closed"]:
            return (token["single"] or token["curly"] or "").replace("\\'", "'")
        if token["bare"] is None or self.position == len(self.text):  # it may be half a word
            raise _Broken
        word = token["bare"].strip()
        return _CONSTANTS.get(word, word) if constants else word


def _unescaped(written: str) -> str:
    if "\\" not in written:
        return written
    try:
        return str(json.loads(f'"{written}"', strict=False))
    except ValueError:
        return written
