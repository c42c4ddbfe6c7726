"""The partial reward of an assignment that does not solve its problem."""

from functools import lru_cache
from statistics import fmean

from logicbench.constraints.kinds import Constraint
from logicbench.constraints.oracle import check
from logicbench.constraints.problem import Objective, Problem
from logicbench.core.randomness import pick, stream

MOST = 0.5
"""No assignment that is wrong earns more, so that solving the problem always pays double."""

_VALID = 0.1
"""With an objective, what keeping the rules earns. Small, as an empty knapsack keeps them."""

_STEEPNESS = 4
"""A knapsack that is filled at random gets some three quarters of the optimum. This power of that
is a third."""

_DRAWS = 32


def credit_for_constraints(problem: Problem, csr: float) -> float:
    """For an assignment that is not valid, and meets the share `csr` of the constraints."""
    free = _free_share(tuple(problem.domains.items()), problem.constraints)
    if csr <= free:
        return 0.0
    most = _VALID if problem.objective else MOST
    return most * (csr - free) / (1 - free)


def credit_for_value(problem: Problem, value: float, optimum: float) -> float:
    """For a valid assignment that reaches `value`, and not the optimum."""
    assert problem.objective is not None
    worst = _worst_value(problem, problem.objective)
    closeness = (value - worst) / (optimum - worst) if optimum != worst else 0.0
    return _VALID + (MOST - _VALID) * min(max(closeness, 0), 1) ** _STEEPNESS


@lru_cache(maxsize=16)  # a trainer brings many replies to one problem at a time
def _free_share(
    domains: tuple[tuple[str, tuple[str, ...]], ...], constraints: tuple[Constraint, ...]
) -> float:
    """The share of the constraints that takes no thought to meet.

    It is that of a random assignment, or of one value for every variable if that meets more.
    """
    problem = Problem(dict(domains), constraints, None)
    random = stream("random assignments")
    draws = (
        {variable: pick(random, domain) for variable, domain in problem.domains.items()}
        for _ in range(_DRAWS)
    )
    shares = [fmean(check(problem, draw).csr for draw in draws)]
    for value in {value for domain in problem.domains.values() for value in domain}:
        constant = {
            variable: value if value in domain else domain[0]
            for variable, domain in problem.domains.items()
        }
        shares.append(check(problem, constant).csr)
    return max(shares)


def _worst_value(problem: Problem, objective: Objective) -> float:
    """The objective's worst value, if no constraint had to be kept."""
    worst = min if objective.sense == "max" else max
    return float(
        sum(
            worst(objective.weights.get(variable, {}).get(value, 0) for value in domain)
            for variable, domain in problem.domains.items()
        )
    )
