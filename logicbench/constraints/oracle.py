"""Checks an assignment against a spec, in plain Python, with no solver."""

import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from logicbench.constraints.fields import Domains
from logicbench.constraints.problem import Problem, Spec, read_users_problem
from logicbench.core.checks import listed, shown
from logicbench.core.errors import InputError


@dataclass(frozen=True)
class Verification:
    feasible: bool
    hard_satisfied: int
    hard_total: int
    csr: float
    objective: float | None
    fully_assigned: bool
    violations: list[str]


def verify(spec: Spec, assignment: Mapping[Any, Any] | None) -> Verification:
    """Check `assignment` against `spec`. None, for "no solution", verifies as `{}` does."""
    return check(read_users_problem(spec), assignment)


def objective_value(spec: Spec, assignment: Mapping[Any, Any] | None) -> float | None:
    """The objective's value for `assignment`, valid or not; None if there is no objective."""
    problem = read_users_problem(spec)
    if problem.objective is None:
        return None
    valid, _ = _valid_values(problem.domains, assignment)
    return float(problem.objective.value(_as_strings(assignment) | valid))


def check(problem: Problem, assignment: Mapping[Any, Any] | None) -> Verification:
    values, violations = _valid_values(problem.domains, assignment)
    satisfied, total = 0, len(problem.constraints)
    for constraint in problem.constraints:
        # A constraint over a variable with no valid value fails, so an empty answer earns nothing.
        if values and all(variable in values for variable in constraint.scope):
            if violation := constraint.violation(values):
                violations.append(violation)
            else:
                satisfied += 1

    feasible = not violations
    objective = None
    if feasible and problem.objective:
        objective = float(problem.objective.value(values))
    return Verification(
        feasible=feasible,
        hard_satisfied=satisfied,
        hard_total=total,
        csr=satisfied / total if total else float(feasible),
        objective=objective,
        fully_assigned=len(values) == len(problem.domains),
        violations=violations,
    )


def _valid_values(
    domains: Domains, assignment: Mapping[Any, Any] | None
) -> tuple[dict[str, str], list[str]]:
    """The variables that have a value of their domain, and what is wrong with the others."""
    written = _as_strings(assignment)
    respelt = {_as_declared(variable, domains): value for variable, value in written.items()}
    given = respelt | written
    values, violations = {}, []
    for variable, domain in domains.items():
        if variable not in given:
            violations.append(f"{variable} has no value")
            continue
        value = _as_declared(given[variable], domain)
        if value in domain:
            values[variable] = value
        else:
            violations.append(f"{variable} is {shown(value)}, which is not one of {listed(domain)}")
    return values, violations


def _as_declared(written: str, declared: Collection[str]) -> str:
    """The one declared name that differs at most in how accents are encoded; else `written`."""
    if written.isascii() or written in declared:
        return written
    composed = unicodedata.normalize("NFC", written)
    same = [name for name in declared if unicodedata.normalize("NFC", name) == composed]
    return same[0] if len(same) == 1 else written


def _as_strings(assignment: Mapping[Any, Any] | None) -> dict[str, str]:
    if assignment is None:
        return {}
    if not isinstance(assignment, Mapping):
        raise InputError(
            f"an assignment must be a dict of variable: value, or None; got {shown(assignment)}"
        )
    return {
        str(variable): str(value) for variable, value in assignment.items() if value is not None
    }
