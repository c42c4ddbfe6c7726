"""Whether a run may go on in a folder. No change may discard or mislabel a saved response."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from logicbench.configs.ladder import Ladder
from logicbench.core.checks import shown
from logicbench.core.errors import InputError
from logicbench.core.files import locked, write_whole
from logicbench.models.endpoint import SOLVER
from logicbench.results.folder import RESULTS, SUMMARY
from logicbench.runs.client import saved_response, with_usage
from logicbench.runs.folder import (
    MANIFEST,
    RENDERED,
    REPORT,
    SKELETONS,
    Manifest,
    RunFolder,
    responses_file,
)
from logicbench.runs.given_rows import GivenRows
from logicbench.runs.journal import RUN_VERSION
from logicbench.runs.tasks import Task

Identities = Mapping[str, Mapping[str, Any] | None]
"""Each role's model, or None for a role that this run does not have."""

_OF_THE_SOLVER = (RESULTS, SUMMARY, responses_file(SOLVER))
_OF_THE_ROWS = (SKELETONS, RENDERED, "programs.jsonl", responses_file("renderer"))


class Change(NamedTuple):
    part: str  # "task", a role, or its request
    key: str
    before: Any
    after: Any

    def __str__(self) -> str:
        before, after = shown(self.before), shown(self.after)
        return f"the {self.part}'s {self.key} was {before}, and is now {after}"


def earlier_run(path: Path) -> RunFolder | None:
    return RunFolder.open(path) if (path / MANIFEST).is_file() else None


@contextmanager
def claimed(path: Path, task: Task, models: Identities, label: str | None) -> Iterator[RunFolder]:
    """The folder for this run, new or resumed, with other runs locked out."""
    if path.exists() and not path.is_dir():
        raise InputError(f"--out must be a folder, and {path} is a file")
    with locked(path, "run"):
        manifest: Manifest = {"format_version": RUN_VERSION, "label": label}
        manifest |= {"task": task.identity(), **models, "finished": False}
        earlier = earlier_run(path)
        if earlier is None:
            for name in (*_OF_THE_SOLVER, *_OF_THE_ROWS):
                if (path / name).exists():
                    raise InputError(
                        f"{path} holds a {name} that no run wrote; choose another --out"
                    )
        elif changes := check_resumable(earlier, task, models):
            only_solver = all(change.part.startswith(SOLVER) for change in changes)
            for name in (*_OF_THE_SOLVER, REPORT, *(() if only_solver else _OF_THE_ROWS)):
                (path / name).unlink(missing_ok=True)
        elif task.is_search and SOLVER in earlier.paid_roles:
            manifest["rounds"] = earlier.manifest.get("rounds", [])

        folder = RunFolder(path, manifest)
        folder.update()
        for name, content in task.source.files().items():
            write_whole(path / name, [content])
        folder.responses().repair()
        if not isinstance(task.source, Ladder):
            folder.skeletons.repair()
            folder.rendered.repair()
        yield folder


def check_resumable(earlier: RunFolder, task: Task, models: Identities) -> list[Change]:
    """Returns the changes that make the folder start afresh, as it holds nothing that was paid for."""
    changes = list(task_changes(earlier.manifest["task"], task.identity()))
    for role, identity in models.items():
        changes += _differences(role, earlier.manifest.get(role), identity)
    changes = [change for change in changes if not _is_harmless(change, task, earlier)]

    only_solver = all(change.part.startswith(SOLVER) for change in changes)
    at_stake = [role for role in earlier.paid_roles if role == SOLVER or not only_solver]
    if changes and at_stake:
        raise InputError(
            f"{earlier.path} holds another run ({'; '.join(map(str, changes))}); "
            "choose another --out, or go back to those settings"
        )
    if isinstance(task.source, GivenRows) and earlier.paid_roles:
        _check_same_rows(earlier, task.source)
    return changes


def task_changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Change]:
    for key, value in json.loads(json.dumps(new)).items():  # with lists for tuples, as in `old`
        if key.endswith("_request"):
            yield from _differences(key, old.get(key), value)
        elif key in old and old[key] != value:
            yield Change("task", key, old[key], value)


def _differences(
    part: str, old: Mapping[str, Any] | None, new: Mapping[str, Any] | None
) -> Iterator[Change]:
    before, after = old or {}, new or {}
    for key in {**before, **after}:
        if before.get(key) != after.get(key):
            yield Change(part, key, before.get(key), after.get(key))


def _is_harmless(change: Change, task: Task, folder: RunFolder) -> bool:
    """A run may grow, and may lower its `max_tokens` to a limit that no saved reply has reached."""
    if (change.part, change.key) != (f"{SOLVER}_request", "max_tokens"):
        return (change.key if change.part == "task" else change.part) in task.free_keys()
    old, new = change.before, change.after
    if new is None or (old is not None and new > old):
        return False
    responses = (saved_response(entry, old) for entry in folder.responses())
    return all(
        not response.is_truncated and with_usage(response)[0].usage.output < new
        for response in responses
    )


def _check_same_rows(folder: RunFolder, given: GivenRows) -> None:
    """A generated id holds a hash of its row, but a user may edit a row and keep its id."""
    kind = given.kind
    for row in given.rows():
        saved = folder.skeletons.latest(row["id"])
        if saved and (kind.prompt(saved), kind.truth(saved)) != (kind.prompt(row), kind.truth(row)):
            raise InputError(
                f"{folder.path} holds another row with the id {shown(row['id'])}; "
                "choose another --out, or give the changed row a new id"
            )
