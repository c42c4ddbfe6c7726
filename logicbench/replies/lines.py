"""What the layouts that are made of lines share."""

import re
from typing import NamedTuple

from logicbench.replies.patterns import LATEX, verbose

WINDOW = 200_000
"""Lines are dear to read, so only those in a reply's last characters are."""

COMMA = re.compile(r"[,;]| and ")
ASIDE = re.compile(r"\([^()]*+\)")  # (forced)

_LINE = re.compile(r"[^\n]++")
_BULLET = verbose(r"\s*+ (?: [-*•+>]\s | \d{1,4}[.)]\s )")
_MARKUP = re.compile(rf"{LATEX}\{{ | \\hline | \\[{{}}] | \{{ | \}} | \*\* | `", re.VERBOSE)


class Line(NamedTuple):
    start: int
    end: int
    text: str


def last_lines(text: str) -> list[Line]:
    """The lines that are not empty, and lie wholly within the window."""
    start = 0
    if len(text) > WINDOW:
        start = text.find("\n", len(text) - WINDOW)
        if start < 0:
            return []
    return [Line(*match.span(), match[0]) for match in _LINE.finditer(text, start)]


def without_markup(text: str) -> str:
    return _MARKUP.sub("", text)


def plain(line: str) -> str:
    return without_markup(without_lead(_BULLET, line)).strip()


def without_lead(lead: re.Pattern[str], text: str) -> str:
    match = lead.match(text)
    return text[match.end() :] if match else text


def first_sentence(text: str) -> str:
    """Without any aside in brackets."""
    return ASIDE.sub("", text).partition(". ")[0].strip(" .")


def items(text: str) -> list[str]:
    """The entries of a list such as "a, b (forced) and c"."""
    pieces = COMMA.split(first_sentence(text).strip(" .[]"))
    return [item for piece in pieces if (item := piece.strip().removeprefix("and "))]
