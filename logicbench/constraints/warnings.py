"""Warns of what a user's spec may not mean as its writer thinks. Such specs still load."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from logicbench.constraints.kinds import KINDS, Counting
from logicbench.constraints.problem import SPEC_KEYS, Problem, Spec, read_problem
from logicbench.core.checks import shown
from logicbench.core.errors import printable

_COUNTING = {name for name, kind in KINDS.items() if issubclass(kind, Counting)}
_OBJECTIVE_KEYS = {"sense", "weights"}


def read_users_problem(spec: Spec) -> Problem:
    """`read_problem` for a public function. Scoring uses the plain one, which never warns."""
    problem = read_problem(spec)
    warn(doubts(spec, enumerate(spec["constraints"])), stacklevel=3)
    return problem


def warn(messages: Iterable[str], stacklevel: int = 2) -> None:
    """`stacklevel` counts from the caller, as that of `warnings.warn` does."""
    for message in messages:
        warnings.warn(printable(message), stacklevel=stacklevel + 1)


def doubts(spec: Spec, constraints: Iterable[tuple[int, Any]]) -> Iterator[str]:
    """`spec` has been read without error. `constraints` are some of its own, with indexes."""
    for key in _ignored(spec, SPEC_KEYS):
        yield (
            f"the key {shown(key)} is ignored: only variables, domains, constraints and objective "
            'define a problem. To keep it as a note, start its name with "_"'
        )
    for key in _ignored(spec.get("objective") or {}, _OBJECTIVE_KEYS):
        yield f"the key {shown(key)} in the objective is ignored: it takes only sense and weights"
    for index, constraint in constraints:
        if constraint.get("vars") in ([], ()) and constraint["type"] in _COUNTING:
            yield (
                f'constraints[{index}]: "vars": [] means all variables, not none. '
                'To mean all without this warning, leave "vars" out'
            )


def _ignored(written: Spec, known: Iterable[str]) -> list[str]:
    return [
        key
        for key, value in written.items()
        if key not in known and value is not None and not str(key).startswith("_")
    ]
