"""Whether the rules that a reply cites can all hold. Only this part of the ladder needs clingo."""

from collections.abc import Iterator
from typing import NamedTuple

from logicbench.constraints.encoding import choices
from logicbench.constraints.oracle import check
from logicbench.constraints.problem import Problem
from logicbench.constraints.solver import Clingo, Deadline, parse_assign_atoms

MOST_CONFLICTS = 100_000
"""Where a search gives up. It counts steps and not seconds, so a slow machine gives the same verdict."""


class Judgement(NamedTuple):
    """With neither a conflict nor an assignment, the search gave up."""

    is_conflict: bool
    is_minimal: bool = False
    assignment: dict[str, str] | None = None  # meets the rules, and names only their variables


def judge(problem: Problem, cited: list[int]) -> Judgement:
    """`cited` holds distinct indexes into the problem's constraints."""
    constraints = tuple(problem.constraints[index] for index in cited)
    used = {variable for constraint in constraints for variable in constraint.scope}
    domains = {variable: domain for variable, domain in problem.domains.items() if variable in used}
    part = Problem(domains, constraints, None)

    solver = Clingo(_switched_rules(part), Deadline(None))
    switches = [f"on({number})" for number in range(len(cited))]
    found = solver.solve(switches, conflicts=MOST_CONFLICTS)
    if found.sat is None:
        return Judgement(is_conflict=False)
    if found.sat:
        values = parse_assign_atoms(found.symbols)
        if violations := check(part, values).violations:
            raise RuntimeError(f"the solver and the oracle disagree: {violations[0]}")
        return Judgement(is_conflict=False, assignment={name: values[name] for name in domains})
    return Judgement(is_conflict=True, is_minimal=_needs_every_rule(solver))


def _switched_rules(part: Problem) -> Iterator[str]:
    yield from choices(part)
    for number, constraint in enumerate(part.constraints):
        yield f"{{ on({number}) }}."
        yield from (f":- on({number}), {body}." for body in constraint.forbids(part.domains))
    yield "#show assign/2."


def _needs_every_rule(solver: Clingo) -> bool:
    switches = list(solver.literals("on").values())
    return all(
        solver.refute([on for on in switches if on != dropped], MOST_CONFLICTS).sat
        for dropped in switches
    )
