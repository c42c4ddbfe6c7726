"""The specs of the `default` config, without labels."""

from logicbench.configs.problems.default_set import all_instances

__all__ = ["all_instances"]
