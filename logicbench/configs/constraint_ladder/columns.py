"""Reading the ladder's own columns, wherever a row was stored in between."""

from logicbench.core.checks import integer, shown
from logicbench.core.columns import Row, describe, need_columns, optional
from logicbench.core.errors import InputError


def integer_column(row: Row, name: str) -> int:
    need_columns(row, (name,))
    value = row[name]
    if isinstance(value, float) and value.is_integer():  # pandas, in a column that also has nulls
        value = int(value)
    return integer(f"{describe(row)}: {name}", value, 1)


def gold_conflict(row: Row) -> list[str]:
    need_columns(row, ("conflict",))
    ids = optional(row, "conflict")
    if isinstance(ids, str) or not hasattr(ids, "__iter__"):
        raise InputError(f"{describe(row)}: conflict must be a list of ids; got {shown(ids)}")
    return list(map(str, ids))
