"""Constraint problems: the spec, its English, the oracle and the clingo ground truth."""
