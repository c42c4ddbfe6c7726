"""Estimates a text's tokens without a tokenizer."""

import re

_TOKEN = re.compile(
    r"""
      [A-Z][a-z]{0,2}     # an invented name comes in short pieces
    | [a-z]{1,7}          # a common word comes whole
    | \d | \s(?=\d)       # many tokenizers give a token to each digit, and to a space before one
    | \n | [^\sA-Za-z\d]+
    """,
    re.VERBOSE,
)


def estimate_tokens(text: str) -> int:
    """Counting characters would not do: a Latin square has 1.2 to a token, and prose has 3."""
    return sum(1 for _ in _TOKEN.finditer(text))
