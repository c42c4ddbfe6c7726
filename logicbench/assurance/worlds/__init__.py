"""Certifies worlds. It restates what they mean, and shares no reasoning with generator or grader."""

from logicbench.assurance.worlds.skeleton import certify_world

__all__ = ["certify_world"]
