"""Finds the words in which a model was shown each statement."""

import re
from collections.abc import Sequence

from logicbench.core.rows import Row

STATEMENT_LINE = re.compile(r"^\[([OE]\d+)\] (.*)", re.M)
"""An id and its sentence, in a world's prompt."""

MOST_LINES = 40
"""The cited sentences or violations that an explanation keeps."""


def prompt_lines(row: Row) -> dict[str, str]:
    """The sentence of each id."""
    return dict(STATEMENT_LINE.findall(str(row.get("prompt"))))


def sentences(row: Row, ids: Sequence[str]) -> list[tuple[str, str | None]]:
    """Each id with its line in the prompt, or with None if it has none."""
    lines = prompt_lines(row) if ids else {}
    return [(id_[:40], lines.get(id_)) for id_ in ids]
