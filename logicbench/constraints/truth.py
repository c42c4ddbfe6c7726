"""The ground truth of a spec: whether it has a solution, its optimum, and a canonical witness."""

from itertools import chain
from typing import TypedDict

from logicbench.constraints import knapsack, shortcuts
from logicbench.constraints.encoding import rules_for
from logicbench.constraints.oracle import check
from logicbench.constraints.problem import Problem, Spec
from logicbench.constraints.solver import Clingo, Deadline, SolverResult
from logicbench.constraints.terms import assign
from logicbench.constraints.warnings import read_users_problem

# Finding the first solution can be far harder than finding one, so each step to it has a limit.
_CONFLICTS = 10_000


class GroundTruth(TypedDict):
    feasible: bool
    optimal_value: float | None
    witness: dict[str, str] | None


def ground_truth(spec: Spec, time_limit: float | None = 60) -> GroundTruth:
    """Solve `spec` exactly. Raises `TimeoutError` if that takes more than `time_limit` seconds."""
    deadline = Deadline(time_limit)
    return solve(read_users_problem(spec), deadline, canonical=False)


def solve(problem: Problem, deadline: Deadline, *, canonical: bool) -> GroundTruth:
    """With `canonical`, the witness is the first optimal solution however hard that is to find."""
    try:
        witness = knapsack.best_packing(problem, deadline)
    except knapsack.Unsuitable:
        solver, best = _search(problem, deadline)
        witness = None
        if best.sat:
            witness = _first_solution(problem, solver, best, None if canonical else _CONFLICTS)
    if witness is None:
        return {"feasible": False, "optimal_value": None, "witness": None}
    verdict = check(problem, witness)
    if not verdict.feasible:
        raise RuntimeError(f"the solver and the oracle disagree: {verdict.violations[0]}")
    return {"feasible": True, "optimal_value": verdict.objective, "witness": witness}


def is_feasible(problem: Problem, deadline: Deadline) -> bool:
    _, found = _search(Problem(problem.domains, problem.constraints, None), deadline)
    return bool(found.sat)


def _search(problem: Problem, deadline: Deadline) -> tuple[Clingo, SolverResult]:
    cliques = shortcuts.greedy_cliques(problem, deadline)
    solver = Clingo(chain(rules_for(problem), shortcuts.implied(problem, cliques)), deadline)
    return solver, solver.solve(shortcuts.pinned(problem, cliques))


def _first_solution(
    problem: Problem, solver: Clingo, best: SolverResult, conflicts: int | None
) -> dict[str, str]:
    """The optimal solution that comes first in the order of the variables and their domains.

    If a step takes more than `conflicts`, or half the time is gone, the solution at hand is kept.
    It is just as good.
    """
    model = set(best.symbols)
    fixed: list[str] = []
    witness = {}
    searching = True
    for variable, domain in problem.domains.items():
        for value in domain:
            atom = assign(variable, value)
            if atom not in model and searching:
                found = solver.solve([*fixed, atom], cost=best.cost, conflicts=conflicts)
                if found.sat:
                    model = set(found.symbols)
                if conflicts is not None:
                    searching = found.sat is not None and not solver.deadline.half_spent()
            if atom in model:
                fixed.append(atom)
                witness[variable] = value
                break
    return witness
