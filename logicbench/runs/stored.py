"""Opens stored results, grading a run's saved responses again if it has no results of its own."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from logicbench.core.checks import shown
from logicbench.core.errors import InputError
from logicbench.core.files import read_versioned
from logicbench.models.endpoint import SOLVER
from logicbench.models.session import Session
from logicbench.results import migrations
from logicbench.results.folder import RESULTS, SUMMARY, has_results, read_samples
from logicbench.results.result import Result
from logicbench.runs.folder import (
    MANIFEST,
    RunFolder,
    read_manifest,
    responses_file,
    without_hidden_state,
)
from logicbench.runs.given_rows import GivenRows
from logicbench.runs.journal import RUN_VERSION
from logicbench.runs.result import AnyPath
from logicbench.runs.retelling.renderer import saved_wording
from logicbench.runs.runner import Runner
from logicbench.runs.suite import PARTS, is_suite
from logicbench.runs.tasks import Task, has_own_rows, open_task, stored_keys


def as_folder(given: object) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"expected a run's result or the path of a folder; got {shown(given)}")
    return Path(given).expanduser()


def run_folders(folder: Path) -> list[Path]:
    """A suite's parts, or else the folder itself."""
    return [folder / name for name in PARTS] if is_suite(folder) else [folder]


def open_results(given: AnyPath) -> list[Result]:
    """One result, or those of a suite's parts."""
    folder = as_folder(given)
    return [replace(_open(path), path=folder) for path in run_folders(folder)]


def open_each(folders: Sequence[AnyPath]) -> list[Result]:
    """A folder that is given twice counts once."""
    distinct = {as_folder(folder).resolve(): folder for folder in folders}
    return [result for folder in distinct.values() for result in open_results(folder)]


def has_current_results(folder: Path) -> bool:
    """A run that was stopped while it grew leaves the results of its last complete call."""
    is_a_run = (folder / MANIFEST).is_file()
    return has_results(folder) and (not is_a_run or read_manifest(folder).get("finished", False))


def _open(folder: Path) -> Result:
    if has_current_results(folder):
        return Result.read(folder)
    if not (folder / MANIFEST).is_file():
        raise InputError(
            f"{folder} is not a folder with {RESULTS} and {SUMMARY}, or with a run's {MANIFEST}; "
            "make one with `logicbench run` or `logicbench score --out DIR`"
        )
    # A report reads the whole samples later, so the folder lasts until the program ends.
    scratch = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return replay(RunFolder.open(folder), scratch)


def replay(folder: RunFolder, out: Path) -> Result:
    """Grades the saved responses, and writes the results to `out`. Nothing in `folder` is changed."""
    if not (folder.path / responses_file(SOLVER)).is_file():
        raise InputError(
            f"{folder.path} has no {responses_file(SOLVER)}, so there is nothing to grade"
        )
    task, session = _stored_task(folder), Session(1, notify=lambda _: None)
    with closing(Runner(task, folder, saved_wording(task, folder), session)) as runner:
        session.run(runner.replay())
        as_written = read_versioned(folder.path / MANIFEST, RUN_VERSION)
        return runner.write_results(out, migrations.upgrade_replayed(as_written, runner.store))


def _stored_task(folder: RunFolder) -> Task:
    stored = folder.manifest["task"]
    keys = stored_keys(stored, folder.path)
    if not has_own_rows(stored):
        return open_task(keys)
    if not folder.skeletons.path.is_file():
        raise InputError(f"this run had rows of its own, and {folder.skeletons.path} is missing")
    # The folder also keeps the rows of earlier calls, which only the results can tell apart.
    ids = {each.row.id for each in read_samples(folder.path)} if has_results(folder.path) else None
    rows = (without_hidden_state(row) for row in folder.skeletons if not ids or row["id"] in ids)
    return open_task(keys, GivenRows(rows))
