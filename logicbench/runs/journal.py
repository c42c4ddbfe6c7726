"""An append-only JSON Lines file that survives a crash at any moment."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from logicbench.core.errors import InputError
from logicbench.core.files import check_version, json_line
from logicbench.models.faults import parsed

RUN_VERSION = 2
"""The version of every file that a run writes, apart from its results.

Version 1 reads the same. It stored the rows that were never asked too, and had no functions.
"""

Entry = dict[str, Any]


class Journal:
    """Finds entries by `id` and `request`; a later one hides an earlier. Keeps only their offsets."""

    def __init__(self, path: Path, *, is_versioned: bool = True) -> None:
        self.path, self._is_versioned = path, is_versioned
        self._offsets: dict[tuple[str, str | None], int] = {}
        self._end = 0
        for offset, size, entry in self._scan():
            self._offsets[entry["id"], entry.get("request")] = offset
            self._end = offset + size

    def __iter__(self) -> Iterator[Entry]:
        return (entry for _, _, entry in self._scan())

    def has(self, id_: str) -> bool:
        return (id_, None) in self._offsets

    def get(self, id_: str, request: str | None = None) -> Entry | None:
        if (offset := self._offsets.get((id_, request))) is None:
            return None
        with self.path.open("rb") as stream:
            stream.seek(offset)
            entry: Entry = json.loads(stream.readline())
        return entry

    def add(self, entry: Mapping[str, Any]) -> None:
        """From here on the entry outlives this process. `sync` makes it outlive the machine."""
        version = {"format_version": RUN_VERSION} if self._is_versioned else {}
        line = json_line({**version, **entry}).encode()
        with self.path.open("ab+") as stream:
            stream.truncate(self._end)  # drops what a crash or a full disk left half written
            stream.seek(max(0, self._end - 1))
            # The last entry may be whole, and lack only its newline.
            gap = b"" if stream.read(1) in (b"", b"\n") else b"\n"
            stream.write(gap + line)
        self._offsets[entry["id"], entry.get("request")] = self._end + len(gap)
        self._end += len(gap + line)

    def sync(self) -> None:
        with self.path.open("ab") as stream:
            os.fsync(stream.fileno())

    def mend(self) -> None:
        """Create the file, or cut off a torn last line, so that other programs can read it."""
        with self.path.open("ab") as stream:
            stream.truncate(self._end)

    def _scan(self) -> Iterator[tuple[int, int, Entry]]:
        if not self.path.exists():
            return
        with self.path.open("rb") as stream:
            offset = 0
            for number, line in enumerate(stream, 1):
                if line.strip():
                    entry = parsed(line)
                    if entry is None and not stream.read(4096).strip():
                        return  # a crash tore the last line
                    yield offset, len(line), self._checked(f"{self.path}:{number}", entry)
                offset += len(line)

    def _checked(self, where: str, entry: object) -> Entry:
        if self._is_versioned and entry is not None:
            check_version(where, entry, RUN_VERSION)
        if not (
            isinstance(entry, dict)
            and isinstance(entry.get("id"), str)
            and isinstance(entry.get("request"), str | None)
        ):
            raise InputError(f"{where}: this line is damaged; delete it to ask again")
        return entry
