"""Parses a long JSON column a piece at a time, so that it is never all in memory."""

from collections.abc import Iterator
from typing import Any

from logicbench.core.columns import Row, json_column
from logicbench.core.errors import InputError
from logicbench.core.files import parse_json

_PIECE_LENGTH = 8_192

_SEAMS = {"[": ("}, {", "]"), "{": ('", "', "}")}
"""For a list of objects and an object of texts: what stands between two entries, and the closer."""


def json_pieces(row: Row, name: str, length: int = _PIECE_LENGTH) -> Iterator[Any]:
    """Lists or objects that hold the column's entries in order. Any other content comes whole."""
    text = row.get(name)
    if not isinstance(text, str) or text[:1] not in _SEAMS:
        yield json_column(row, name)
        return

    opener, start = text[0], 1
    seam, closer = _SEAMS[opener]
    while (cut := text.find(seam, start + length)) != -1:
        try:
            piece = parse_json(opener + text[start : cut + 1] + closer, repeats_matter=False)
        except InputError:
            break  # such as a cut inside an entry, so the rest must be one piece
        yield piece
        start = cut + len(seam) - 1
    try:
        yield parse_json(opener + text[start:], repeats_matter=False)
    except InputError:
        json_column(row, name)  # fails too, and names the fault's place in the whole column
        raise
