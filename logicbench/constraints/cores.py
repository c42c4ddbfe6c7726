"""Why a problem has no solution: which of its constraints cannot all hold."""

from collections.abc import Iterable
from typing import NamedTuple

from logicbench.constraints.elimination import eliminate, is_linear
from logicbench.constraints.encoding import switched_rules
from logicbench.constraints.english import describe_conflict
from logicbench.constraints.oracle import check
from logicbench.constraints.problem import Problem, Spec, read_problem, read_users_problem
from logicbench.constraints.solver import Clingo, Deadline, minimal_conflict, parse_assign_atoms
from logicbench.constraints.truth import is_feasible
from logicbench.core.checks import integer
from logicbench.core.errors import InputError

MAX_CONFLICTS = 100_000
"""Where judging gives up. It counts steps and not seconds, so a slow machine gives the same verdict."""

# The conflicts that a plain search gets before the pigeonhole rules are tried. They take about as
# long as grounding a problem of some hundreds of constraints afresh, which those rules need.
_PATIENCE = 1000


def minimal_core(spec: Spec, time_limit: float | None = 60) -> list[int] | None:
    """The indexes of constraints that cannot all hold, of which none can be dropped.

    None if `spec` has a solution.
    """
    deadline = Deadline(time_limit)
    return core_of(read_users_problem(spec), deadline)


def core_of(problem: Problem, deadline: Deadline) -> list[int] | None:
    if is_linear(problem):
        return eliminate(problem, deadline).conflict
    solver = Clingo(switched_rules(problem), deadline)

    def is_conflict(indexes: list[int]) -> bool:
        can_hold = solver.can_hold(indexes, _PATIENCE)
        if can_hold is None:
            # A pigeonhole rule holds only of the constraints that it was derived from, so it cannot
            # be part of the switched program.
            can_hold = is_feasible(problem.part(indexes), deadline)
        return not can_hold

    size = len(problem.constraints)
    if not is_conflict(list(range(size))):
        return None
    return minimal_conflict(size, is_conflict)


def describe_core(spec: Spec, core: Iterable[int] | None) -> str:
    """The result of `minimal_core(spec)` in English."""
    problem = read_problem(spec)
    if core is None:
        return "The problem has a solution."
    last = len(problem.constraints) - 1
    indexes = [integer("each index of a core", index, 0, last) for index in core]
    if not indexes:
        raise InputError("a core holds at least one index; pass the result of minimal_core(spec)")
    return describe_conflict(problem.part(indexes), str(spec.get("domain")))


class Judgement(NamedTuple):
    """Whether some rules conflict. With neither a conflict nor an assignment, the search gave up."""

    is_conflict: bool
    is_minimal: bool = False
    assignment: dict[str, str] | None = None  # meets the rules, and names only their variables


def judge_conflict(part: Problem) -> Judgement:
    """Whether the constraints of `part`, which a reply cites, cannot all hold."""
    judgement = _by_elimination(part) if is_linear(part) else _by_search(part)
    if judgement.assignment and (violations := check(part, judgement.assignment).violations):
        raise RuntimeError(f"the solver and the oracle disagree: {violations[0]}")
    return judgement


def _by_elimination(part: Problem) -> Judgement:
    solution, conflict = eliminate(part, Deadline(None))
    if conflict is None:
        return Judgement(is_conflict=False, assignment=solution)
    return Judgement(is_conflict=True, is_minimal=len(conflict) == len(part.constraints))


def _by_search(part: Problem) -> Judgement:
    solver = Clingo(switched_rules(part), Deadline(None))
    numbers = range(len(part.constraints))
    found = solver.solve([f"on({number})" for number in numbers], conflicts=MAX_CONFLICTS)
    if found.sat is None:
        return Judgement(is_conflict=False)
    if found.sat:
        values = parse_assign_atoms(found.symbols)
        assignment = {variable: values[variable] for variable in part.domains}
        return Judgement(is_conflict=False, assignment=assignment)
    is_minimal = solver.needed_switches(MAX_CONFLICTS) == set(numbers)
    return Judgement(is_conflict=True, is_minimal=is_minimal)
