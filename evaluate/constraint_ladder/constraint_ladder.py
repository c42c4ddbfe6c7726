"""The script behind `evaluate.load("evaluate/constraint_ladder")`."""

import logicbench.hub.metrics


class ConstraintLadder(logicbench.hub.metrics.ConstraintLadder):
    """The share solved at each size of constraint-ladder, and the horizon."""
