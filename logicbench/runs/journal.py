"""An append-only JSON Lines file that survives a crash at any moment."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from logicbench.core.errors import InputError
from logicbench.core.files import check_version, json_line
from logicbench.models.errors import json_or_none

RUN_VERSION = 3
"""The version of every file that a run writes, apart from its results."""

Entry = dict[str, Any]


class Journal:
    """Finds entries by their `id` and `request`. It keeps only their offsets in memory."""

    def __init__(
        self, path: Path, *, is_versioned: bool = True, upgrade: Callable[[Entry], Entry] = dict
    ) -> None:
        self.path, self._is_versioned, self._upgrade = path, is_versioned, upgrade
        self._offsets: dict[tuple[str, str | None], list[int]] = defaultdict(list)
        self._end = 0
        for offset, size, entry in self._scan():
            self._offsets[entry["id"], entry.get("request")].append(offset)
            self._end = offset + size

    def __iter__(self) -> Iterator[Entry]:
        return (self._upgrade(entry) for _, _, entry in self._scan())

    def keys(self) -> list[tuple[str, str | None]]:
        return list(self._offsets)

    def has(self, id_: str, request: str | None = None) -> bool:
        return (id_, request) in self._offsets

    def entries(self, id_: str, request: str | None = None) -> list[Entry]:
        """In the order in which they were added."""
        found = []
        for offset in self._offsets.get((id_, request), ()):
            with self.path.open("rb") as stream:
                stream.seek(offset)
                found.append(self._upgrade(json.loads(stream.readline())))
        return found

    def latest(self, id_: str, request: str | None = None) -> Entry | None:
        return next(reversed(self.entries(id_, request)), None)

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
        self._offsets[entry["id"], entry.get("request")].append(self._end + len(gap))
        self._end += len(gap + line)

    def sync(self) -> None:
        with self.path.open("ab") as stream:
            os.fsync(stream.fileno())

    def repair(self) -> None:
        """Creates the file, or cuts off a torn last line, so that other programs can read it."""
        with self.path.open("ab") as stream:
            stream.truncate(self._end)

    def _scan(self) -> Iterator[tuple[int, int, Entry]]:
        if not self.path.exists():
            return
        with self.path.open("rb") as stream:
            offset = 0
            for number, line in enumerate(stream, 1):
                if line.strip():
                    entry = json_or_none(line)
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
