"""Exact dynamic programming for one weight limit and an objective.

clingo cannot prove the optimum of a large knapsack in time.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable
from fractions import Fraction

from logicbench.constraints.kinds import Single, WeightedCapacity
from logicbench.constraints.problem import Problem
from logicbench.constraints.solver import Deadline

_MOST_STATES = 3_000_000  # some hundreds of megabytes

Load = tuple[int, int]
"""A weight and a gain. There are millions, so they are bare tuples."""

Frontier = list[Load]
"""Loads of which each is heavier and better than the one before."""


class Unsuitable(Exception):
    """The problem is not a knapsack, or its table would be too large."""


def best_packing(problem: Problem, deadline: Deadline) -> dict[str, str] | None:
    """The first optimal solution in the order of the variables and their domains, if any."""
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
        if states > _MOST_STATES:
            raise Unsuitable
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
    """None if no load fits."""
    fitting = bisect_right(frontier, (room, math.inf))
    if not fitting:
        return None
    _, gain = frontier[fitting - 1]
    return gain


def _options(problem: Problem) -> tuple[dict[str, dict[str, Load]], int]:
    """The load of each value that each variable may take, and the room. No weight is negative."""
    limits = [rule for rule in problem.constraints if not isinstance(rule, Single)]
    limit = limits[0] if len(limits) == 1 else None
    if problem.objective is None or not isinstance(limit, WeightedCapacity):
        raise Unsuitable

    weights = dict(zip(limit.scope, limit.weights, strict=True))
    gains = problem.objective.weights
    weight_scale = _scale(limit.weights)
    gain_scale = _scale(gain for by_value in gains.values() for gain in by_value.values())
    if problem.objective.sense == "min":
        gain_scale = -gain_scale

    options: dict[str, dict[str, Load]] = {}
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
        if isinstance(rule, Single):
            values = allowed[rule.variable]
            values[:] = [value for value in values if not rule.violation({rule.variable: value})]
    return allowed


def _scale(numbers: Iterable[Fraction]) -> int:
    return math.lcm(*(number.denominator for number in numbers))


def _undominated(loads: Iterable[Load]) -> Frontier:
    frontier: Frontier = []
    last_weight, last_gain = -1, -math.inf
    for load in sorted(loads):
        weight, gain = load
        if gain > last_gain:
            if weight == last_weight:
                frontier.pop()
            frontier.append(load)
            last_weight, last_gain = load
    return frontier
