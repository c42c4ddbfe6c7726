"""A spec as an answer set program over `assign(Var, Value)`.

A plain program stalls on pigeonhole arguments, so there are also rules that spare clingo those.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from logicbench.constraints.constraint_types import (
    AllDifferent,
    Counting,
    Equal,
    NotEqual,
    count_of,
)
from logicbench.constraints.problem import Objective, Problem, Spec, read_users_problem
from logicbench.constraints.solver import Deadline, assign, quoted, whole_numbers

_MAX_TERMS = 100_000  # past this, the implied rules would take longer to ground than they save
_CLIQUE_STARTS = 64
_FEW_CANDIDATES = 64
_MIN_HARD_CLIQUE_SIZE = 6
_NO_SOLUTION = ":- #true."

Scope = tuple[str, ...]


class Bounds(NamedTuple):
    """How many variables of a scope can take one value."""

    least: int
    most: int


def spec_to_asp(spec: Spec, with_objective: bool = True) -> str:
    """The program whose answer sets are the solutions, with quoted names and whole weights."""
    return "\n".join([*rules_for(read_users_problem(spec), with_objective), ""])


def rules_for(problem: Problem, with_objective: bool = True) -> Iterator[str]:
    """Each rule uses only atoms that those before it define, so they can be grounded in turn."""
    yield from _atoms(problem)
    for constraint in problem.constraints:
        for body in constraint.forbids(problem.domains):
            yield f":- {body}."
    if with_objective and problem.objective:
        yield _minimize(problem.objective)
    yield "#show assign/2."


def switched_rules(problem: Problem) -> Iterator[str]:
    """As `rules_for`, but constraint N applies only if `on(N)` holds, and there is no objective."""
    yield from _atoms(problem)
    for number, constraint in enumerate(problem.constraints):
        yield f"{{ on({number}) }}."
        for body in constraint.forbids(problem.domains):
            yield f":- on({number}), {body}."
    yield "#show assign/2."


def _atoms(problem: Problem) -> Iterator[str]:
    """The rules that give each variable a value, and define what the constraints derive from that."""
    for variable, domain in problem.domains.items():
        yield f"1 {{ {'; '.join(assign(variable, value) for value in domain)} }} 1."
    yield from dict.fromkeys(rule for each in problem.constraints for rule in each.definitions())


def _minimize(objective: Objective) -> str:
    pairs = [
        (variable, value) for variable, weights in objective.weights.items() for value in weights
    ]
    weights, _ = whole_numbers(
        "the objective's weights", [objective.weights[v][value] for v, value in pairs]
    )
    sign = -1 if objective.sense == "max" else 1
    terms = [
        f"{sign * weight},{quoted(variable)} : {assign(variable, value)}"
        for (variable, value), weight in zip(pairs, weights, strict=True)
    ]
    # The constant term keeps this an optimisation even when no weight applies.
    return f"#minimize {{ {'; '.join(['0', *terms])} }}."


def implied_rules(problem: Problem, cliques: list[Scope]) -> list[str]:
    """Rules that every solution keeps, so adding them changes no answer."""
    if _supply_falls_short(problem):
        return [_NO_SOLUTION]
    rules: list[str] = []
    terms = 0
    for number, (scope, by_value) in enumerate(_bounded_scopes(problem, cliques)):
        least = sum(bounds.least for bounds in by_value.values())
        most = sum(bounds.most for bounds in by_value.values())
        if not least <= len(scope) <= most:
            return [_NO_SOLUTION]
        if len(scope) >= _MIN_HARD_CLIQUE_SIZE:
            terms += most * len(scope)
            if terms <= _MAX_TERMS:
                rules += _seat_count(number, scope, by_value)
    return rules


def _seat_count(number: int, scope: Scope, by_value: Mapping[str, Bounds]) -> Iterator[str]:
    """Each variable takes one value, so the seats taken add up to the size of the scope."""
    for value, bounds in by_value.items():
        seat = f"seat({number},{quoted(value)},K)"
        yield f"{seat} :- K = 1..{bounds.most}, {count_of(scope, value)} >= K."
    yield f":- #count {{ V,K : seat({number},V,K) }} != {len(scope)}."


def pinned_atoms(problem: Problem, cliques: list[Scope]) -> list[str]:
    """Atoms of some solution, if any: a clique can take the first of interchangeable values."""
    if not cliques or not _interchangeable(problem):
        return []
    values = next(iter(problem.domains.values()))
    return list(map(assign, cliques[0], values))


def greedy_cliques(problem: Problem, deadline: Deadline) -> list[Scope]:
    """Some sets of variables that must all differ, largest first."""
    differs: dict[str, set[str]] = defaultdict(set)
    for constraint in problem.constraints:
        scope = constraint.scope
        if isinstance(constraint, NotEqual | AllDifferent) and len(scope) ** 2 <= _MAX_TERMS:
            deadline.check()
            for variable in scope:
                differs[variable].update(other for other in scope if other != variable)

    busiest_first = sorted(differs, key=lambda variable: -len(differs[variable]))
    found: set[Scope] = set()
    for start in busiest_first[:_CLIQUE_STARTS]:
        deadline.check()
        # If `start` and all its neighbours are a known clique, growing from it finds that again.
        if tuple(sorted({start, *differs[start]})) not in found:
            found.add(_grow_clique(start, differs))

    def promise(clique: Scope) -> tuple[int, int, Scope]:
        return -len(clique), -sum(len(differs[variable]) for variable in clique), clique

    return sorted(found, key=promise)


def _grow_clique(start: str, differs: Mapping[str, set[str]]) -> Scope:
    clique, candidates = [start], differs[start]
    while candidates:
        # Counting shared neighbours finds larger cliques, but costs too much among many candidates.
        if len(candidates) <= _FEW_CANDIDATES:
            _, chosen = max((len(differs[other] & candidates), other) for other in candidates)
        else:
            _, chosen = max((len(differs[other]), other) for other in candidates)
        clique.append(chosen)
        candidates = candidates & differs[chosen]
    return tuple(sorted(clique))


def _interchangeable(problem: Problem) -> bool:
    """Whether renaming the values of a solution always gives another that is just as good."""
    values = set(next(iter(problem.domains.values())))
    if problem.objective or any(set(domain) != values for domain in problem.domains.values()):
        return False
    limits: dict[str, set[object]] = {value: set() for value in values}
    for constraint in problem.constraints:
        if isinstance(constraint, Counting) and constraint.value in values:
            limits[constraint.value].add(
                (constraint.type, frozenset(constraint.scope), constraint.limit)
            )
        elif not isinstance(constraint, NotEqual | Equal | AllDifferent):
            return False
    return len(set(map(frozenset, limits.values()))) == 1


def _bounded_scopes(
    problem: Problem, cliques: list[Scope]
) -> Iterator[tuple[Scope, Mapping[str, Bounds]]]:
    """Sets of variables that differ, or whose counts of two or more values are limited."""
    distinct = [c.scope for c in problem.constraints if isinstance(c, AllDifferent)] + cliques
    for scope in dict.fromkeys(tuple(sorted(scope)) for scope in distinct):
        domains = dict.fromkeys(problem.domains[variable] for variable in scope)
        yield scope, {value: Bounds(0, 1) for domain in domains for value in domain}

    counted: dict[Scope, list[Counting]] = defaultdict(list)
    for constraint in problem.constraints:
        if isinstance(constraint, Counting):
            counted[tuple(sorted(constraint.scope))].append(constraint)
    for scope, constraints in counted.items():
        if len(constraints) > 1:
            takers = Counter(value for variable in scope for value in problem.domains[variable])
            by_value = {value: Bounds(0, n) for value, n in takers.items()}
            for constraint in constraints:
                so_far = by_value.get(constraint.value, Bounds(0, 0))
                least, most = constraint.bounds()
                by_value[constraint.value] = Bounds(
                    max(so_far.least, least), min(so_far.most, most)
                )
            yield scope, by_value


def _supply_falls_short(problem: Problem) -> bool:
    """Whether separate demands for a value, such as a rota's days, exceed what its limits allow."""
    by_value: dict[str, list[Counting]] = defaultdict(list)
    for constraint in problem.constraints:
        if isinstance(constraint, Counting):
            by_value[constraint.value].append(constraint)
    for value, constraints in by_value.items():
        # Demands add up only while no two of them share a variable.
        wanted: set[str] = set()
        demand, limits = 0, []
        for constraint in constraints:
            least, _ = constraint.bounds()
            if least and wanted.isdisjoint(constraint.scope):
                wanted.update(constraint.scope)
                demand += least
            else:
                limits.append(constraint)
        unlimited = {variable for variable in wanted if value in problem.domains[variable]}
        supply = 0
        for constraint in limits:
            _, most = constraint.bounds()
            supply += min(most, len(unlimited.intersection(constraint.scope)))
            unlimited.difference_update(constraint.scope)
        if demand > supply + len(unlimited):
            return True
    return False
