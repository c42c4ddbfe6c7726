"""An append-only JSON Lines file that survives a crash at any moment."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from logicbench.core.errors import InputError
from logicbench.core.files import check_version, json_line

RUN_VERSION = 1
"""The version of every file that a run writes, apart from its results."""

Entry = dict[str, Any]


class Journal:
    """Finds entries by `id` and `request`; a later one hides an earlier. Keeps only their offsets."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._offsets: dict[tuple[str, str | None], int] = {}
        self._end = 0
        for offset, size, entry in self._scan():
            self._offsets[entry["id"], entry.get("request")] = offset
            self._end = offset + size

    def __iter__(self) -> Iterator[Entry]:
        return (entry for _, _, entry in self._scan())

    def get(self, id_: str, request: str | None = None) -> Entry | None:
        if (offset := self._offsets.get((id_, request))) is None:
            return None
        with self.path.open("rb") as stream:
            stream.seek(offset)
            entry: Entry = json.loads(stream.readline())
        return entry

    def add(self, entry: Entry) -> None:
        """From here on the entry outlives this process. `sync` makes it outlive the machine."""
        line = json_line({"format_version": RUN_VERSION, **entry}).encode()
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
                    where = f"{self.path}:{number}"
                    try:
                        entry = json.loads(line)
                    except ValueError:
                        if not stream.read(4096).strip():  # a crash tore the last line
                            return
                        raise InputError(
                            f"{where}: this line is damaged; delete it to ask again"
                        ) from None
                    check_version(where, entry, RUN_VERSION)
                    yield offset, len(line), entry
                offset += len(line)
