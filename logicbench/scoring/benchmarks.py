"""Which benchmark a row belongs to, and the model input for it."""

from logicbench.core.checks import listed
from logicbench.core.errors import InputError
from logicbench.core.rows import Row, as_row, describe, need_columns, optional

WORLDS, CONSTRAINTS = BENCHMARKS = ("logic_skeleton", "minimal_core")

_CONSTRAINT_FORMAT = """\
Reply with one JSON object and nothing else. It gives every name above exactly one value, both spelt as above:
{"<name>": "<value>", "<name>": "<value>"}
If the rules cannot all be met, reply instead with the single word unsatisfiable."""


def benchmark_of(row: Row) -> str:
    """The name of the metric that scores `row`."""
    if any(
        optional(row, name) is not None for name in ("statements", "query", "family")
    ):  # null in a mixed table
        return WORLDS
    if "constraints" in row or "nl_description" in row:
        return CONSTRAINTS
    columns = listed([str(column) for column in row]) or "none"
    raise InputError(f"{describe(row)} is not from a logicbench dataset; its columns are {columns}")


def prompt(row: Row) -> str:
    """The whole model input for a row of any config."""
    row = as_row(row)
    if benchmark_of(row) == WORLDS:
        need_columns(row, ("prompt",))
        return str(row["prompt"])
    need_columns(row, ("nl_description",))
    return f"{row['nl_description']}\n\n{_CONSTRAINT_FORMAT}"
