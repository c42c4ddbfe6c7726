"""Folders of problem files: one spec in each `*.json`."""

import json
import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from logicbench.constraints.english import ambiguous_names, describe
from logicbench.constraints.fields import count, name
from logicbench.constraints.labels import check_stated, labelled
from logicbench.constraints.problem import Spec, doubts, read_problem
from logicbench.core.checks import listed, shown
from logicbench.core.errors import InputError, naming, printable
from logicbench.core.files import parse_json, write_whole


def problem_files(folder: object) -> list[Path]:
    """The problem files in `folder`, or in its `benchmark/problems` if it is a checkout."""
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise InputError(
            f"problems must be the path of a folder of *.json problem files; got {shown(folder)}"
        )
    root = Path(folder).expanduser()
    if not root.is_dir():
        raise InputError(
            f"problems must be a folder of *.json problem files, and {root} is not a folder"
        )
    for place in (root / "raw/benchmark/problems", root / "benchmark/problems", root):
        visible = (path for path in place.glob("*") if not path.name.startswith("."))
        if files := [path for path in visible if path.suffix.lower() == ".json"]:
            return sorted(files, key=lambda path: path.stem)
    raise InputError(f"{root} holds no *.json problem files")


def read_folder(folder: object, *, solve: bool) -> list[dict[str, Any]]:
    """The checked specs in `folder`. With `solve`, clingo confirms or fills in their labels."""
    specs: dict[Path, dict[str, Any]] = {}
    files_by_id: dict[str, Path] = {}
    for path in problem_files(folder):
        with naming(path):
            spec = specs[path] = _completed(parse_json(path.read_bytes()), path)
            if files_by_id.setdefault(spec["id"], path) != path:
                raise InputError(
                    f"its id {spec['id']!r} is also that of {files_by_id[spec['id']].name}"
                )
            check_stated(spec)
    if solve:  # only now, so that a slip in the last file is reported at once
        for path, spec in specs.items():
            with naming(path):
                specs[path] = labelled(spec)
    return list(specs.values())


def write_folder(folder: Path, specs: Iterable[Spec]) -> int:
    """Label every spec and write one file each. Nothing is written unless all can be labelled."""
    texts = {}
    for spec in specs:
        path = folder / f"{spec['id']}.json"
        with naming(path):
            texts[path] = json.dumps(labelled(spec), indent=2) + "\n"
    for path, text in texts.items():
        write_whole(path, [text])
    return len(texts)


def _completed(spec: Any, path: Path) -> dict[str, Any]:
    """`spec` with the keys that a file may leave out, apart from its labels."""
    problem = read_problem(spec)
    stated = {key: value for key, value in spec.items() if value is not None}
    for key in ("id", "domain", "variant", "nl_description"):
        if key in stated:
            stated[key] = name(key, stated[key])
    domain = stated.get("domain", "custom")

    messages = list(doubts(spec))
    if not stated.get("nl_description"):
        stated["nl_description"] = describe(problem, domain)
        if ambiguous := ambiguous_names(problem):
            messages.append(
                f"these names make the English ambiguous: {listed(list(map(shown, ambiguous)))}. "
                "Rename them, or write the English yourself in nl_description"
            )
    for message in messages:
        warnings.warn(printable(f"{path}: {message}"), stacklevel=2)
    return stated | {
        "id": stated.get("id") or path.stem,
        "domain": domain,
        "size": count("size", stated.get("size", len(problem.domains)), 2**63 - 1),
    }
