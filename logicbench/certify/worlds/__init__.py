"""Certifies worlds. It restates their meaning, and shares no reasoning with generator or grader."""

from logicbench.certify.worlds.ladder import certify_ladder_world
from logicbench.certify.worlds.skeleton import certify_world

__all__ = ["certify_ladder_world", "certify_world"]
