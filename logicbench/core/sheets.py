"""Reads CSV and TSV files as spreadsheets save them."""

import csv
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from logicbench.core.errors import InputError
from logicbench.core.records import Located, text_lines

_DELIMITERS = ",\t;|"
_MOST_TITLE_LINES = 50


def read_sheet(
    path: Path, is_header: Callable[[Sequence[str]], bool], wanted: str
) -> Iterator[Located]:
    """The rows below the first line that `is_header` accepts. `wanted` describes that line, for the error."""
    csv.field_size_limit(2**31 - 1)  # the default is smaller than a long reply
    above, delimiter = _find_header(path, is_header, wanted)
    reader = csv.reader(
        islice(text_lines(path), above, None),
        delimiter=delimiter,
        strict=True,
        skipinitialspace=True,
    )
    line = above + 1
    try:
        header = [cell.strip() for cell in next(reader)]
        while not header[-1]:
            header.pop()
        if repeated := next((name for name in header if name and header.count(name) > 1), None):
            raise InputError(f"{path}:{line}: there are two columns called {repeated!r}")
        line = above + reader.line_num + 1
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise InputError(
                    f"{path}:{line}: the line has {len(cells)} cells, and the header {len(header)}; "
                    f"put double quotes round each cell that holds {delimiter!r}"
                )
            if any(cell.strip() for cell in cells) and not is_header(cells):
                yield f"{path}:{line}", dict(zip(header, cells + [""] * len(header), strict=False))
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{line}: a quoted cell is broken or cut off ({error})") from None


def _find_header(
    path: Path, is_header: Callable[[Sequence[str]], bool], wanted: str
) -> tuple[int, str]:
    for above, line in enumerate(islice(text_lines(path), _MOST_TITLE_LINES)):
        for delimiter in _DELIMITERS:
            if is_header(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])):
                return above, delimiter
    raise InputError(f"{path}:1: found no header with {wanted}")
