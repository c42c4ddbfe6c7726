"""The part of a reply that is meant for the reader, and the limits that keep reading it linear."""

import contextlib
import json
import re
from collections.abc import Iterable, Iterator

LONGEST = 16_000_000
"""A reply of more characters is unreadable."""

MOST_STEPS = 200_000
"""So is one with more tags, JSON tokens and answer-like phrases than this, as each costs a step in Python."""

MASK = "\0"

_BLOCK = "(?:think|thinking|thought|reasoning|scratchpad|reflection|analysis|seed:think)"
_CLOSES = rf"</{_BLOCK}>|\[/think\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>"
_OPENS = rf"<{_BLOCK}(?: [^<>]{{0,80}}+)?>|\[think\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis"
_QUICK_TEST = r"(?=[<\[◁][/|trsa])"  # rejects most positions before any alternative is tried
_CLOSING = re.compile(rf"{_QUICK_TEST}(?:{_CLOSES})", re.I)
_TAG = re.compile(rf"{_QUICK_TEST}(?:(?P<opens>{_OPENS})|{_CLOSES})", re.I)
_FENCE = re.compile(r"```(?:json)?[ \t]*\r?\n(.*)```", re.S | re.I)


class Unreadable(Exception):
    """Carries the reason why no answer can be read."""


class Budget:
    def __init__(self) -> None:
        self._left = MOST_STEPS

    def spend(self) -> None:
        self._left -= 1
        if self._left < 0:
            raise Unreadable(
                f"it holds more than {MOST_STEPS:,} tags, JSON tokens and answer-like phrases"
            )

    def find(self, pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
        for match in pattern.finditer(text):
            self.spend()
            yield match


def checked_text(reply: str) -> str:
    if len(reply) > LONGEST:
        raise Unreadable(f"it is longer than {LONGEST:,} characters")
    if not (text := reply.strip().strip("\ufeff\u200b").strip()):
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
    """`text` without its reasoning blocks. Some servers drop the opening tag, and a cut-off block never closes."""
    pieces, position = list[str](), 0
    while tag := _TAG.search(text, position):
        budget.spend()
        if not tag["opens"]:
            pieces, position = [], tag.end()
            continue
        pieces.append(text[position : tag.start()])
        closing = _CLOSING.search(text, tag.end())
        position = closing.end() if closing else len(text)
    if not (shown := "\n".join([*pieces, text[position:]]).strip()):
        raise Unreadable("it has nothing outside its reasoning block")
    return shown.replace("\r\n", "\n").replace("\r", "\n").replace("\uff1a", ":").replace(MASK, " ")


def visible_or_nothing(reply: str | None) -> str:
    try:
        return visible(checked_text(reply or ""), Budget())
    except Unreadable:
        return ""


def masked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """`text` with each span blanked out, so that words inside JSON are not read again as prose."""
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], MASK * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])
