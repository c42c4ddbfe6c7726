"""A run's folder: what it holds, who may write to it, and whether a run may go on in it."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from logicbench.core.checks import shown
from logicbench.core.errors import InputError
from logicbench.core.files import json_line, locked, read_versioned, write_whole
from logicbench.core.records import read_records
from logicbench.runs.journal import RUN_VERSION, Journal
from logicbench.runs.roles import RENDERER, SOLVER
from logicbench.runs.tasks import TEMPLATE, Task
from logicbench.scoring.results import RESULTS, SUMMARY

Manifest = dict[str, Any]
"""The task, and each role's identity."""

MANIFEST, SKELETONS = "run.json", "skeletons.jsonl"
_HIDDEN = (
    "skeleton_version",
    "program",
    "entities",
    "initial_state",
    "final_state",
    "checks",
    "attempts",
)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.rendered = Journal(path / "rendered.jsonl")
        self.programs = Journal(path / "programs.jsonl")
        self.outputs = {
            role: Journal(path / f"{role}-outputs.jsonl") for role in (RENDERER, SOLVER)
        }

    def manifest(self) -> Manifest:
        if not (self.path / MANIFEST).is_file():
            raise InputError(f"{self.path} is not a run's folder: it has no {MANIFEST}")
        return read_versioned(self.path / MANIFEST, RUN_VERSION)

    def rows(self) -> Iterator[dict[str, Any]]:
        """The rows as they were first made, so that a run outlives a change of generator. Hidden state stays here."""
        for _, skeleton in read_records(self.path / SKELETONS):
            yield {column: value for column, value in skeleton.items() if column not in _HIDDEN}

    def has_rows(self, count: int | None) -> bool:
        try:
            return sum(1 for _ in self.rows()) == count
        except InputError:
            return False

    def write_rows(self, skeletons: Iterable[dict[str, Any]]) -> None:
        write_whole(self.path / SKELETONS, map(json_line, skeletons))

    def is_paid(self, role: str) -> bool:
        return any("response" in entry for entry in self.outputs[role])


@contextmanager
def claimed(path: Path, manifest: Manifest) -> Iterator[RunFolder]:
    """The folder for a run of `manifest`, new or to be resumed, with other runs locked out."""
    if path.exists() and not path.is_dir():
        raise InputError(f"--out must be a folder, and {path} is a file")
    with locked(path, "run"):
        ours = (
            SKELETONS,
            RESULTS,
            SUMMARY,
            "rendered.jsonl",
            "programs.jsonl",
            f"{RENDERER}-outputs.jsonl",
            f"{SOLVER}-outputs.jsonl",
        )
        manifest = json.loads(json.dumps({"format_version": RUN_VERSION, **manifest}))
        resumed = (path / MANIFEST).exists()
        if not resumed and (clash := next((name for name in ours if (path / name).exists()), None)):
            raise InputError(f"{path} holds a {clash} that no run wrote; choose another --out")
        folder = RunFolder(path)
        if resumed and (changes := _changes(folder.manifest(), manifest)):
            # A slip may be put right as long as that discards nothing that was paid for.
            stale = [SOLVER] if all(part == SOLVER for part, _ in changes) else [RENDERER, SOLVER]
            if any(map(folder.is_paid, stale)):
                what = "; ".join(change for _, change in changes)
                raise InputError(
                    f"{path} holds another run ({what}); choose another --out, or go back to those settings"
                )
            for name in ours if RENDERER in stale else (RESULTS, SUMMARY):
                (path / name).unlink(missing_ok=True)
            folder = RunFolder(path)  # without the entries that were just deleted
        write_whole(path / MANIFEST, [json.dumps(manifest, indent=2), "\n"])
        for journal in (folder.rendered, folder.programs, *folder.outputs.values()):
            if journal.path.exists() or journal in (folder.rendered, folder.outputs[SOLVER]):
                journal.mend()
        yield folder


def borrowed_renderer(lender: RunFolder, task: Task) -> dict[str, Any]:
    """The identity of the renderer in `lender`, which must have rendered every one of the task's rows."""
    theirs, wanted = (
        lender.manifest(),
        json.loads(json.dumps({"name": task.source.name, **task.source.identity()})),
    )
    for _, change in islice(_changes(theirs, {"task": wanted}), 1):
        raise InputError(f"{lender.path} holds other rows than the task asks for ({change})")
    digest = hashlib.sha256()
    for row in lender.rows():
        if (rendered := lender.rendered.get(row["id"])) is None:
            raise InputError(
                f"{lender.path} has not rendered {row['id']}; run its task again to finish it"
            )
        digest.update(json.dumps([row["id"], rendered.get("prompt")]).encode())
    return {**(theirs[RENDERER] or {"model": TEMPLATE}), "borrowed_text": digest.hexdigest()[:16]}


def _changes(old: Manifest, new: Manifest) -> list[tuple[str, str]]:
    """Each part that differs, and how. A task setting that the old version lacked is not a change."""
    changes = []
    for part in (part for part in ("task", RENDERER, SOLVER) if part in new):
        before, after = old.get(part) or {}, new[part] or {}
        for key in (
            [key for key in after if key in before] if part == "task" else {**before, **after}
        ):
            if before.get(key) != after.get(key):
                changes.append(
                    (
                        part,
                        f"the {part}'s {key} was {shown(before.get(key))}, and is now {shown(after.get(key))}",
                    )
                )
    return changes
