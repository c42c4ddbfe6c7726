"""Reads the answer that a model committed to. Start at `pipeline.py`, or at docs/scoring.md."""

from logicbench.replies.assignments import read_assignment
from logicbench.replies.commitments import NO_ANSWER
from logicbench.replies.conflicts import read_conflict
from logicbench.replies.pipeline import Reading
from logicbench.replies.shape import UNSAT, Shape
from logicbench.replies.world_answers import read_count, read_label, read_name

READER_VERSION = 4
"""Part of every signature. Raise it whenever some reply would be read differently."""

__all__ = [
    "NO_ANSWER",
    "READER_VERSION",
    "UNSAT",
    "Reading",
    "Shape",
    "read_assignment",
    "read_conflict",
    "read_count",
    "read_label",
    "read_name",
]
