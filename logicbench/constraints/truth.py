"""The ground truth of a spec: whether it has a solution, its optimum, and a canonical witness."""

from typing import TypedDict

from logicbench.constraints.encoding import spec_to_asp
from logicbench.constraints.oracle import check
from logicbench.constraints.problem import Problem, Spec, read_problem
from logicbench.constraints.solver import Deadline, Outcome, Solver
from logicbench.constraints.terms import assign


class GroundTruth(TypedDict):
    feasible: bool
    optimal_value: float | None
    witness: dict[str, str] | None


def ground_truth(spec: Spec, time_limit: float | None = 60) -> GroundTruth:
    """Solve `spec` with clingo. Raises `TimeoutError` if that takes more than `time_limit` seconds."""
    deadline = Deadline(time_limit)
    problem = read_problem(spec)
    solver = Solver(spec_to_asp(spec), deadline)
    best = solver.solve()
    if not best.sat:
        return {"feasible": False, "optimal_value": None, "witness": None}
    witness = _first_solution(problem, solver, best)
    verdict = check(problem, witness)
    if not verdict.feasible:
        raise RuntimeError(f"the solver and the oracle disagree: {verdict.violations[0]}")
    return {"feasible": True, "optimal_value": verdict.objective, "witness": witness}


def _first_solution(problem: Problem, solver: Solver, best: Outcome) -> dict[str, str]:
    """The optimal solution that comes first in the order of the variables and their domains."""
    model, fixed, witness = set(best.symbols), list[str](), {}
    for variable, domain in problem.domains.items():
        for value in domain:
            atom = assign(variable, value)
            if atom not in model and (found := solver.solve([*fixed, atom], cost=best.cost)).sat:
                model = set(found.symbols)
            if atom in model:
                fixed.append(atom)
                witness[variable] = value
                break
    return witness
