"""Reads the ids and the replies in a file, whichever way it is laid out."""

import ast
import json
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from logicbench.core.checks import listed, shown
from logicbench.core.columns import spelt
from logicbench.core.errors import InputError, naming, require
from logicbench.core.records import (
    SHEET_SUFFIXES,
    Located,
    is_parquet,
    read_records,
    read_sheet,
    text_lines,
)
from logicbench.core.status import Status
from logicbench.replies.messages import (
    FINISH_FIELDS,
    failure,
    fields_of,
    finish_reason,
    finished,
    keyword,
    status_of,
)
from logicbench.replies.reply import FULL_CELL, Reply, Usage
from logicbench.replies.responses import (
    NOT_A_RESPONSE,
    is_wrapper,
    read_replies,
    unknown_shape,
    unwrapped,
)

_ID_COLUMNS = ("custom_id", "id", "key")
"""The first that a record has is its id: a batch line's own `id` names the request."""

_REPLY_COLUMNS = ("reply", "prediction", "response", "output", "completion")
_WANTED = f"an id column and one of {listed(_REPLY_COLUMNS)}"

_SEPARATORS = re.compile(r"[\s_-]+")
_OF_TWO_WORDS = {name.replace("_", ""): name for name in ("custom_id", *FINISH_FIELDS)}
_MAX_CELL_LENGTH = 32_767  # in Excel, which drops the rest without a word

_PRINTED_WRAPPER = re.compile(
    r"""[\[{] .{0,2000}?  # a list or a dict, with a key that wrappers have
        ["'] (?:role|type|choices|candidates|done|text|generated_text|request_id) ["']:""",
    re.VERBOSE | re.DOTALL,
)


class ReplyRecord(NamedTuple):
    """One line of a file of replies."""

    where: str  # the file and line, for messages
    id: str
    replies: list[Reply]
    sample: int | None  # the number of its first sample, if the file gives one


def read_reply_file(path: Path) -> Iterator[ReplyRecord]:
    if path.suffix.lower() == ".eval" and path.is_file():
        records = _inspect_log(path)
    else:
        records = _sheet_records(path) if _is_sheet(path) else _records(path)
    for where, record in records:
        with naming(where):
            id_, replies = _id_and_replies(record)
        columns = _by_column(record)
        yield ReplyRecord(where, id_, replies, _count(columns.get("sample", columns.get("epoch"))))


def _count(value: object) -> int | None:
    """A whole number, which a sheet holds as text."""
    text = spelt(value).strip()
    return int(text) if text.isdecimal() and len(text) < 19 else None


def _inspect_log(path: Path) -> Iterator[Located]:
    require("inspect_ai", extra="inspect")
    from inspect_ai.log import read_eval_log_samples

    try:
        samples = read_eval_log_samples(path, all_samples_required=False, format="eval")
        for number, sample in enumerate(samples, 1):
            fields = {"id", "epoch", "output", "error"}
            yield f"{path}, item {number}", sample.model_dump(include=fields)
    except (ValueError, KeyError, RuntimeError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a whole log of Inspect: {error}") from None


def _sheet_records(path: Path) -> Iterator[Located]:
    for where, cells in read_sheet(path, _is_header, _WANTED):
        record = {name: _unprinted(cell) if cell else None for name, cell in cells.items()}
        for name, cell in cells.items():
            if _column_name(name) in _REPLY_COLUMNS and _is_full(cell):
                warnings.warn(
                    f"{path} has replies of just {_MAX_CELL_LENGTH:,} characters, so a spreadsheet "
                    "has cut them, and they count as truncated; score the original file",
                    stacklevel=1,
                )
                record[name] = Reply(cell, Status.TRUNCATED, finish_reason=FULL_CELL)
        yield where, record


def _is_full(cell: str) -> bool:
    """Excel counts an emoji as two characters, and saving may write a line break as two."""
    units = len(cell.encode("utf-16-le", "surrogatepass")) // 2
    return _MAX_CELL_LENGTH in (len(cell), units, units - cell.count("\r\n"))


def _records(path: Path) -> Iterator[Located]:
    """One record for each reply."""
    records = read_records(path)
    first_two = list(islice(records, 2))
    for where, record in chain(first_two, records):
        items = _items_in(where, record, is_whole_file=len(first_two) == 1)
        if items is None:
            yield where, record
            continue
        for number, item in enumerate(items, 1):
            yield f"{where}, item {number}", item if isinstance(item, dict) else {}


def _by_column(record: dict[str, Any]) -> dict[str, Any]:
    return {_column_name(name): value for name, value in record.items()}


def _column_name(written: str) -> str:
    """The same for "Finish Reason", "finish-reason" and "finishReason"."""
    name = written.strip().casefold()
    return _OF_TWO_WORDS.get(_SEPARATORS.sub("", name), name)


def _is_sheet(path: Path) -> bool:
    suffix = path.suffix.lower()
    if is_parquet(path) or "json" in suffix:
        return False
    if suffix in SHEET_SUFFIXES:
        return True
    first_line = next(
        (line.lstrip() for line in text_lines(path, is_sheet=True) if line.strip()), "{"
    )
    return not first_line.startswith(("{", "["))


def _is_header(cells: Iterable[str]) -> bool:
    names = set(map(_column_name, cells))
    return bool(names & {"id", "custom_id"}) and not names.isdisjoint(_REPLY_COLUMNS)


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
    columns = _by_column(record)
    if isinstance(doc := columns.get("doc"), dict) and isinstance(columns.get("resps"), list):
        # lm-eval's log has the whole row, and a list of samples for its one request.
        return [{"id": doc.get("id"), "reply": texts} for texts in columns["resps"]]
    replies = [columns[name] for name in _REPLY_COLUMNS if name in columns]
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
        elif name in _REPLY_COLUMNS:
            raise InputError(f"{where}: the column {name} must have one entry for each id")
    return [{name: cells[label] for name, cells in whole.items()} for label in labels]


def _named(names: list[Any], cells: object) -> dict[str, Any]:
    if not isinstance(cells, list) or len(cells) != len(names):
        return {}
    return dict(zip(map(str, names), cells, strict=True))


def _is_list_of_records(value: object) -> bool:
    if not (isinstance(value, list) and value and isinstance(value[0], dict)):
        return False
    return not _by_column(value[0]).keys().isdisjoint(_ID_COLUMNS)


def _under_id(id_: str, value: object) -> dict[str, Any]:
    """`value` is a reply or, in pandas' "index" layout, the rest of a record."""
    if isinstance(value, dict):
        columns = _by_column(value)
        has_own_id = "id" in columns and not columns.keys().isdisjoint(_REPLY_COLUMNS)
        if "reply" in columns or (has_own_id and not is_wrapper(value)):
            return {"id": id_} | columns
    return {"id": id_, "reply": value}


def _id_and_replies(record: dict[str, Any]) -> tuple[str, list[Reply]]:
    columns = _by_column(record)
    id_column = next((name for name in _ID_COLUMNS if name in columns), None)
    given = [name for name in _REPLY_COLUMNS if name in columns]
    if "format_version" in columns and "programs" in {
        **columns,
        **fields_of(columns.get("extras")),
    }:
        raise InputError("the replies of this run are programs; check it with `logicbench rescore`")
    is_text = any(isinstance(columns[name], str | Reply) for name in given)
    if id_column == "custom_id" and not (is_text or "reply" in given):
        replies = _in_batch_line(columns)
    elif id_column and given in ([], ["output"], ["response"]) and (choices := unwrapped(record)):
        replies = choices  # the record is a response that was given the row's id
    elif id_column and given:
        replies = _in_column(record, given)
    elif id_column and columns.get("error"):
        replies = [failure(columns["error"])]
    else:
        raise InputError(f"expected {_WANTED}; got {listed(list(map(shown, record))) or 'nothing'}")
    id_ = columns[id_column]
    if not isinstance(id_, str | int) or not str(id_).strip():
        raise InputError(f"the id must be the row's id, as text; got {shown(id_)}")
    return str(id_).strip(), [_with_columns(reply, columns) for reply in replies]


def _in_batch_line(columns: dict[str, Any]) -> list[Reply]:
    response = columns.get("response") or columns.get("result")
    replies = unwrapped(columns)
    if replies is None and isinstance(response, dict):
        raise InputError(unknown_shape(response))
    if replies is None:
        raise InputError(
            "a batch line needs a response or an error; is this the batch's input file?"
        )
    # With any other status, a body that is no response is a gateway's page, and so a failure.
    if isinstance(response, dict) and response.get("status_code") == 200:
        body = response.get("body")
        if body and isinstance(body, dict) and replies[0].error == NOT_A_RESPONSE:
            raise InputError(unknown_shape(body))
    return replies


def _in_column(record: dict[str, Any], given: list[str]) -> list[Reply]:
    names = ["reply"] if "reply" in given else given
    reply, *rivals = (value for name, value in record.items() if _column_name(name) in names)
    if any(rival is not reply and rival != reply for rival in rivals):
        raise InputError(
            f"the columns {listed(given)} hold different replies; call only the right one reply"
        )
    if isinstance(reply, dict) and reply.keys() == {"error"}:  # Ollama's is just text
        return [failure(reply["error"])]
    return read_replies(reply)


def _with_columns(reply: Reply, columns: dict[str, Any]) -> Reply:
    """Adds what the columns beside a reply say of its tokens, and of how it ended."""
    if reply.usage == Usage():
        tokens = (_count(columns.get(f"{part}_tokens")) for part in ("input", "output"))
        sent, received = (count or 0 for count in tokens)
        reply = replace(reply, usage=Usage(input=sent, output=received))
    status = keyword(columns.get("status"))
    if reply.status == Status.MISSING:
        if status == Status.UNREADABLE or finish_reason(columns):  # the model replied with no text
            reply = replace(reply, status=None)
    elif reply.status:
        return reply
    if columns.get("error") and reply.text in (None, "") and status != Status.REFUSED:
        reply = failure(columns["error"])
    reply = finished(reply, columns)
    if status in (Status.TRUNCATED, Status.REFUSED, Status.FAILED, Status.MISSING):
        return replace(reply, status=Status(status))
    # Some harnesses call their finish reason a status.
    return finished(reply, {"finish_reason": status}) if status_of(status) else reply
