"""Whether a run may go on in a folder, or borrow another run's text."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from logicbench.core.checks import shown
from logicbench.core.errors import InputError
from logicbench.core.files import locked, write_whole
from logicbench.core.records import read_records
from logicbench.core.terminal import counted, progress
from logicbench.results.folder import RESULTS, SUMMARY
from logicbench.runs.folder import (
    MANIFEST,
    OUTPUTS,
    PROGRAMS,
    RENDERED,
    REPORT,
    SKELETONS,
    Manifest,
    RunFolder,
)
from logicbench.runs.journal import RUN_VERSION
from logicbench.runs.roles import RENDERER, ROLES, SOLVER, Role
from logicbench.runs.row_file import RowFile
from logicbench.runs.tasks import TEMPLATE, Task

_OUR_FILES = (SKELETONS, RESULTS, SUMMARY, RENDERED, PROGRAMS, *OUTPUTS.values())
_FREE_SETTINGS = ("samples", "all_rungs")  # they ask for more or less, and change no request
_FIRST_RELEASE = {"system": None}  # what its tasks meant by the settings that they lacked


class _Change(NamedTuple):
    part: str  # "task", or a role
    key: str
    before: object
    after: object

    def __str__(self) -> str:
        before, after = shown(self.before), shown(self.after)
        return f"the {self.part}'s {self.key} was {before}, and is now {after}"


@contextmanager
def claimed(
    path: Path, task: Task, roles: Mapping[str, Role], lender: RunFolder | None
) -> Iterator[RunFolder]:
    """The folder for this run, new or resumed, with its rows in it and other runs locked out."""
    if path.exists() and not path.is_dir():
        raise InputError(f"--out must be a folder, and {path} is a file")
    if lender and path.resolve() == lender.path.resolve():
        raise InputError(
            "--rendered-from and --out are the same folder; give the new run its own --out"
        )
    manifest = _as_saved(
        {
            "format_version": RUN_VERSION,
            "task": task.identity(),
            RENDERER: borrowed_renderer(lender, task) if lender else None,
            **{name: role.identity() for name, role in roles.items()},
        }
    )
    with locked(path, "run"):
        folder = _resumed(path, task, manifest) if (path / MANIFEST).exists() else _new(path)
        write_whole(path / MANIFEST, [json.dumps(manifest, indent=2), "\n"])
        always_there = (folder.rendered, folder.outputs[SOLVER])
        for journal in (folder.rendered, folder.programs, *folder.outputs.values()):
            if journal.path.exists() or journal in always_there:
                journal.mend()
        if not folder.has_rows(task.source.count):
            with progress("making rows", task.source.count) as advance:
                folder.write_rows(counted(_skeletons(task, lender), advance))
        yield folder


def _skeletons(task: Task, lender: RunFolder | None) -> Iterator[dict[str, Any]]:
    if lender:
        return (row for _, row in read_records(lender.path / SKELETONS))
    return task.source.skeletons()


def _new(path: Path) -> RunFolder:
    for name in _OUR_FILES:
        if (path / name).exists():
            raise InputError(f"{path} holds a {name} that no run wrote; choose another --out")
    return RunFolder(path)


def _resumed(path: Path, task: Task, manifest: Manifest) -> RunFolder:
    folder, selection = RunFolder(path), task.selection()
    changes = list(_changes(folder.manifest(), manifest))
    harmless = [*selection, *_FREE_SETTINGS]
    conflicts = [change for change in changes if change.key not in harmless]

    if conflicts:
        # A slip may be put right, as long as that discards nothing that was paid for.
        only_solver = all(change.part == SOLVER for change in conflicts)
        if folder.is_paid(SOLVER) or (not only_solver and folder.is_paid(RENDERER)):
            raise InputError(
                f"{path} holds another run ({'; '.join(map(str, conflicts))}); "
                "choose another --out, or go back to those settings"
            )
        stale = (RESULTS, SUMMARY, OUTPUTS[SOLVER]) if only_solver else _OUR_FILES
        _delete(path, [*stale, REPORT])
        folder = RunFolder(path)  # without the entries that were just deleted

    if any(change.key in selection for change in changes):
        if isinstance(task.source, RowFile):
            _check_same_rows(folder, task.source)
        _delete(path, [SKELETONS])
    return folder


def _delete(path: Path, names: Iterable[str]) -> None:
    for name in names:
        (path / name).unlink(missing_ok=True)


def _check_same_rows(folder: RunFolder, file: RowFile) -> None:
    """A generated id holds a hash of its row, but a user may edit a row and keep its id."""
    kind = file.kind
    for row in file.rows():
        saved = folder.rendered.get(row["id"])
        if saved and (kind.prompt(saved), kind.truth(saved)) != (kind.prompt(row), kind.truth(row)):
            raise InputError(
                f"{folder.path} holds another row with the id {shown(row['id'])}; "
                "choose another --out, or give the changed row a new id"
            )


def borrowed_renderer(lender: RunFolder, task: Task) -> dict[str, Any]:
    """The identity of the renderer in `lender`, which must have rendered all of the task's rows."""
    theirs = lender.manifest()
    wanted = _as_saved({"task": {"name": task.source.name, **task.source.identity()}})
    if change := next(_changes(theirs, wanted), None):
        raise InputError(f"{lender.path} holds other rows than the task asks for ({change})")
    digest = hashlib.sha256()
    for row in lender.rows():
        if (rendered := lender.rendered.get(row["id"])) is None:
            raise InputError(
                f"{lender.path} has not rendered {row['id']}; run its task again to finish it"
            )
        digest.update(json.dumps([row["id"], rendered.get("prompt")]).encode())
    return {**(theirs[RENDERER] or {"model": TEMPLATE}), "borrowed_text": digest.hexdigest()[:16]}


def _as_saved(manifest: Manifest) -> Manifest:
    """With lists in place of tuples, so that it equals what is read back."""
    return dict(json.loads(json.dumps(manifest)))


def _changes(old: Manifest, new: Manifest) -> Iterator[_Change]:
    old_task = _FIRST_RELEASE | old.get("task", {})
    for key, value in new["task"].items():
        if key in old_task and old_task[key] != value:
            yield _Change("task", key, old_task[key], value)
    for role in ROLES:
        if role in new:
            before, after = old.get(role) or {}, new[role] or {}
            for key in before | after:
                if before.get(key) != after.get(key):
                    yield _Change(role, key, before.get(key), after.get(key))
