"""Rows as the bytes of a Parquet file. The same rows and pyarrow always give the same bytes."""

import io
from collections.abc import Iterable, Mapping
from typing import Any

from logicbench.core.errors import require
from logicbench.core.parallel import batches


def to_parquet(
    rows: Iterable[Mapping[str, Any]],
    columns: Mapping[str, str],
    group_size: int = 100,
    level: int = 3,
) -> bytes:
    """`level` is zstd's: 3 keeps up with the generator, and higher is smaller."""
    require("pyarrow")
    import pyarrow
    import pyarrow.parquet

    texts = pyarrow.list_(pyarrow.string())
    schema = pyarrow.schema(
        {
            name: texts if kind == "list" else pyarrow.type_for_alias(kind)
            for name, kind in columns.items()
        }
    )
    content = io.BytesIO()
    with pyarrow.parquet.ParquetWriter(
        content, schema, compression="zstd", compression_level=level
    ) as writer:
        for batch in batches(rows, group_size):
            writer.write_table(pyarrow.Table.from_pylist(batch, schema))
    return content.getvalue()
