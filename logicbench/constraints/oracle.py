"""Checks an assignment against a spec, in plain Python, with no solver."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from logicbench.constraints.fields import Domains
from logicbench.constraints.kinds import NotEqual
from logicbench.constraints.problem import (
    Problem,
    Spec,
    read_constraints,
    read_outline,
    read_problem,
)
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
    domains, objective = read_outline(spec)
    values, violations = _valid_values(domains, assignment)
    # Reading a constraint takes ten times as long as checking it, so those that are plainly kept are not read.
    rest = read_constraints(NotEqual.all_but_the_plainly_kept(spec["constraints"], values), domains)
    return _verdict(Problem(domains, rest, objective), values, violations, len(spec["constraints"]))


def objective_value(spec: Spec, assignment: Mapping[Any, Any] | None) -> float | None:
    """The objective's value for `assignment`, valid or not, or None if the spec has no objective."""
    objective = read_problem(spec).objective
    return None if objective is None else float(objective.value(as_strings(assignment)))


def check(problem: Problem, assignment: Mapping[Any, Any] | None) -> Verification:
    return _verdict(problem, *_valid_values(problem.domains, assignment), len(problem.constraints))


def _valid_values(
    domains: Domains, assignment: Mapping[Any, Any] | None
) -> tuple[dict[str, str], list[str]]:
    given = as_strings(assignment)
    values, violations = {}, []
    for variable, domain in domains.items():
        if (value := given.get(variable)) is None:
            violations.append(f"{variable} has no value")
        elif value in domain:
            values[variable] = value
        else:
            violations.append(f"{variable} is {shown(value)}, which is not one of {listed(domain)}")
    return values, violations


def _verdict(
    problem: Problem, values: dict[str, str], violations: list[str], total: int
) -> Verification:
    """Of `total` constraints, those that `problem` leaves out are known to be satisfied."""
    complete, satisfied = not violations, total - len(problem.constraints)
    for constraint in problem.constraints:
        # A constraint over a variable with no valid value is not satisfied, so an empty answer earns nothing.
        if complete or (values and all(variable in values for variable in constraint.scope)):
            if violation := constraint.violation(values):
                violations.append(violation)
            else:
                satisfied += 1

    feasible = not violations
    return Verification(
        feasible=feasible,
        hard_satisfied=satisfied,
        hard_total=total,
        csr=satisfied / total if total else float(feasible),
        objective=float(problem.objective.value(values))
        if feasible and problem.objective
        else None,
        fully_assigned=complete,
        violations=violations,
    )


def as_strings(assignment: Mapping[Any, Any] | None) -> dict[str, str]:
    if assignment is None:
        return {}
    if not isinstance(assignment, Mapping):
        raise InputError(
            f"an assignment must be a dict of variable: value, or None; got {shown(assignment)}"
        )
    return {
        str(variable): str(value) for variable, value in assignment.items() if value is not None
    }
