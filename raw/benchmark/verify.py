"""The oracle."""

from logicbench.constraints.oracle import objective_value, verify

__all__ = ["objective_value", "verify"]
