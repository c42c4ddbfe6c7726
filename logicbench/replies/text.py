"""The text of a reply, cleaned for reading."""

import contextlib
import json
import re
from collections.abc import Iterable

from logicbench.replies.chat import lowered, without_chat_format
from logicbench.replies.limits import LONGEST, Budget, Unreadable

MASK = "\0"
"""Stands in prose for each character of the JSON that was read from it."""

_FENCE = re.compile(r"```(?:json)?[ \t]*\r?\n(.*)```", re.DOTALL | re.IGNORECASE)
_SENTENCE_BREAK = re.compile(rf"[.!?]\s|[\n{MASK}]")
_INVISIBLE = "\ufeff\u200b"  # the byte order mark, and the space of no width


def checked_text(reply: str) -> str:
    if len(reply) > LONGEST:
        raise Unreadable(f"it is longer than {LONGEST:,} characters")
    text = reply.strip().strip(_INVISIBLE).strip()
    if not text:
        raise Unreadable("it is empty")
    return text


def unquoted(text: str) -> str:
    """A script may have encoded the reply as JSON once too often."""
    if text.startswith('"') and text.endswith('"'):
        with contextlib.suppress(ValueError):
            return str(json.loads(text))
    return text


def unfenced(text: str) -> str:
    fenced = _FENCE.fullmatch(text)
    return fenced[1].strip() if fenced else text


def visible(text: str, budget: Budget) -> str:
    """`text` without reasoning or chat tokens, and with one kind of line end and of colon."""
    shown = without_chat_format(text, budget)
    return shown.replace("\r\n", "\n").replace("\r", "\n").replace("\uff1a", ":").replace(MASK, " ")


def visible_or_nothing(reply: str | None) -> str:
    try:
        return visible(checked_text(reply or ""), Budget())
    except Unreadable:
        return ""


class Prose:
    """A reply with its JSON masked, so that the words inside are not read a second time."""

    def __init__(self, text: str, json_spans: Iterable[tuple[int, int]], budget: Budget) -> None:
        pieces, position = [], 0
        for start, end in json_spans:
            pieces += [text[position:start], MASK * (end - start)]
            position = end
        self.text = "".join([*pieces, text[position:]])
        self.lowered = lowered(self.text)
        self.budget = budget

    def words(self, scanner: re.Pattern[str]) -> Iterable[re.Match[str]]:
        """The matches that do not begin inside a word, as "label" does in "relabel"."""
        for match in self.budget.find(scanner, self.lowered):
            inside = match[0][0].isalpha() and before(self.text, match.start(), 1).isalpha()
            if not inside:
                yield match


def before(text: str, position: int, most: int) -> str:
    return text[max(0, position - most) : position]


def last_sentence(text: str) -> str:
    return _SENTENCE_BREAK.split(text)[-1]
