"""`logicbench.compare` and `logicbench.write_report`, which take the folders of several models."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from logicbench.core.errors import InputError
from logicbench.report.page import write_page
from logicbench.results.comparing import compare_pair, describe_pair
from logicbench.results.leaderboard import Leaderboard
from logicbench.results.result import Result
from logicbench.runs.result import AnyPath
from logicbench.runs.stored import open_each, open_results


def compare(a: AnyPath, b: AnyPath, *more: AnyPath) -> dict[str, Any]:
    """Test whether two runs differ, or rank more of them in a leaderboard.

    It returns the dict that `logicbench compare --json` prints.
    """
    if more:
        return Leaderboard(open_each([a, b, *more])).as_dict()
    return compare_two(open_results(a), open_results(b))


def compare_two(a: Sequence[Result], b: Sequence[Result]) -> dict[str, Any]:
    """Where a side is a suite, each config that both have is compared under `parts`."""
    if len(a) == len(b) == 1:
        return compare_pair(a[0], b[0])
    return {"parts": {ours.config: compare_pair(ours, theirs) for ours, theirs in _pairs(a, b)}}


def describe_two(a: Sequence[Result], b: Sequence[Result]) -> str:
    return describe_pair(_pairs(a, b))


def _pairs(a: Sequence[Result], b: Sequence[Result]) -> list[tuple[Result, Result]]:
    if len(a) == len(b) == 1:
        return [(a[0], b[0])]
    pairs = [(ours, theirs) for ours in a for theirs in b if ours.kind is theirs.kind]
    if not pairs:
        raise InputError(f"{a[0].path} and {b[0].path} have no config in common")
    return pairs


def write_report(folders: Sequence[AnyPath] | AnyPath, out: AnyPath = "report.html") -> Path:
    """Write one HTML page for these runs or results folders, and return its path."""
    path = Path(out).expanduser()
    if path.suffix.lower() in (".json", ".jsonl"):
        raise InputError(
            f"the report is an HTML page, and would overwrite data at {path}; end its name in .html"
        )
    results = open_each([folders] if isinstance(folders, str | os.PathLike) else folders)
    if not results:
        raise InputError("a report needs one or more runs or results folders")
    write_page(results, path)
    return path
