"""Settles parity rules by Gaussian elimination modulo 2. clingo is slow to solve or refute them.

An equation is an integer. Bit N + 1 is the unknown "variable N takes its second value", and bit 0
is what the unknowns must add up to.
"""

from typing import NamedTuple

from logicbench.constraints.constraint_types import Parity
from logicbench.constraints.problem import Problem
from logicbench.constraints.solver import Deadline

_CONTRADICTION = 1  # no unknowns, which must add up to 1


class Elimination(NamedTuple):
    """Exactly one of the two is given."""

    solution: dict[str, str] | None = None  # the first, in the order of the variables and domains
    conflict: list[int] | None = None  # indexes of constraints, of which none can be dropped


class _Sum(NamedTuple):
    equation: int
    constraints: int  # bit N is set if constraint N was added in


def is_linear(problem: Problem) -> bool:
    """Whether it has only parity rules, and no variable with more than two values."""
    only_parity = all(isinstance(constraint, Parity) for constraint in problem.constraints)
    return only_parity and all(len(domain) <= 2 for domain in problem.domains.values())


def eliminate(problem: Problem, deadline: Deadline) -> Elimination:
    """`problem` must be linear. Its objective is ignored."""
    bits = {variable: 2 << number for number, variable in enumerate(problem.domains)}
    by_last_unknown: dict[int, _Sum] = {}
    for index, constraint in enumerate(problem.constraints):
        deadline.check()
        assert isinstance(constraint, Parity)
        equation, added = _equation(constraint, problem, bits), 1 << index
        while earlier := by_last_unknown.get(equation.bit_length()):
            equation ^= earlier.equation
            added ^= earlier.constraints
        if equation == _CONTRADICTION:
            # The earlier ones among these are independent, so no fewer of them cancel out.
            return Elimination(conflict=[n for n in range(index + 1) if added >> n & 1])
        if equation:
            by_last_unknown[equation.bit_length()] = _Sum(equation, added)

    # Each variable keeps its first value, unless that breaks the equation that it comes last in.
    solution, ones = {}, 1
    for variable, bit in bits.items():
        deciding = by_last_unknown.get(bit.bit_length())
        choice = (deciding.equation & ones).bit_count() % 2 if deciding else 0
        solution[variable] = problem.domains[variable][choice]
        ones |= bit * choice
    return Elimination(solution=solution)


def _equation(constraint: Parity, problem: Problem, bits: dict[str, int]) -> int:
    equation = int(constraint.odd)
    for variable in constraint.scope:
        domain = problem.domains[variable]
        if domain[0] == constraint.value:  # it counts unless it takes its second value
            equation ^= 1
        if len(domain) == 2 and constraint.value in domain:
            equation ^= bits[variable]
    return equation
