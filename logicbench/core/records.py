"""Reads JSON Lines, JSON, Parquet, CSV and TSV files one record at a time, however they were saved."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from logicbench.core.checks import shown
from logicbench.core.errors import InputError, require

Located = tuple[str, dict[str, Any]]
"""A record, after its file and line for messages."""

SHEET_SUFFIXES = (".csv", ".tsv")
UNDECODED = re.compile("[\udc80-\udcff]")

_ARCHIVES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")  # zip and xlsx; xls; gzip
_OPENS_DOCUMENT = re.compile(r"\s* (?: \[ | \{\s*$ )", re.VERBOSE)  # a list, or a brace alone
_BETWEEN_OBJECTS = re.compile(r"[\s,]*")
_DELIMITERS = ",\t;|"
_MAX_TITLE_LINES = 50


def read_records(path: Path) -> Iterator[Located]:
    """The records in a file, or in a folder's Parquet or JSON Lines files, in order of name."""
    if path.is_dir():
        files = sorted(path.glob("[!.]*.parquet")) or sorted(path.glob("[!.]*.jsonl"))
        if not files:
            raise InputError(f"{path} holds no .parquet or .jsonl files")
        return chain.from_iterable(map(read_records, files))
    return _read_parquet(path) if is_parquet(path) else _read_json(path)


def read_sheet(
    path: Path, is_header: Callable[[Sequence[str]], bool], wanted: str
) -> Iterator[Located]:
    """The rows below the first line that `is_header` accepts. `wanted` describes that line, for the error."""
    csv.field_size_limit(2**31 - 1)  # the default is smaller than a long reply
    lines = text_lines(path, is_sheet=True)
    top = list(islice(lines, _MAX_TITLE_LINES))
    found = _find_header(top, is_header)
    if found is None:
        raise InputError(f"{path}:1: found no header with {wanted}")
    titles, delimiter = found
    reader = csv.reader(
        chain(top[titles:], lines), delimiter=delimiter, strict=True, skipinitialspace=True
    )
    line = titles + 1
    try:
        header = [cell.strip() for cell in next(reader)]
        while not header[-1]:
            header.pop()
        if repeated := next((name for name in header if name and header.count(name) > 1), None):
            raise InputError(f"{path}:{line}: there are two columns called {repeated!r}")
        line = titles + reader.line_num + 1
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise InputError(
                    f"{path}:{line}: the line has {len(cells)} cells, and the header {len(header)}; "
                    f"put double quotes round each cell that holds {delimiter!r}"
                )
            if any(cell.strip() for cell in cells) and not is_header(cells):
                empty = dict.fromkeys(header, "")
                yield f"{path}:{line}", empty | dict(zip(header, cells, strict=False))
            line = titles + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{line}: a quoted cell is broken or cut off ({error})") from None


def _find_header(
    lines: list[str], is_header: Callable[[Sequence[str]], bool]
) -> tuple[int, str] | None:
    """The number of lines above the header, and its delimiter."""
    for titles, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            if is_header(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])):
                return titles, delimiter
    return None


def _read_json(path: Path) -> Iterator[Located]:
    """JSON Lines are streamed. A document that spans lines is read whole."""
    lines = text_lines(path)
    for number, line in enumerate(lines, 1):
        is_laid_out_by_hand = number == 1 and line.rstrip().endswith((",", "{", "["))  # {"a": "x",
        if is_laid_out_by_hand or _OPENS_DOCUMENT.match(line):
            yield from _objects_in(path, "".join([line, *lines]).replace("\r\n", "\n"), number)
        else:
            yield from _objects_in(path, line, number)


def _objects_in(path: Path, text: str, first_line: int) -> Iterator[Located]:
    """The objects in `text`, which follow each other or stand in a list."""
    text = text.rstrip()
    decoder = json.JSONDecoder(object_pairs_hook=_without_conflicts, strict=False)
    in_list = text.lstrip().startswith("[")
    end = text.index("[") + 1 if in_list else 0
    line, start = first_line, 0
    while (following := _past_commas(text, end)) < len(text):
        line += text.count("\n", start, following)
        start = following
        if in_list and text[start] == "]":
            in_list, end = False, start + 1
            continue
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            fault = f"not valid JSON: {error.msg.removesuffix(' at')}, column {error.colno}"
            if path.suffix.lower() in SHEET_SUFFIXES:
                fault += "; a sheet loses the rows' lists, so save them as JSON Lines or Parquet"
            raise InputError(f"{path}:{first_line + error.lineno - 1}: {fault}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}:{line}: not valid JSON: {error}") from None
        if not isinstance(value, dict):
            raise InputError(f"{path}:{line}: expected a JSON object; got {shown(value)}")
        yield f"{path}:{line}", value
    if in_list:
        raise InputError(
            f"{path}:{line}: the list is never closed, so the file seems to be cut off"
        )


def _past_commas(text: str, position: int) -> int:
    gap = _BETWEEN_OBJECTS.match(text, position)
    return gap.end() if gap else position


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    for key, value in pairs:
        if result[key] is not value and result[key] != value:  # NaN equals nothing
            raise ValueError(f"the key {shown(key)} has two values in one object")
    return result


def is_parquet(path: Path) -> bool:
    return _head(path).startswith(b"PAR1")


def _read_parquet(path: Path) -> Iterator[Located]:
    require("pyarrow")
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as table:
            records = (
                record
                for batch in table.iter_batches(batch_size=64)
                for record in batch.to_pylist()
            )
            for number, record in enumerate(records, 1):
                yield f"{path}:{number}", record
    except (pyarrow.ArrowException, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not a whole Parquet file: {error}") from None


def text_lines(path: Path, *, is_sheet: bool = False) -> Iterator[str]:
    """The lines, with their endings. Only CR and LF end a line: U+2028 and its like are text.

    A sheet may be in any code page, so its bytes that are not UTF-8 become `UNDECODED` characters.
    """
    head = _head(path)
    if head.startswith(_ARCHIVES):
        raise InputError(
            f"{path} is a workbook or an archive; save it as CSV or JSON Lines, or unpack it"
        )
    errors = "surrogateescape" if is_sheet else "surrogatepass"
    with path.open(encoding=json.detect_encoding(head), errors=errors, newline="") as stream:
        try:
            for line in stream:
                yield line.removeprefix("\ufeff")  # files that were joined have a mark at each join
        except UnicodeDecodeError as error:
            raise InputError(
                f"{path} is not {stream.encoding} text, as it holds "
                f"{shown(error.object[error.start :][:20])}; save it as UTF-8"
            ) from None


def _head(path: Path) -> bytes:
    if not path.is_file():
        raise InputError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    with path.open("rb") as stream:
        return stream.read(4)
