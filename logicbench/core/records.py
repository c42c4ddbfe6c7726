"""Reads JSON Lines, JSON, Parquet, CSV and TSV files one record at a time, however they were saved."""

import codecs
import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from logicbench.core.checks import shown
from logicbench.core.errors import InputError, require

Located = tuple[str, dict[str, Any]]
"""A record, after its file and line for messages."""

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNDECODED = re.compile("[\udc80-\udcff]")
_NOT_JSON_LINES = re.compile(r"\s*(?:\[|\{\s*$)")


def read_records(path: Path) -> Iterator[Located]:
    """The records in a file, or in a folder's Parquet or JSON Lines files, in order of name."""
    if path.is_dir():
        files = sorted(path.glob("[!.]*.parquet")) or sorted(path.glob("[!.]*.jsonl"))
        if not files:
            raise InputError(f"{path} holds no .parquet or .jsonl files")
        return chain.from_iterable(map(read_records, files))
    return _parquet(path) if head_of(path).startswith(b"PAR1") else _json(path)


def head_of(path: Path) -> bytes:
    if not path.is_file():
        raise InputError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    with path.open("rb") as stream:
        return stream.read(4)


def text_lines(path: Path) -> Iterator[str]:
    """The lines, with their endings. Only CR and LF end a line: U+2028 and its like are text."""
    head = head_of(path)
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise InputError(
            f"{path} is a workbook or an archive; save it as CSV or JSON Lines, or unpack it"
        )
    unmarked = "utf-16-le" if head[1:2] == b"\0" else "utf-16-be" if head[:1] == b"\0" else "utf-8"
    encoding = next((name for mark, name in _BOMS if head.startswith(mark)), unmarked)
    errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
    with path.open(encoding=encoding, errors=errors, newline="") as stream:
        yield from _decoded(path, stream, encoding)


def _decoded(path: Path, stream: TextIO, encoding: str) -> Iterator[str]:
    number = 0
    try:
        for line in stream:
            number += 1
            if encoding == "utf-8" and not line.isascii() and _UNDECODED.search(line):
                line = _repaired(line.encode(errors="surrogateescape"))
            yield line.removeprefix("\ufeff")  # files that were joined have a mark at each join
    except UnicodeError:
        raise InputError(
            f"{path}:{number + 1}: this is not {encoding} text; save the file as UTF-8"
        ) from None


def _repaired(line: bytes) -> str:
    """A line that is not UTF-8: it holds a lone surrogate, or else it was saved by a Western Windows."""
    try:
        return line.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")


def _json(path: Path) -> Iterator[Located]:
    lines = text_lines(path)
    for number, line in enumerate(lines, 1):
        if line.strip():
            if _NOT_JSON_LINES.match(line) or (number == 1 and _goes_on(path, line)):
                yield from _document(path, "\n" * (number - 1) + "".join([line, *lines]))
            else:
                yield from _each_value(path, line, number)


def _goes_on(path: Path, first_line: str) -> bool:
    """Whether an object that was laid out by hand starts on this line, and ends on a later one."""
    return path.suffix.lower() == ".json" and first_line.rstrip().endswith((",", "{", "["))


def _document(path: Path, text: str) -> Iterator[Located]:
    return _each_value(path, text.replace("\r\n", "\n"), 1)


def _each_value(path: Path, text: str, line: int) -> Iterator[Located]:
    """The objects in `text`, which follow each other or stand in a list. It starts on line `line`."""
    first_line, counted, closing = line, 0, False
    skip: Callable[[str, int], Any] = re.compile(r"[\s,]*").match
    position = skip(text, 0).end()
    if text.startswith("[", position):
        position, closing = skip(text, position + 1).end(), True
    while position < len(text):
        line, counted = line + text.count("\n", counted, position), position
        if closing and text[position] == "]":
            position, closing = skip(text, position + 1).end(), False
            continue
        try:
            value, end = _DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            at = first_line + text.count("\n", 0, min(error.pos, len(text.rstrip())))
            fault = f"not valid JSON: {error.msg.removesuffix(' at')}, column {error.colno}"
            if path.suffix.lower() in (".csv", ".tsv"):
                fault += "; a sheet loses the rows' lists, so save them as JSON Lines or Parquet"
            raise InputError(f"{path}:{at}: {fault}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}:{line}: not valid JSON: {error}") from None
        if not isinstance(value, dict):
            raise InputError(f"{path}:{line}: expected a JSON object; got {shown(value)}")
        yield f"{path}:{line}", value
        position = skip(text, end).end()
    if closing:
        raise InputError(
            f"{path}:{line}: the list is never closed, so the file seems to be cut off"
        )


def _parquet(path: Path) -> Iterator[Located]:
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


def _agreeing(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    for key, value in pairs if len(result) < len(pairs) else ():
        if result[key] is not value and result[key] != value:
            raise ValueError(f"the key {shown(key)} has two values in one object")
    return result


_DECODER = json.JSONDecoder(object_pairs_hook=_agreeing, strict=False)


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
