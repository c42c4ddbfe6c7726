"""Reading the columns of a row, wherever it was stored in between."""

from collections.abc import Mapping
from typing import Any

from logicbench.core.checks import integer, listed, shown
from logicbench.core.errors import InputError
from logicbench.core.files import parse_json

Row = Mapping[str, Any]


def as_row(row: object) -> Row:
    if isinstance(row, Mapping):
        return row
    is_pandas_row = hasattr(row, "iloc") and getattr(row, "ndim", 0) == 1
    if is_pandas_row and hasattr(row, "to_dict"):
        return dict(row.to_dict())
    raise InputError(
        f"expected one row of a logicbench dataset, such as dataset[0]; got {shown(row)}"
    )


def describe(row: Row) -> str:
    return f"row {row['id']!r}" if "id" in row else "the row"


def need_columns(row: Row, names: tuple[str, ...]) -> None:
    if missing := [name for name in names if name not in row]:
        raise InputError(
            f"{describe(row)} lacks {listed(missing)}; keep the columns {listed(names)}"
        )


def optional(row: Row, name: str) -> Any:
    """The column's value, or None where it is absent or null. pandas turns null into NaN."""
    value = row.get(name)
    return None if isinstance(value, float) and value != value else value


def spelt(value: object) -> str:
    """A column's value as text. pandas turns the integers of a column with nulls into floats."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def json_column(row: Row, name: str) -> Any:
    """The content of a column that holds JSON text, or that was already decoded."""
    value = optional(row, name)
    try:
        return parse_json(value, repeats_matter=False) if isinstance(value, str) else value
    except InputError as error:
        raise InputError(f"{describe(row)}: {name} is {error}") from None


def integer_column(row: Row, name: str) -> int:
    need_columns(row, (name,))
    value = row[name]
    if isinstance(value, float) and value.is_integer():  # pandas, in a column that also has nulls
        value = int(value)
    return integer(f"{describe(row)}: {name}", value, 1)
