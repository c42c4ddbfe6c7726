"""Running an ASP program, and reading its `assign/2` atoms."""

from logicbench.constraints.solver import parse_assign_atoms, run_clingo

__all__ = ["parse_assign_atoms", "run_clingo"]
