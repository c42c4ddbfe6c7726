"""The ASP encoding and the ground truth."""

from logicbench.constraints.encoding import spec_to_asp
from logicbench.constraints.truth import ground_truth

__all__ = ["ground_truth", "spec_to_asp"]
