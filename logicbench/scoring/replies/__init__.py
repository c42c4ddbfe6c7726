"""Reads the answer that a model committed to. docs/scoring.md lists the rules, in the order that they apply."""

from logicbench.scoring.replies.assignments import read_assignment
from logicbench.scoring.replies.commitments import Reading
from logicbench.scoring.replies.labels import read_label
from logicbench.scoring.replies.shape import UNSAT, Shape

READER_VERSION = 1
"""Part of every signature. Raise it whenever some reply would be read differently."""

__all__ = ["READER_VERSION", "UNSAT", "Reading", "Shape", "read_assignment", "read_label"]
