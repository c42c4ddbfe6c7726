"""A run's folder, and what it holds."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from logicbench.core.errors import InputError
from logicbench.core.files import json_line, read_versioned, write_whole
from logicbench.runs.journal import RUN_VERSION, Entry, Journal
from logicbench.runs.roles import ROLES

Manifest = dict[str, Any]
"""The task, and each role's identity."""

MANIFEST, SKELETONS, REPORT = "run.json", "skeletons.jsonl", "report.html"
RENDERED, PROGRAMS = "rendered.jsonl", "programs.jsonl"
OUTPUTS = {role: f"{role}-outputs.jsonl" for role in ROLES}

_HIDDEN = "skeleton_version program entities initial_state final_state checks attempts".split()


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.rendered = Journal(path / RENDERED)
        self.programs = Journal(path / PROGRAMS)
        self.outputs = {role: Journal(path / name) for role, name in OUTPUTS.items()}

    def manifest(self) -> Manifest:
        if not (self.path / MANIFEST).is_file():
            raise InputError(f"{self.path} is not a run's folder: it has no {MANIFEST}")
        return read_versioned(self.path / MANIFEST, RUN_VERSION)

    def rows(self) -> Iterator[dict[str, Any]]:
        """The rows as they were first made, so that a run outlives a change of generator."""
        return (row for _, row in self.rows_with_offsets())

    def rows_with_offsets(self) -> Iterator[tuple[int, dict[str, Any]]]:
        with (self.path / SKELETONS).open("rb") as stream:
            offset = 0
            for line in stream:
                if line.strip():
                    yield offset, _without_hidden_state(line)
                offset += len(line)

    def row_at(self, offset: int) -> dict[str, Any]:
        with (self.path / SKELETONS).open("rb") as stream:
            stream.seek(offset)
            return _without_hidden_state(stream.readline())

    def has_rows(self, count: int | None) -> bool:
        try:
            return sum(1 for _ in self.rows()) == count
        except (FileNotFoundError, InputError):
            return False

    def write_rows(self, skeletons: Iterable[dict[str, Any]]) -> None:
        write_whole(self.path / SKELETONS, map(json_line, skeletons))

    def responses(self, role: str) -> Iterator[Entry]:
        """The entries that were paid for."""
        return (entry for entry in self.outputs[role] if "response" in entry)

    def is_paid(self, role: str) -> bool:
        return any(self.responses(role))


def _without_hidden_state(line: bytes) -> dict[str, Any]:
    try:
        return {name: value for name, value in json.loads(line).items() if name not in _HIDDEN}
    except (ValueError, AttributeError):
        raise InputError(f"{SKELETONS} is damaged; run its task again to make it anew") from None
