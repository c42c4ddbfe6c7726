"""Rows as the bytes of a Parquet file. The same rows and pyarrow always give the same bytes."""

import io
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from logicbench.core.errors import require
from logicbench.core.parallel import batches

Columns = Mapping[str, object]
"""Each column's type: "list" (of texts), "messages", the name of an Arrow type, or a record's columns."""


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
