"""Why a problem has no solution."""

from collections.abc import Iterable

from logicbench.constraints.english import describe_conflict
from logicbench.constraints.problem import Problem, Spec, read_problem
from logicbench.constraints.solver import Deadline
from logicbench.constraints.truth import is_feasible
from logicbench.core.checks import integer
from logicbench.core.conflicts import minimal_conflict
from logicbench.core.errors import InputError


def minimal_core(spec: Spec, time_limit: float | None = 60) -> list[int] | None:
    """The indexes of constraints that cannot all hold, of which none can be dropped; None if `spec` is feasible."""
    deadline, problem = Deadline(time_limit), read_problem(spec)
    if is_feasible(problem, deadline):
        return None
    return minimal_conflict(
        len(problem.constraints), lambda kept: not is_feasible(_part(problem, kept), deadline)
    )


def describe_core(spec: Spec, core: Iterable[int] | None) -> str:
    """The result of `minimal_core(spec)` in English."""
    problem = read_problem(spec)
    if core is None:
        return "The problem has a solution."
    if not (
        indexes := [
            integer("each index of a core", index, 0, len(problem.constraints) - 1)
            for index in core
        ]
    ):
        raise InputError("a core holds at least one index; pass the result of minimal_core(spec)")
    return describe_conflict(_part(problem, indexes), str(spec.get("domain")))


def _part(problem: Problem, indexes: list[int]) -> Problem:
    """These constraints, and only the variables that they mention."""
    constraints = tuple(problem.constraints[index] for index in indexes)
    used = {variable for constraint in constraints for variable in constraint.scope}
    domains = {variable: domain for variable, domain in problem.domains.items() if variable in used}
    return Problem(domains or problem.domains, constraints, None)
