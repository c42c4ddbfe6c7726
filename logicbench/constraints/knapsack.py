"""Exact dynamic programming for one weight limit and an objective, where clingo cannot prove an optimum in time."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from fractions import Fraction

from logicbench.constraints.kinds import Single, WeightedCapacity
from logicbench.constraints.problem import Problem
from logicbench.constraints.solver import Deadline

_MOST_STATES = 3_000_000  # some hundreds of megabytes

Frontier = list[tuple[int, int]]
"""`(weight, gain)` pairs, each heavier and better than the one before."""


class Unsuitable(Exception):
    """The problem is not a knapsack, or its table would be too large."""


def best_packing(problem: Problem, deadline: Deadline) -> dict[str, str] | None:
    """The first optimal solution in the order of the variables and their domains, or None if there is none."""
    options, room = _options(problem)
    frontiers: list[Frontier] = [[(0, 0)]]  # the nth is for the last n variables
    states = 0
    for choices in reversed(options.values()):
        deadline.check()
        steps = _undominated(choices.values())
        reached = (
            (w + weight, g + gain)
            for weight, gain in steps
            for w, g in frontiers[-1]
            if w + weight <= room
        )
        frontiers.append(_undominated(reached))
        if (states := states + len(frontiers[-1])) > _MOST_STATES:
            raise Unsuitable
    if not frontiers[-1]:
        return None

    wanted, solution = frontiers.pop()[-1][1], {}
    for variable, choices in options.items():
        rest = frontiers.pop()
        for value, (weight, gain) in choices.items():
            fitting = bisect_right(rest, (room - weight, math.inf))
            if fitting and gain + rest[fitting - 1][1] == wanted:
                solution[variable], room, wanted = value, room - weight, wanted - gain
                break
    return solution


def _options(problem: Problem) -> tuple[dict[str, dict[str, tuple[int, int]]], int]:
    """The weight and the gain of each value that each variable may take, and the room. No weight is negative."""
    limits = [
        constraint for constraint in problem.constraints if not isinstance(constraint, Single)
    ]
    if (
        problem.objective is None
        or len(limits) != 1
        or not isinstance(limit := limits[0], WeightedCapacity)
    ):
        raise Unsuitable
    allowed = dict(problem.domains)
    for constraint in problem.constraints:
        if isinstance(constraint, Single):
            [variable] = constraint.scope
            allowed[variable] = tuple(
                v for v in allowed[variable] if not constraint.violation({variable: v})
            )

    weights, gains = dict(zip(limit.scope, limit.weights, strict=True)), problem.objective.weights
    weight_scale = _scale(limit.weights)
    gain_scale = _scale(gain for by_value in gains.values() for gain in by_value.values())
    gain_scale *= 1 if problem.objective.sense == "max" else -1
    options, room = {}, math.floor(limit.bound * weight_scale)
    for variable, values in allowed.items():
        weight = int(weights.get(variable, 0) * weight_scale)
        # A negative weight becomes more room, and a weight on every other value.
        shift = max(0, -weight)
        room += shift
        options[variable] = {
            value: (
                weight * (value == limit.value) + shift,
                int(gains.get(variable, {}).get(value, 0) * gain_scale),
            )
            for value in values
        }
    return options, room


def _scale(numbers: Iterable[Fraction]) -> int:
    return math.lcm(*(number.denominator for number in numbers))


def _undominated(pairs: Iterable[tuple[int, int]]) -> Frontier:
    frontier: Frontier = []
    for weight, gain in sorted(pairs):
        if not frontier or gain > frontier[-1][1]:
            if frontier and frontier[-1][0] == weight:
                frontier.pop()
            frontier.append((weight, gain))
    return frontier
