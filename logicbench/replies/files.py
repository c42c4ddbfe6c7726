"""Turns a file of replies into one record for each reply, whichever way the file is laid out."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from logicbench.core.checks import listed
from logicbench.core.errors import InputError
from logicbench.core.records import Located, head_of, read_records, read_sheet, text_lines
from logicbench.replies.responses import is_wrapper

ID_COLUMNS = ("custom_id", "id", "key")
"""The first that a record has is its id: a batch line's own `id` names the request."""

REPLY_COLUMNS = ("reply", "prediction", "response", "output", "completion")
WANTED = f"an id column and one of {listed(REPLY_COLUMNS)}"

_PRINTED_WRAPPER = re.compile(
    r"""[\[{] .{0,2000}? ["'] (?:role|type|choices|candidates|done) ["']:""", re.VERBOSE | re.DOTALL
)


def reply_records(path: Path) -> Iterator[Located]:
    if _is_sheet(path):
        for where, cells in read_sheet(path, _is_header, WANTED):
            yield where, {name: _unprinted(cell) for name, cell in cells.items()}
        return
    records = read_records(path)
    first_two = list(islice(records, 2))
    for where, record in chain(first_two, records):
        items = _items_in(where, record, is_whole_file=len(first_two) == 1)
        if items is None:
            yield where, record
            continue
        for number, item in enumerate(items, 1):
            yield f"{where}, item {number}", item if isinstance(item, dict) else {}


def by_column(record: dict[str, Any]) -> dict[str, Any]:
    return {column_name(name): value for name, value in record.items()}


def column_name(written: str) -> str:
    return written.strip().casefold()


def _is_sheet(path: Path) -> bool:
    if head_of(path).startswith(b"PAR1"):
        return False
    first_line = next((line.lstrip() for line in text_lines(path) if line.strip()), "{")
    is_json = first_line.startswith(("{", "[")) or "json" in path.suffix.lower()
    return path.suffix.lower() in (".csv", ".tsv") or not is_json


def _is_header(cells: Iterable[str]) -> bool:
    names = set(map(column_name, cells))
    return "id" in names and not names.isdisjoint(REPLY_COLUMNS)


def _unprinted(cell: str) -> Any:
    """A cell holds only text, so messages or a response stand in it as JSON, or as Python prints."""
    if not _PRINTED_WRAPPER.match(cell):
        return cell
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):  # of odd escapes in a model's text
                value = parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        return value if is_wrapper(value) else cell
    return cell


def _items_in(where: str, record: dict[str, Any], *, is_whole_file: bool) -> list[Any] | None:
    """The records inside `record`, or None if it is itself one."""
    columns = by_column(record)
    replies = [columns[name] for name in REPLY_COLUMNS if name in columns]
    if replies and isinstance(columns.get("id"), dict | list):
        return _transposed(where, columns, columns["id"])
    if "id" in columns or "custom_id" in columns:
        return None
    if replies:  # without an id column, it can only be pandas' columns with the id as their index
        is_indexed = is_whole_file and "key" not in columns and isinstance(replies[0], dict)
        if not is_indexed or is_wrapper(replies[0]):
            return None
        ids = {id_: id_ for id_ in replies[0]}
        return _transposed(where, columns | {"id": ids}, ids)
    if "key" in columns:
        return None
    if isinstance(columns.get("columns"), list) and isinstance(columns.get("data"), list):
        return [_named(columns["columns"], cells) for cells in columns["data"]]  # pandas' "split"
    lists = [value for value in record.values() if _is_list_of_records(value)]
    if len(lists) == 1:  # {"model": ..., "predictions": [...]}
        return list(lists[0])
    if is_whole_file or len(record) == 1:  # {id: reply}
        return [_under_id(id_, value) for id_, value in record.items()]
    return None


def _transposed(where: str, columns: dict[str, Any], ids: Any) -> list[dict[str, Any]]:
    """From {"id": {"0": ...}, "reply": {"0": ...}}, which pandas writes, or the same with lists."""
    labels = ids.keys() if isinstance(ids, dict) else range(len(ids))
    whole = {}
    for name, cells in columns.items():
        is_column = isinstance(cells, type(ids)) and len(cells) == len(ids)
        if is_column and (isinstance(cells, list) or cells.keys() == labels):
            whole[name] = cells
        elif name in REPLY_COLUMNS:
            raise InputError(f"{where}: the column {name} must have one entry for each id")
    return [{name: cells[label] for name, cells in whole.items()} for label in labels]


def _named(names: list[Any], cells: object) -> dict[str, Any]:
    if not isinstance(cells, list) or len(cells) != len(names):
        return {}
    return dict(zip(map(str, names), cells, strict=True))


def _is_list_of_records(value: object) -> bool:
    if not (isinstance(value, list) and value and isinstance(value[0], dict)):
        return False
    return not by_column(value[0]).keys().isdisjoint(ID_COLUMNS)


def _under_id(id_: str, value: object) -> dict[str, Any]:
    """`value` is a reply or, in pandas' "index" layout, the rest of a record."""
    if isinstance(value, dict):
        columns = by_column(value)
        has_own_id = "id" in columns and not columns.keys().isdisjoint(REPLY_COLUMNS)
        if "reply" in columns or (has_own_id and not is_wrapper(value)):
            return {"id": id_} | columns
    return {"id": id_, "reply": value}
