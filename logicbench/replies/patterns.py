"""What the reader's regular expressions are built from.

A reply may be megabytes of one character. So a repeat that could be tried again from each position
is bounded, as in `{0,8}`, and most never give back what they matched, as in `*+`.
"""

import re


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


APOSTROPHE = "['\u2019]"
DASH = "[-\u2013\u2014]"

LATEX = r"\\(?:text|textbf|texttt|mathrm|mathbf|boxed)\b"

MARKUP = rf"""(?:
      [\s*_`"'“”\u2018\u2019$(\[{{\#]  # what may open an answer: **, quotes, brackets, a heading
    | [->](?!\d)                       # a bullet or a quotation, but not the sign in -5 or >5
    | {LATEX} | \\[(\[{{]
){{0,24}}+"""

CLOSERS = r"""(?:[*_`"'“”\u2019$}\])]|\\[})\]]){0,8}+"""

PLACEHOLDER = verbose(r"<[^<>]{0,80}> | \.\.\. | …")
"""What the prompts put where an answer goes: <label>, <id> or an ellipsis."""
