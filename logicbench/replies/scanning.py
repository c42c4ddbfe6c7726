"""Searching a reply quickly, whatever a model wrote: the limits, and what patterns are built from.

A reply may be megabytes of one character. So a repeat that could be tried again from each position
is bounded, as in `{0,8}`, and most never give back what they matched, as in `*+`.
"""

import re
from collections.abc import Iterable, Iterator

MAX_REPLY_LENGTH = 16_000_000
"""A reply with more characters than this is unreadable."""

_MAX_STEPS = 200_000
"""The tags, JSON tokens and answer-like phrases in one reply, as each costs a step in Python."""

MASK = "\0"
"""Stands in prose for each character of the JSON that was read from it."""

APOSTROPHE = "['\u2019]"
DASH = "[-\u2013\u2014]"

LATEX = r"\\(?:text|textbf|texttt|mathrm|mathbf|boxed)\b"

MARKUP = rf"""(?:
      [\s*_`"'“”\u2018\u2019$(\[{{\#]  # what may open an answer: **, quotes, brackets, a heading
    | [->](?!\d)                       # a bullet or a quotation, but not the sign in -5 or >5
    | {LATEX} | \\[(\[{{]
){{0,24}}+"""

CLOSERS = r"""(?:[*_`"'“”\u2019$}\])]|\\[})\]]){0,8}+"""

PLACEHOLDER = re.compile(r"<[^<>]{0,80}> | \.\.\. | …", re.VERBOSE)
"""What the prompts put where an answer goes: <label>, <id> or an ellipsis."""

_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")  # no-break, thin and wide ones
_SENTENCE_BREAK = re.compile(rf"[.!?]\s|[\n{MASK}]")


class Unreadable(Exception):
    """Carries the reason why no answer can be read."""


class Budget:
    """The steps that are left for one reply."""

    def __init__(self) -> None:
        self._left = _MAX_STEPS

    def spend(self, steps: int = 1) -> None:
        self._left -= steps
        if self._left < 0:
            raise Unreadable(
                f"it holds more than {_MAX_STEPS:,} tags, JSON tokens and answer-like phrases"
            )

    def find(self, pattern: re.Pattern[str], text: str, start: int = 0) -> Iterator[re.Match[str]]:
        for match in pattern.finditer(text, start):
            self.spend()
            yield match


def verbose(pattern: str) -> re.Pattern[str]:
    """A pattern with comments, in which letter case makes no difference."""
    return re.compile(pattern, re.VERBOSE | re.IGNORECASE)


def scanner(pattern: str) -> re.Pattern[str]:
    """A pattern that searches a whole reply, in lower case.

    If every alternative starts with a plain character, `re` skips to the places where one stands.
    That is several times quicker than ignoring case, or starting with a group or a `\\b`.
    """
    return re.compile(pattern, re.VERBOSE)


def any_of(phrases: str) -> str:
    """One group from phrases with commas between: "if, in case" gives `(?:if|in[ ]case)`."""
    return "(?:" + "|".join(p.strip().replace(" ", "[ ]") for p in phrases.split(",")) + ")"


def lowered(text: str) -> str:
    """`text` in lower case, with every character where it was."""
    return text.replace("İ", "I").lower()  # the one letter whose lower case is two characters


def plainly_typed(text: str) -> str:
    """`text` with a keyboard's space and hyphen in place of a typesetter's."""
    return text if text.isascii() else _ODD_SPACE.sub(" ", text).replace("\u2011", "-")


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
