"""The `constraint-ladder` config: problems to solve, and conflicts to find, from 10 to 1,000 unknowns."""

from logicbench.constraints.ladder.parameters import (
    CONFIG,
    DEFAULTS,
    DOMAINS,
    EXPLAIN,
    SOLVE,
    Cell,
    Parameters,
)
from logicbench.constraints.ladder.rows import COLUMNS, VERSION, make_row

__all__ = [
    "COLUMNS",
    "CONFIG",
    "DEFAULTS",
    "DOMAINS",
    "EXPLAIN",
    "SOLVE",
    "VERSION",
    "Cell",
    "Parameters",
    "make_row",
]
