"""Checks an assignment against a spec, in plain Python, with no solver."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from logicbench.constraints.problem import Problem, Spec, read_problem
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
    """Check `assignment` against `spec`. None claims that there is no solution, and verifies as `{}` does."""
    return check(read_problem(spec), assignment)


def objective_value(spec: Spec, assignment: Mapping[Any, Any] | None) -> float | None:
    """The objective's value for `assignment`, valid or not, or None if the spec has no objective."""
    objective = read_problem(spec).objective
    return None if objective is None else float(objective.value(as_strings(assignment)))


def check(problem: Problem, assignment: Mapping[Any, Any] | None) -> Verification:
    given = as_strings(assignment)
    values, violations = {}, []
    for variable, domain in problem.domains.items():
        if variable not in given:
            violations.append(f"{variable} has no value")
        elif given[variable] not in domain:
            violations.append(f"{variable} is {shown(given[variable])}, which is not one of {listed(domain)}")
        else:
            values[variable] = given[variable]
    complete = not violations

    satisfied = 0
    for constraint in problem.constraints:
        # A constraint over a variable with no valid value is not satisfied, so an empty answer earns nothing.
        if complete or (values and all(variable in values for variable in constraint.scope)):
            if violation := constraint.violation(values):
                violations.append(violation)
            else:
                satisfied += 1

    total, feasible = len(problem.constraints), not violations
    return Verification(
        feasible=feasible,
        hard_satisfied=satisfied,
        hard_total=total,
        csr=satisfied / total if total else float(feasible),
        objective=float(problem.objective.value(values)) if feasible and problem.objective else None,
        fully_assigned=complete,
        violations=violations,
    )


def as_strings(assignment: Mapping[Any, Any] | None) -> dict[str, str]:
    if assignment is None:
        return {}
    if not isinstance(assignment, Mapping):
        raise InputError(f"an assignment must be a dict of variable: value, or None; got {shown(assignment)}")
    return {str(variable): str(value) for variable, value in assignment.items() if value is not None}
