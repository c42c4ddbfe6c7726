"""Builds the Hub package. It needs only the standard library, and pyarrow for the Parquet snapshots."""

import importlib.util
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from logicbench.configs import CONFIGS
from logicbench.configs.ladder import Ladder
from logicbench.configs.problems.config import GeneratedProblems, Problems
from logicbench.configs.problems.default_set import BUNDLE
from logicbench.configs.skeleton.config import Worlds
from logicbench.configs.source import Source
from logicbench.constraints.folder import problem_files, read_folder
from logicbench.constraints.labels import is_labelled
from logicbench.constraints.rows import to_row
from logicbench.core.errors import InputError
from logicbench.core.files import json_line, write_whole
from logicbench.core.parameters import TRAIN
from logicbench.core.records import read_records
from logicbench.core.version import LIBRARY, code_hash
from logicbench.hub.card import PUBLISHED_CARD, StaticConfig, write_card
from logicbench.hub.ownership import origin_of, update_folder
from logicbench.hub.parquet import to_parquet

PROJECT = LIBRARY / "_project" if (LIBRARY / "_project").is_dir() else LIBRARY.parent
"""The checkout, or the copy of it in a wheel."""

SCRIPTS = ("build_hf.py", "logic_skeleton_bench.py", "minimal_core_benchmark.py")

_BESIDE_THE_LIBRARY = (
    *SCRIPTS,
    "CHANGELOG.md",
    "LICENSE",
    "pyproject.toml",
    "docs",
    "evaluate",
    "examples",
    "raw",
    "tasks",
)
_SHIPPED = (
    ".cff .css .html .ipynb .jinja .js .json .lp .md .png .py .svg .toml .txt .typed .yaml".split()
)
_INSTANCES = "data/instances.jsonl"
_PROBLEMS = "raw/benchmark/problems/"
_BUNDLE = f"logicbench/{BUNDLE.relative_to(BUNDLE.parents[1]).as_posix()}"
_OURS, _PUBLISHED = "logicbench", "published"


@dataclass
class Package:
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def build(source: Path, out: Path) -> list[str]:
    """Write the package for `source` to `out`, and return what the user should know."""
    if _is_ours(source) and out.resolve() == source.resolve():
        return _refresh(source)
    published = not _is_ours(source) or (source / _BUNDLE).exists()
    if out.exists() and not out.is_dir():
        raise InputError(f"OUT must be a folder, and {out} is a file")
    if published and _is_ours(out) and origin_of(out) != _PUBLISHED:
        raise InputError(
            f"{out} holds logicbench's own problems, and those of {source} may not replace them; choose another OUT"
        )
    if f"{out.resolve().name}.py" in SCRIPTS:
        raise InputError(
            f"datasets 4 and later cannot load a folder that is named like {out.name}.py; choose another OUT"
        )
    copied = [source / name for name in ("logicbench", "data", *_BESIDE_THE_LIBRARY)]
    if any(out.resolve().is_relative_to(folder.resolve()) for folder in copied):
        raise InputError(f"{out} is inside a folder that the package copies; choose another OUT")
    package = assemble(source)
    changed = update_folder(out, package.files, _PUBLISHED if _BUNDLE in package.files else _OURS)
    return [
        *package.notes,
        f"{out} holds the package: {len(package.files)} files, of which {changed} changed",
    ]


def assemble(source: Path, snapshot: Source | None = None) -> Package:
    """`snapshot` is added as a static config, in place of any of its name."""
    package, ours = Package(), _is_ours(source)
    project = source if ours else PROJECT
    package.files.update(_files(project, _BESIDE_THE_LIBRARY))
    package.files.update(_files(LIBRARY.parent if project == PROJECT else project, ["logicbench"]))
    specs = _specs(source)
    readme = (source / "README.md").read_text("utf-8") if ours else PUBLISHED_CARD
    licence = None if ours else _carry_over(source, specs, package)
    configs = _add_data(package, specs, _snapshots(snapshot))
    package.files["README.md"] = write_card(readme, configs, licence).encode()
    return package


def _refresh(checkout: Path) -> list[str]:
    """In a checkout, only `data/` and the generated parts of the README are ours to write."""
    package, changed = Package(), []
    configs = _add_data(package, _specs(checkout), _snapshots(), kept=checkout)
    readme = (checkout / "README.md").read_text("utf-8")
    package.files["README.md"] = write_card(readme, configs).encode()
    for name, content in package.files.items():
        if not _holds(checkout / name, content):
            write_whole(checkout / name, [content])
            changed.append(name)
    return [
        *package.notes,
        f"refreshed {', '.join(changed)}" if changed else "data/ and README.md are up to date",
    ]


def _holds(path: Path, content: bytes) -> bool:
    """Each version of pyarrow writes other bytes, so Parquet files are compared by their rows."""
    if not path.is_file():
        return False
    if path.read_bytes() == content:
        return True
    if path.suffix != ".parquet":
        return False
    import pyarrow.parquet

    wanted = list(pyarrow.parquet.read_table(pyarrow.BufferReader(content)).to_pylist())
    try:
        return [row for _, row in read_records(path)] == wanted
    except InputError:
        return False


def _is_ours(folder: Path) -> bool:
    return all((folder / name).is_file() for name in SCRIPTS) and (folder / "raw").is_dir()


def _specs(source: Path) -> list[dict[str, Any]]:
    if not _is_ours(source) and not (source / "benchmark/problems").is_dir():
        raise InputError(
            f"{source} is neither a logicbench checkout nor one with benchmark/problems/*.json"
        )
    if _is_ours(source) and source != PROJECT and code_hash(source / "logicbench") != code_hash():
        raise InputError(
            f"{source} holds another version of logicbench; run the build_hf.py that is in it"
        )
    specs = read_folder(source, solve=False)
    return specs if all(map(is_labelled, specs)) else read_folder(source, solve=True)


def _snapshots(own: Source | None = None) -> list[Source]:
    """One for each split of each static config. A ladder has only one, as its rows are long."""
    by_name = {
        name: config({})
        for name, config in CONFIGS.items()
        if config not in (Problems, GeneratedProblems)
    }
    if own:
        by_name[own.name] = own
    return [
        source.in_split(split)
        for source in by_name.values()
        for split in ([source.split] if isinstance(source, Ladder) else source.splits)
    ]


def _static_config(source: Source) -> StaticConfig:
    # The length is what tells the configs of worlds apart, so it is stated even at its default.
    base = Worlds if isinstance(source, Worlds) else type(source)
    defaults = base({}).identity()
    stated = {
        name: value
        for name, value in source.identity().items()
        if name in ("seed", "length", "task") or (name != "split" and value != defaults.get(name))
    }
    config = StaticConfig(source.name, source.columns, stated, split=source.split)
    if isinstance(source, Ladder):
        rungs = [cell.rung for cell in source.cells]
        config.rungs = f"{source.rung_name} {min(rungs):,} to {max(rungs):,}"
    elif source.split != TRAIN:
        config.file = f"data/{source.name}-{source.split}.parquet"
    return config


def _add_data(
    package: Package,
    specs: Sequence[dict[str, Any]],
    snapshots: Iterable[Source],
    kept: Path | None = None,
) -> list[StaticConfig]:
    """Returns the configs for the card. Without pyarrow, Parquet files that are already in `kept` stay on it."""
    problems = list(map(to_row, specs))
    has_pyarrow = importlib.util.find_spec("pyarrow") is not None
    package.files[_INSTANCES] = "".join(map(json_line, problems)).encode()
    # `datasets` reads every config of a repo in one format, so `default` is Parquet whenever the others are.
    tables: list[tuple[StaticConfig, Iterable[dict[str, Any]]]] = [
        (StaticConfig(Problems.name, Problems.columns), problems)
    ]
    tables += [(_static_config(source), source.rows()) for source in snapshots]
    if not has_pyarrow:
        package.notes.append("skipped the Parquet files, as pyarrow is not installed")
        if kept is None or not all((kept / config.path).exists() for config, _ in tables):
            tables = [(StaticConfig(Problems.name, Problems.columns, file=_INSTANCES), problems)]
    for config, rows in tables:
        if has_pyarrow:
            package.files[config.path] = to_parquet(config.counting(rows), config.columns, level=15)
        else:
            for row in rows:
                config.count(row)
    return [config for config, _ in tables]


def _carry_over(source: Path, specs: Sequence[dict[str, Any]], package: Package) -> str:
    """Put the problems, licence and citation of `source` in place of ours. Returns the licence's name on the Hub."""
    files = package.files
    for name in list(files):
        if name.startswith(_PROBLEMS) or name in ("raw/LICENSE", "raw/CITATION.cff"):
            del files[name]
    for path, spec in zip(problem_files(source), specs, strict=True):
        if not re.fullmatch(r"\w[\w.+ -]*", spec["id"]):
            raise InputError(f"{path}: the id {spec['id']!r} cannot be the name of a file")
        files[f"{_PROBLEMS}{spec['id']}.json"] = path.read_bytes()
    files[_BUNDLE] = json.dumps(specs).encode()
    if (source / "CITATION.cff").is_file():
        files["raw/CITATION.cff"] = (source / "CITATION.cff").read_bytes()
    licences = [path for path in sorted(source.glob("LICEN[CS]E*")) if path.is_file()]
    if not licences:
        package.notes.append(
            f"{source} has no LICENSE; add its licence to raw/ before you share the package"
        )
        return "other"
    files["raw/LICENSE"] = licences[0].read_bytes()
    files["LICENSE"] += (
        b"\nThe problems of the default config are under this licence:\n\n" + files["raw/LICENSE"]
    )
    return "mit" if b"MIT License" in files["raw/LICENSE"] else "other"


def _files(root: Path, names: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    for name in names:
        if (root / name).is_file():
            yield name, (root / name).read_bytes()
            continue
        for path in sorted((root / name).rglob("*")):
            parts = path.relative_to(root).parts
            is_private = any(part.startswith(".") or part == "_project" for part in parts)
            is_shipped = path.suffix in _SHIPPED or path.name == "LICENSE"
            if path.is_file() and is_shipped and not is_private:
                yield "/".join(parts), path.read_bytes()
