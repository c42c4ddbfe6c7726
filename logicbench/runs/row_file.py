"""Rows from a user's file, in place of a config."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from logicbench.configs import kind_of
from logicbench.core.checks import shown
from logicbench.core.columns import optional
from logicbench.core.errors import InputError, naming
from logicbench.core.records import Located, read_records
from logicbench.results.grading import prompt, score
from logicbench.runs.climbing import place_of
from logicbench.scoring.kind import Kind

_JOURNAL_KEYS = ("format_version", "request")


class RowFile:
    """Reads the whole file first, so that a row that cannot be scored is refused before any cost."""

    name = "--rows"
    accepted = ("count",)

    def __init__(self, path: Path) -> None:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise InputError(f"a run reads its rows twice, so save {path} as a file first")
        self._path = path
        ids, digest = set[str](), hashlib.sha256()
        first_kind: Kind | None = None
        for where, row in self._rows():
            with naming(where):
                kind = kind_of(row)
                first_kind = first_kind or kind
                if kind is not first_kind:
                    raise InputError(
                        f"{first_kind.name} and {kind.name} rows are mixed; run each kind on its own"
                    )
                if row["id"] in ids:
                    raise InputError(
                        f"the id {shown(row['id'])} appears twice; --samples asks a row again"
                    )
                prompt(row)
                score(row, None)
                place_of(kind, row)
            ids.add(row["id"])
            digest.update(json.dumps(row, sort_keys=True).encode())
        if first_kind is None:
            raise InputError(f"{path} holds no rows")
        self.kind, self.count = first_kind, len(ids)
        self._digest = digest.hexdigest()[:16]

    def identity(self) -> dict[str, Any]:
        return {"count": self.count, "rows": self._digest}

    def rows(self) -> Iterator[dict[str, Any]]:
        return (row for _, row in self._rows())

    skeletons = rows

    def _rows(self) -> Iterator[Located]:
        for where, row in read_records(self._path):
            if optional(row, "id") is None:
                raise InputError(f"{where}: a row needs an id, by which its replies are saved")
            columns = {name: value for name, value in row.items() if name not in _JOURNAL_KEYS}
            # A user's own Parquet columns may hold what JSON cannot, such as dates.
            yield where, json.loads(json.dumps(columns, default=str)) | {"id": str(row["id"])}
