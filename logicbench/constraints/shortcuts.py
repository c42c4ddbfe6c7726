"""ASP rules that spare clingo the pigeonhole arguments which it cannot make in reasonable time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from logicbench.constraints.kinds import AllDifferent, Counting, Equal, NotEqual, count_of
from logicbench.constraints.problem import Problem
from logicbench.constraints.terms import assign, quoted

_MOST_TERMS = 100_000  # past this, the implied rules would take longer to ground than they save
_CLIQUE_STARTS = 64
_SMALLEST_HARD_CLIQUE = 6

Scope = tuple[str, ...]
Bounds = Mapping[str, tuple[int, int]]
"""For each value, the fewest and the most variables of a scope that can take it."""


def implied(problem: Problem, cliques: list[Scope]) -> list[str]:
    """Rules that every solution keeps, so adding them changes no answer."""
    if _supply_falls_short(problem):
        return [":- #true."]
    rules, terms = list[str](), 0
    for number, (scope, bounds) in enumerate(_bounded_scopes(problem, cliques)):
        least, most = (sum(pair[side] for pair in bounds.values()) for side in (0, 1))
        if not least <= len(scope) <= most:
            return [":- #true."]
        if (
            len(scope) >= _SMALLEST_HARD_CLIQUE
            and (terms := terms + most * len(scope)) <= _MOST_TERMS
        ):
            # Each variable takes one value, so the seats that are taken add up to the number of variables.
            for value, (_, seats) in bounds.items():
                rules.append(
                    f"seat({number},{quoted(value)},K) :- K = 1..{seats}, {count_of(scope, value)} >= K."
                )
            rules.append(f":- #count {{ V,K : seat({number},V,K) }} != {len(scope)}.")
    return rules


def pinned(problem: Problem, cliques: list[Scope]) -> list[str]:
    """Atoms that some solution has, if there is any: where values are interchangeable, a clique can take the first."""
    if not cliques or not _interchangeable(problem):
        return []
    return list(map(assign, cliques[0], next(iter(problem.domains.values()))))


def greedy_cliques(problem: Problem) -> list[Scope]:
    """Some sets of variables that must all differ, largest first."""
    differs: dict[str, set[str]] = defaultdict(set)
    for constraint in problem.constraints:
        if (
            isinstance(constraint, NotEqual | AllDifferent)
            and len(constraint.scope) ** 2 <= _MOST_TERMS
        ):
            for variable in constraint.scope:
                differs[variable].update(other for other in constraint.scope if other != variable)
    found = set()
    for start in sorted(differs, key=lambda variable: -len(differs[variable]))[:_CLIQUE_STARTS]:
        clique, candidates = [start], differs[start]
        while candidates:
            # Counting shared neighbours finds larger cliques, but costs too much among many candidates.
            among = candidates if len(candidates) <= 64 else None
            _, chosen = max(
                (len(differs[v] & among if among else differs[v]), v) for v in candidates
            )
            clique.append(chosen)
            candidates = candidates & differs[chosen]
        found.add(tuple(sorted(clique)))
    return sorted(
        found, key=lambda clique: (-len(clique), -sum(len(differs[v]) for v in clique), clique)
    )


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


def _bounded_scopes(problem: Problem, cliques: list[Scope]) -> Iterator[tuple[Scope, Bounds]]:
    """Sets of variables that differ, or whose counts of two or more values are limited."""
    distinct = [c.scope for c in problem.constraints if isinstance(c, AllDifferent)] + cliques
    for scope in dict.fromkeys(tuple(sorted(scope)) for scope in distinct):
        yield scope, {value: (0, 1) for variable in scope for value in problem.domains[variable]}
    counted: dict[Scope, list[Counting]] = defaultdict(list)
    for constraint in problem.constraints:
        if isinstance(constraint, Counting):
            counted[tuple(sorted(constraint.scope))].append(constraint)
    for scope, constraints in counted.items():
        if len(constraints) > 1:
            takers = Counter(value for variable in scope for value in problem.domains[variable])
            bounds = {value: (0, n) for value, n in takers.items()}
            for constraint in constraints:
                (least, most), (low, high) = (
                    bounds.get(constraint.value, (0, 0)),
                    constraint.bounds(),
                )
                bounds[constraint.value] = max(least, low), min(most, high)
            yield scope, bounds


def _supply_falls_short(problem: Problem) -> bool:
    """Whether separate demands for a value, such as a rota's days, exceed all that its limits allow."""
    by_value: dict[str, list[Counting]] = defaultdict(list)
    for constraint in problem.constraints:
        if isinstance(constraint, Counting):
            by_value[constraint.value].append(constraint)
    for value, constraints in by_value.items():
        wanted, demand, others = set[str](), 0, []
        for constraint in constraints:
            if constraint.bounds()[0] and wanted.isdisjoint(constraint.scope):
                wanted.update(constraint.scope)
                demand += constraint.bounds()[0]
            else:
                others.append(constraint)
        able, supply = {variable for variable in wanted if value in problem.domains[variable]}, 0
        for constraint in others:
            supply += min(constraint.bounds()[1], len(able.intersection(constraint.scope)))
            able.difference_update(constraint.scope)
        if demand > supply + len(able):
            return True
    return False
