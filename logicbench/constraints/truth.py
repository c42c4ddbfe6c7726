"""The ground truth of a spec: whether it has a solution, its optimum, and a canonical witness.

clingo cannot prove the optimum of a large knapsack in time, so those go to dynamic programming.
Problems of parity rules alone go to elimination.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from typing import TypedDict

from logicbench.constraints.constraint_types import Unary, WeightedCapacity
from logicbench.constraints.elimination import eliminate, is_linear
from logicbench.constraints.encoding import greedy_cliques, implied_rules, pinned_atoms, rules_for
from logicbench.constraints.oracle import check
from logicbench.constraints.problem import Problem, Spec, read_users_problem
from logicbench.constraints.solver import Clingo, Deadline, SolverResult, assign

# Finding the first solution can be far harder than finding one, so each step to it has a limit.
_CONFLICTS = 10_000

_MAX_STATES = 3_000_000  # in a knapsack's table: some hundreds of megabytes

Packing = tuple[int, int]
"""A weight and a gain. There are millions, so they are bare tuples."""

Frontier = list[Packing]
"""Packings of which each is heavier and better than the one before."""


class _Unsuitable(Exception):
    """The problem is not a knapsack, or its table would be too large."""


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
    witness = _witness(problem, deadline, None if canonical else _CONFLICTS)
    if witness is None:
        return {"feasible": False, "optimal_value": None, "witness": None}
    verdict = check(problem, witness)
    if not verdict.feasible:
        raise RuntimeError(f"the solver and the oracle disagree: {verdict.violations[0]}")
    return {"feasible": True, "optimal_value": verdict.objective, "witness": witness}


def _witness(problem: Problem, deadline: Deadline, conflicts: int | None) -> dict[str, str] | None:
    if problem.objective is None and is_linear(problem):
        return eliminate(problem, deadline).solution
    try:
        return _best_packing(problem, deadline)
    except _Unsuitable:
        solver, best = _search(problem, deadline)
        return _first_solution(problem, solver, best, conflicts) if best.sat else None


def is_feasible(problem: Problem, deadline: Deadline) -> bool:
    _, found = _search(Problem(problem.domains, problem.constraints, None), deadline)
    return bool(found.sat)


def _search(problem: Problem, deadline: Deadline) -> tuple[Clingo, SolverResult]:
    cliques = greedy_cliques(problem, deadline)
    solver = Clingo(chain(rules_for(problem), implied_rules(problem, cliques)), deadline)
    return solver, solver.solve(pinned_atoms(problem, cliques))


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


def _best_packing(problem: Problem, deadline: Deadline) -> dict[str, str] | None:
    """A knapsack's first optimal solution in the order of the variables and their domains, if any."""
    options, room = _options(problem)
    frontiers: list[Frontier] = [[(0, 0)]]  # the nth is for the last n variables
    states = 0
    for choices in reversed(options.values()):
        deadline.check()
        reached = (
            (weight + later_weight, gain + later_gain)
            for weight, gain in _undominated(choices.values())
            for later_weight, later_gain in frontiers[-1]
            if weight + later_weight <= room
        )
        frontiers.append(_undominated(reached))
        states += len(frontiers[-1])
        if states > _MAX_STATES:
            raise _Unsuitable
    wanted = _best_gain(frontiers.pop(), room)
    if wanted is None:
        return None

    # Each variable takes its first value with which those after it can still reach the optimum.
    solution = {}
    for variable, choices in options.items():
        later = frontiers.pop()
        for value, (weight, gain) in choices.items():
            if _best_gain(later, room - weight) == wanted - gain:
                solution[variable] = value
                room -= weight
                wanted -= gain
                break
    return solution


def _best_gain(frontier: Frontier, room: int) -> int | None:
    """The best total that a packing can reach, or None if no packing fits."""
    fitting = bisect_right(frontier, (room, math.inf))
    if not fitting:
        return None
    _, gain = frontier[fitting - 1]
    return gain


def _options(problem: Problem) -> tuple[dict[str, dict[str, Packing]], int]:
    """What each allowed value of each variable adds, and the room. No weight is negative."""
    limits = [rule for rule in problem.constraints if not isinstance(rule, Unary)]
    limit = limits[0] if len(limits) == 1 else None
    if problem.objective is None or not isinstance(limit, WeightedCapacity):
        raise _Unsuitable

    weights = dict(zip(limit.scope, limit.weights, strict=True))
    gains = problem.objective.weights
    weight_scale = _scale(limit.weights)
    gain_scale = _scale(gain for by_value in gains.values() for gain in by_value.values())
    if problem.objective.sense == "min":
        gain_scale = -gain_scale

    options: dict[str, dict[str, Packing]] = {}
    room = math.floor(limit.bound * weight_scale)
    for variable, values in _allowed_values(problem).items():
        weight = int(weights.get(variable, 0) * weight_scale)
        # A negative weight becomes more room, and a weight on every other value.
        shift = max(0, -weight)
        room += shift
        options[variable] = {}
        for value in values:
            gain = int(gains.get(variable, {}).get(value, 0) * gain_scale)
            options[variable][value] = (weight + shift if value == limit.value else shift, gain)
    return options, room


def _allowed_values(problem: Problem) -> dict[str, list[str]]:
    """The domains, less what `forbidden` and `required` rule out."""
    allowed = {variable: list(domain) for variable, domain in problem.domains.items()}
    for rule in problem.constraints:
        if isinstance(rule, Unary):
            name = rule.variable
            allowed[name] = [value for value in allowed[name] if not rule.violation({name: value})]
    return allowed


def _scale(numbers: Iterable[Fraction]) -> int:
    return math.lcm(*(number.denominator for number in numbers))


def _undominated(packings: Iterable[Packing]) -> Frontier:
    frontier: Frontier = []
    last_weight, last_gain = -1, -math.inf
    for packing in sorted(packings):
        weight, gain = packing
        if gain > last_gain:
            if weight == last_weight:
                frontier.pop()
            frontier.append(packing)
            last_weight, last_gain = packing
    return frontier
