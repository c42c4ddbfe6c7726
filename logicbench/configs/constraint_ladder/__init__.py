"""The `constraint-ladder` config: problems to solve, and conflicts to find, from 10 to 1,000 unknowns."""

from logicbench.configs.constraint_ladder.parameters import (
    CONFIG,
    DOMAINS,
    EXPLAIN,
    PARAMETERS,
    SOLVE,
    ConstraintCell,
    ConstraintLadderParameters,
)
from logicbench.configs.constraint_ladder.rows import COLUMNS, VERSION, make_row

__all__ = [
    "COLUMNS",
    "CONFIG",
    "DOMAINS",
    "EXPLAIN",
    "PARAMETERS",
    "SOLVE",
    "VERSION",
    "ConstraintCell",
    "ConstraintLadderParameters",
    "make_row",
]
