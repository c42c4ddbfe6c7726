"""Rows as Parquet: one file, or a folder of shards. The same rows and pyarrow give the same bytes."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from logicbench.configs.source import Source
from logicbench.core.checks import integer, shown
from logicbench.core.errors import InputError, LogicbenchError, require
from logicbench.core.files import locked, read_versioned, write_whole
from logicbench.core.parallel import batches, ordered_map
from logicbench.core.parameters import TRAIN
from logicbench.core.terminal import progress

Columns = Mapping[str, object]
"""Each column's type: "list" (of texts), "messages", the name of an Arrow type, or a record's columns."""

SHARDS_VERSION = 1
_MANIFEST = ".logicbench-shards.json"  # hidden, or `datasets` would take it for data


def to_parquet(
    rows: Iterable[Mapping[str, Any]], columns: Columns, group_size: int = 100, level: int = 3
) -> bytes:
    return b"".join(parquet_pieces(rows, columns, group_size, level))


def parquet_pieces(
    rows: Iterable[Mapping[str, Any]], columns: Columns, group_size: int, level: int = 3
) -> Iterator[bytes]:
    """The file, one group of rows at a time. `level` is zstd's: 3 keeps up with the generator."""
    require("pyarrow")
    import pyarrow
    import pyarrow.parquet

    schema, buffer = arrow_schema(columns), io.BytesIO()

    def written() -> bytes:
        piece = buffer.getvalue()
        buffer.seek(0)  # pyarrow keeps its own count of the position
        buffer.truncate()
        return piece

    with pyarrow.parquet.ParquetWriter(
        buffer, schema, compression="zstd", compression_level=level
    ) as writer:
        for batch in batches(rows, group_size):
            writer.write_table(pyarrow.Table.from_pylist(batch, schema))
            yield written()
    yield written()


def arrow_schema(columns: Columns) -> Any:
    import pyarrow

    return pyarrow.schema({name: _arrow_type(kind) for name, kind in columns.items()})


def _arrow_type(kind: object) -> Any:
    import pyarrow

    if isinstance(kind, Mapping):
        return pyarrow.struct(arrow_schema(kind))
    if kind == "list":
        return pyarrow.list_(pyarrow.string())
    if kind == "messages":
        return pyarrow.list_(_arrow_type({"role": "string", "content": "string"}))
    return pyarrow.type_for_alias(kind)


def write_shards(
    source: Source, folder: Path, shard_size: int | None, workers: int | None, scheduler: str | None
) -> tuple[int, int]:
    """Writes the shards that are missing, and returns how many it made and how many there are.

    Workers send their bytes here, so they need no shared disk.
    """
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
        _claim(folder, source, size)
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
        done = count - sum(map(len, missing.values()))
        with progress("rows", count, done) as advance:
            for (path, span), content in zip(missing.items(), shards, strict=True):
                write_whole(path, [content])
                advance(len(span))
    return len(missing), len(spans)


def _default_size(source: Source) -> int:
    """Smaller than the source allows, if there would be too few shards to keep many workers busy."""
    return min(source.max_shard_size(), max(25, (source.count or 0) // 32))


def _claim(folder: Path, source: Source, shard_size: int) -> None:
    """A folder holds the shards of one set of parameters."""
    parameters = {
        "name": source.name,
        "split": source.split,
        **source.identity(),
        "generator_version": source.version,
        "shard_size": shard_size,
    }
    wanted = json.loads(json.dumps(parameters))  # as they are after a trip through the file
    path = folder / _MANIFEST
    held = min(folder.glob("*.parquet"), default=None)
    if held is None:  # a run that failed before its first shard has no claim on the folder
        write_whole(
            path, [json.dumps({"format_version": SHARDS_VERSION, **wanted}, indent=2), "\n"]
        )
    elif not path.exists():
        raise InputError(
            f"{folder} already holds {held.name}, which would mix with the shards; choose another --out"
        )
    stored = {"split": TRAIN} | read_versioned(path, SHARDS_VERSION)  # the key is optional
    del stored["format_version"]
    for name in wanted | stored:  # a parameter may be left out of either
        if stored.get(name) != (value := wanted.get(name)):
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
