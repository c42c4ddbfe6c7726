"""A run's folder, and its manifest, `run.json`."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

from logicbench.core.errors import InputError
from logicbench.core.files import read_versioned, write_whole
from logicbench.models.base import Response
from logicbench.models.endpoint import SOLVER
from logicbench.results import migrations
from logicbench.runs.journal import RUN_VERSION, Journal

Manifest = dict[str, Any]
"""The `task`, each role's model, the `label`, what each role was `served_as`, whether the run has
`finished`, and for a search the rows that it chose in its `rounds`, and how its `searches` ended."""

MANIFEST, REPORT = "run.json", "report.html"
SKELETONS, RENDERED = "skeletons.jsonl", "rendered.jsonl"

_HIDDEN = "skeleton_version program entities initial_state final_state checks attempts".split()


def responses_file(role: str) -> str:
    return f"{role}-outputs.jsonl"


def read_manifest(path: Path) -> Manifest:
    """`path` is the file, or its folder."""
    file = path / MANIFEST if path.is_dir() else path
    if not file.is_file():
        raise InputError(f"{path} is not a run's folder: it has no {MANIFEST}")
    manifest = migrations.upgrade_manifest(read_versioned(file, RUN_VERSION), file.parent)
    task = manifest.get("task")
    if not (isinstance(task, dict) and "name" in task and isinstance(manifest.get(SOLVER), dict)):
        raise InputError(f"{file} is not as a run wrote it")
    return manifest


class RunFolder:
    def __init__(self, path: Path, manifest: Manifest, *, is_read_only: bool = False) -> None:
        self.path, self.manifest, self.is_read_only = path, manifest, is_read_only
        self._responses: dict[str, Journal] = {}

    @classmethod
    def open(cls, path: Path) -> "RunFolder":
        return cls(path, read_manifest(path), is_read_only=True)

    def update(self, **changes: Any) -> None:
        self.manifest |= changes
        if not self.is_read_only:
            write_whole(self.path / MANIFEST, [json.dumps(self.manifest, indent=2), "\n"])

    def responses(self, role: str = SOLVER) -> Journal:
        if role not in self._responses:
            path = self.path / responses_file(role)
            self._responses[role] = Journal(path, upgrade=migrations.upgrade_response)
        return self._responses[role]

    @cached_property
    def paid_roles(self) -> list[str]:
        """The roles whose models had replied when the folder was opened."""
        files = sorted(self.path.glob(responses_file("*")))
        roles = [file.name.removesuffix(responses_file("")) for file in files]
        return [role for role in roles if any(Response(e).has_output for e in self.responses(role))]

    @cached_property
    def skeletons(self) -> Journal:
        """The rows as `generate` prints them. A ladder's follow from their ids, and are not stored."""
        return Journal(self.path / SKELETONS, is_versioned=False)

    @cached_property
    def rendered(self) -> Journal:
        """The same rows as the solver saw them."""
        return Journal(self.path / RENDERED)


def without_hidden_state(skeleton: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in skeleton.items() if name not in _HIDDEN}
