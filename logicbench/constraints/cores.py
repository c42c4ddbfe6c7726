"""Why a problem has no solution."""

from collections.abc import Iterable, Iterator

from logicbench.constraints.encoding import choices
from logicbench.constraints.english import describe_conflict
from logicbench.constraints.kinds import Pair
from logicbench.constraints.problem import Problem, Spec, read_problem
from logicbench.constraints.solver import Clingo, Deadline, minimal_conflict
from logicbench.constraints.terms import quoted
from logicbench.constraints.truth import is_feasible
from logicbench.constraints.warnings import read_users_problem
from logicbench.core.checks import integer
from logicbench.core.errors import InputError

# The conflicts that a plain search gets before the short cuts are tried. They take about as long
# as grounding a problem of some hundreds of constraints afresh, which the short cuts need.
_PATIENCE = 1000


def minimal_core(spec: Spec, time_limit: float | None = 60) -> list[int] | None:
    """The indexes of constraints that cannot all hold, of which none can be dropped.

    None if `spec` has a solution.
    """
    deadline = Deadline(time_limit)
    return core_of(read_users_problem(spec), deadline)


def core_of(problem: Problem, deadline: Deadline) -> list[int] | None:
    subsets, size = _Subsets(problem, deadline), len(problem.constraints)
    if not subsets.conflict(list(range(size))):
        return None
    return minimal_conflict(size, subsets.conflict)


def describe_core(spec: Spec, core: Iterable[int] | None) -> str:
    """The result of `minimal_core(spec)` in English."""
    problem = read_problem(spec)
    if core is None:
        return "The problem has a solution."
    last = len(problem.constraints) - 1
    indexes = [integer("each index of a core", index, 0, last) for index in core]
    if not indexes:
        raise InputError("a core holds at least one index; pass the result of minimal_core(spec)")
    return describe_conflict(_part(problem, indexes), str(spec.get("domain")))


class _Subsets:
    """One grounded program with a switch for each constraint, so clingo keeps what it learns."""

    def __init__(self, problem: Problem, deadline: Deadline) -> None:
        self._problem = problem
        self._solver = Clingo(_switched_rules(problem), deadline)
        self._switches = self._solver.literals("on")
        self._known_conflict: set[int] | None = None  # as switches

    def conflict(self, indexes: list[int]) -> bool:
        """Whether these constraints cannot all hold."""
        switches = list(map(self._switches.__getitem__, indexes))
        if self._known_conflict is not None and self._known_conflict.issubset(switches):
            return True
        sat, culprits = self._solver.refute(switches, _PATIENCE)
        if sat is None:
            # A pigeonhole short cut holds only of the constraints that it was derived from, so it
            # cannot be part of the shared program.
            return not is_feasible(_part(self._problem, indexes), self._solver.deadline)
        if not sat:
            self._known_conflict = set(culprits)
        return not sat


def _switched_rules(problem: Problem) -> Iterator[str]:
    yield from choices(problem)
    yield f"{{ on(0..{len(problem.constraints) - 1}) }}."
    # Pairs are many. As facts under one rule they ground much faster than with a rule each.
    pair_rules = {}
    for index, constraint in enumerate(problem.constraints):
        if isinstance(constraint, Pair):
            a, b = map(quoted, constraint.scope)
            yield f"{constraint.type}({index},{a},{b})."
            pair_rules[constraint.type] = constraint.broken_when
        else:
            yield from (f":- on({index}), {body}." for body in constraint.forbids(problem.domains))
    for kind, body in pair_rules.items():
        yield f":- on(I), {kind}(I,A,B), {body.format(a='A', b='B')}."


def _part(problem: Problem, indexes: list[int]) -> Problem:
    """These constraints, and only the variables that they mention."""
    constraints = tuple(problem.constraints[index] for index in indexes)
    used = {variable for constraint in constraints for variable in constraint.scope}
    domains = {variable: domain for variable, domain in problem.domains.items() if variable in used}
    return Problem(domains or problem.domains, constraints, None)
