"""Writes a config as Parquet shards, on any number of processes or machines, and resumes."""

import json
from functools import partial
from pathlib import Path

from logicbench.configs.source import Source
from logicbench.core.checks import integer, shown
from logicbench.core.errors import InputError, LogicbenchError, require
from logicbench.core.files import locked, read_versioned, write_whole
from logicbench.core.parallel import ordered_map
from logicbench.core.terminal import progress
from logicbench.hub.parquet import to_parquet

SHARDS_VERSION = 1
_MANIFEST = ".logicbench-shards.json"  # hidden, or `datasets` would take it for data


def write_shards(
    source: Source, folder: Path, shard_size: int | None, workers: int | None, scheduler: str | None
) -> tuple[int, int]:
    """How many shards were made now, and in all. Workers send their bytes here, so they need no shared disk."""
    require("pyarrow")
    import pyarrow

    count = source.count or 0
    size = _default_size(source) if shard_size is None else integer("--shard-size", shard_size, 1)
    spans = [range(start, min(start + size, count)) for start in range(0, count, size)]
    paths = [
        folder / f"{source.split}-{n:05}-of-{len(spans):05}.parquet" for n in range(len(spans))
    ]
    if folder.exists() and not folder.is_dir():
        raise InputError(f"with --format parquet, --out must be a folder, and {folder} is a file")
    with locked(folder, "generate"):
        _claim(
            folder,
            {
                "name": source.name,
                **source.identity(),
                "generator_version": source.version,
                "shard_size": size,
            },
        )
        missing = {
            path: span
            for path, span in zip(paths, spans, strict=True)
            if not _is_whole(path, len(span))
        }
        source.prepare()
        if missing:
            source.check_ahead()
        shards = ordered_map(
            partial(_shard, source, pyarrow.__version__), missing.values(), workers, scheduler
        )
        with progress("rows", count, count - sum(map(len, missing.values()))) as advance:
            for (path, span), content in zip(missing.items(), shards, strict=True):
                write_whole(path, [content])
                advance(len(span))
    return len(missing), len(spans)


def _default_size(source: Source) -> int:
    """Smaller than the source allows, if there would be too few shards to keep many workers busy."""
    return min(source.most_rows_in_a_shard(), max(25, (source.count or 0) // 32))


def _claim(folder: Path, parameters: dict[str, object]) -> None:
    wanted, path = json.loads(json.dumps(parameters)), folder / _MANIFEST
    held = min(folder.glob("*.parquet"), default=None)
    if held is None:  # a run that failed before its first shard has no claim on the folder
        write_whole(
            path, [json.dumps({"format_version": SHARDS_VERSION, **wanted}, indent=2), "\n"]
        )
    elif not path.exists():
        raise InputError(
            f"{folder} already holds {held.name}, which would mix with the shards; choose another --out"
        )
    stored = read_versioned(path, SHARDS_VERSION)
    for name, value in wanted.items():
        if stored.get(name) != value:
            raise InputError(
                f"{folder} holds shards with {name}={shown(stored.get(name))}, not {shown(value)}; choose another --out"
            )


def _is_whole(path: Path, rows: int) -> bool:
    import pyarrow.parquet

    try:
        return path.is_file() and pyarrow.parquet.read_metadata(path).num_rows == rows
    except pyarrow.ArrowException:
        return False


def _shard(source: Source, pyarrow_version: str, span: range) -> bytes:
    import pyarrow

    if pyarrow.__version__ != pyarrow_version:
        raise LogicbenchError(
            f"a worker has pyarrow {pyarrow.__version__}, not {pyarrow_version}, and would write other bytes"
        )
    return to_parquet(map(source.row, span), source.columns, source.rows_in_memory)
