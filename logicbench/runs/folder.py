"""A run's folder: what it holds, and whether a run may go on in it."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from logicbench.core.checks import shown
from logicbench.core.errors import InputError
from logicbench.core.files import locked, read_versioned, write_whole
from logicbench.models.base import Response
from logicbench.models.endpoint import RENDERER, ROLES, SOLVER
from logicbench.replies.messages import TRUNCATED
from logicbench.results.folder import RESULTS, SUMMARY
from logicbench.runs.asking import with_tokens
from logicbench.runs.given_rows import GivenRows
from logicbench.runs.journal import RUN_VERSION, Journal
from logicbench.runs.tasks import TEMPLATE, Task

Manifest = dict[str, Any]
"""The task, each role's identity, the `label`, and what each role was `served_as`."""

MANIFEST, SKELETONS, REPORT = "run.json", "skeletons.jsonl", "report.html"
RENDERED, PROGRAMS = "rendered.jsonl", "programs.jsonl"
OUTPUTS = {role: f"{role}-outputs.jsonl" for role in ROLES}

_OUR_FILES = (SKELETONS, RESULTS, SUMMARY, RENDERED, PROGRAMS, *OUTPUTS.values())
_HIDDEN = "skeleton_version program entities initial_state final_state checks attempts".split()
_ONCE_IMPLIED = {"system": None, "feedback": "core"}  # what tasks meant before they had these


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.skeletons = Journal(path / SKELETONS, is_versioned=False)  # as `generate` prints them
        self.rendered = Journal(path / RENDERED)
        self.programs = Journal(path / PROGRAMS)
        self.outputs = {role: Journal(path / name) for role, name in OUTPUTS.items()}

    def is_paid(self, role: str) -> bool:
        return any(Response(entry).is_paid for entry in self.outputs[role])


def read_manifest(path: Path) -> Manifest:
    if not (path / MANIFEST).is_file():
        raise InputError(f"{path} is not a run's folder: it has no {MANIFEST}")
    return read_versioned(path / MANIFEST, RUN_VERSION)


def write_manifest(path: Path, manifest: Manifest) -> None:
    write_whole(path / MANIFEST, [json.dumps(manifest, indent=2), "\n"])


def without_hidden_state(skeleton: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in skeleton.items() if name not in _HIDDEN}


class Change(NamedTuple):
    part: str  # "task", a role, or its request
    key: str
    before: Any
    after: Any

    def __str__(self) -> str:
        before, after = shown(self.before), shown(self.after)
        return f"the {self.part}'s {self.key} was {before}, and is now {after}"


@contextmanager
def claimed(path: Path, task: Task, manifest: Manifest) -> Iterator[RunFolder]:
    """The folder for this run, new or resumed, with other runs locked out."""
    if path.exists() and not path.is_dir():
        raise InputError(f"--out must be a folder, and {path} is a file")
    with locked(path, "run"):
        folder = _resumed(path, task, manifest) if (path / MANIFEST).exists() else _new(path)
        write_manifest(path, manifest)
        for name, content in task.source.files().items():
            write_whole(path / name, [content])
        always_there = [folder.skeletons, folder.rendered, folder.outputs[SOLVER]]
        for journal in (*always_there, folder.programs, folder.outputs[RENDERER]):
            if journal.path.exists() or journal in always_there:
                journal.mend()
        yield folder


def _new(path: Path) -> RunFolder:
    for name in _OUR_FILES:
        if (path / name).exists():
            raise InputError(f"{path} holds a {name} that no run wrote; choose another --out")
    return RunFolder(path)


def _resumed(path: Path, task: Task, manifest: Manifest) -> RunFolder:
    folder = RunFolder(path)
    if conflicts := conflicts_with(folder, task, manifest):
        # A slip may be put right, as long as that discards nothing that was paid for.
        only_solver = all(change.part.startswith(SOLVER) for change in conflicts)
        if folder.is_paid(SOLVER) or (not only_solver and folder.is_paid(RENDERER)):
            raise InputError(
                f"{path} holds another run ({'; '.join(map(str, conflicts))}); "
                "choose another --out, or go back to those settings"
            )
        stale = (RESULTS, SUMMARY, OUTPUTS[SOLVER]) if only_solver else _OUR_FILES
        _delete(path, [*stale, REPORT])
        folder = RunFolder(path)  # without the entries that were just deleted

    if isinstance(task.source, GivenRows):
        _check_same_rows(folder, task.source)
    return folder


def conflicts_with(folder: RunFolder, task: Task, manifest: Manifest) -> list[Change]:
    changes = changes_between(read_manifest(folder.path), manifest)
    return [change for change in changes if not _is_harmless(change, task, folder)]


def _is_harmless(change: Change, task: Task, folder: RunFolder) -> bool:
    """A run may grow, and may lower its `max_tokens` to one that no saved reply has reached."""
    if change.part == f"{RENDERER}_request" and task.renderer == TEMPLATE:
        return True
    if (change.part, change.key) != (f"{SOLVER}_request", "max_tokens"):
        return change.key in task.free_keys()
    old, new = change.before, change.after
    if new is None or (old is not None and new > old):
        return False
    responses = (Response(entry, old) for entry in folder.outputs[SOLVER])
    outputs = (output for response in responses for output in with_tokens(response.outputs))
    return all(output.cause != TRUNCATED and output.output_tokens < new for output in outputs)


def _delete(path: Path, names: Iterable[str]) -> None:
    for name in names:
        (path / name).unlink(missing_ok=True)


def _check_same_rows(folder: RunFolder, given: GivenRows) -> None:
    """A generated id holds a hash of its row, but a user may edit a row and keep its id."""
    kind = given.kind
    for row in given.rows():
        saved = folder.rendered.get(row["id"])
        if saved and (kind.prompt(saved), kind.truth(saved)) != (kind.prompt(row), kind.truth(row)):
            raise InputError(
                f"{folder.path} holds another row with the id {shown(row['id'])}; "
                "choose another --out, or give the changed row a new id"
            )


def changes_between(old: Manifest, new: Manifest) -> Iterator[Change]:
    new = json.loads(json.dumps(new))  # with lists in place of tuples, as `old` was read
    old_task = _ONCE_IMPLIED | old.get("task", {})
    for key, value in new["task"].items():
        if key.endswith("_request"):
            yield from _differences(key, old_task.get(key), value)
        elif key in old_task and old_task[key] != value:
            yield Change("task", key, old_task[key], value)
    for role in ROLES:
        if role in new:
            yield from _differences(role, old.get(role), new[role])


def _differences(part: str, old: Manifest | None, new: Manifest | None) -> Iterator[Change]:
    before, after = old or {}, new or {}
    for key in before | after:
        if before.get(key) != after.get(key):
            yield Change(part, key, before.get(key), after.get(key))
