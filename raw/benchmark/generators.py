"""The 77 specs, without labels."""

from logicbench.constraints.catalogue import all_instances

__all__ = ["all_instances"]
