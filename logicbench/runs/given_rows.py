"""A user's own rows, in place of a config."""

import hashlib
import json
import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from logicbench.configs import kind_of
from logicbench.configs.source import Source
from logicbench.core.checks import shown
from logicbench.core.columns import Row, as_row, optional
from logicbench.core.errors import InputError, naming
from logicbench.core.files import json_line
from logicbench.core.parameters import COUNT
from logicbench.core.records import read_records
from logicbench.results.grading import prompt, samples_of
from logicbench.scoring.ladders import rung_of

_JOURNAL_KEYS = ("format_version", "request")


class GivenRows(Source):
    """Reads them all first, so that a row that cannot be scored is refused before any cost."""

    name = "--rows"
    accepted = {"count": COUNT}

    def __init__(self, rows: Any) -> None:
        """`rows` is the path of a file, a dataset, a DataFrame or a list."""
        self._copy = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as this object
        weakref.finalize(self, self._copy.close)
        self._offsets: dict[str, int] = {}
        digest = hashlib.sha256()
        for where, given in _located(rows):
            with naming(where):
                row = _as_stored(as_row(given))
                self._add(row)
            digest.update(json.dumps(row, sort_keys=True).encode())
        if not self._offsets:
            raise InputError(f"{rows if _is_path(rows) else 'rows'} holds no rows")
        self._ids = list(self._offsets)
        self.count, self._digest = len(self._ids), digest.hexdigest()[:16]

    def identity(self) -> dict[str, Any]:
        return {"count": self.count, "rows": self._digest}

    def row(self, position: int) -> dict[str, Any]:
        self._copy.seek(self._offsets[self._ids[position]])
        return dict(json.loads(self._copy.readline()))

    def _add(self, row: Row) -> None:
        kind = kind_of(row)
        if self._offsets and kind is not self.kind:
            raise InputError(
                f"{self.kind.name} and {kind.name} rows are mixed; run each kind on its own"
            )
        if row["id"] in self._offsets:
            raise InputError(f"the id {shown(row['id'])} appears twice; --samples asks a row again")
        prompt(row)
        unanswered = samples_of(row, None)
        if kind.rung:
            rung_of(kind, unanswered)
        self.kind_name = kind.name
        self._offsets[row["id"]] = self._copy.tell()
        self._copy.write(json_line(row).encode())


def _is_path(rows: object) -> bool:
    return isinstance(rows, str | os.PathLike)


def _located(rows: Any) -> Iterator[tuple[str, object]]:
    if _is_path(rows):
        return read_records(Path(rows))
    if isinstance(rows, Mapping) or not isinstance(rows, Iterable):
        raise InputError(
            'rows must be one split of a dataset, such as dataset["test"], a list of rows or the '
            f"path of a file; got {shown(rows)}"
        )
    if hasattr(rows, "iterrows"):  # a DataFrame
        rows = (row for _, row in rows.iterrows())
    elif hasattr(rows, "with_format"):  # a dataset, which may be set to give tensors
        rows = rows.with_format(None)
    return ((f"rows[{number}]", row) for number, row in enumerate(rows))


def _as_stored(row: Row) -> dict[str, Any]:
    if optional(row, "id") is None:
        raise InputError("a row needs an id, by which its replies are saved")
    columns = {name: value for name, value in row.items() if name not in _JOURNAL_KEYS}
    return dict(json.loads(json.dumps(columns, default=_plain)), id=str(row["id"]))


def _plain(value: Any) -> object:
    """For what JSON cannot hold: NumPy's arrays, or the dates in a user's own column."""
    return value.tolist() if hasattr(value, "tolist") else str(value)
