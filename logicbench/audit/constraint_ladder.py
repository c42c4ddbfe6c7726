"""Tries the constraint ladder's rows without search. A real grader marks each attempt."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from logicbench.audit.evidence import Evidence
from logicbench.audit.findings import Group, LazyAttempt
from logicbench.configs.constraint_ladder.domains import DOMAINS
from logicbench.configs.constraint_ladder.puzzle import EXPLAIN, HARD_FROM, SOLVE
from logicbench.constraints.constraint_types import WeightedCapacity
from logicbench.constraints.cores import judge_conflict
from logicbench.constraints.oracle import check
from logicbench.constraints.problem import Problem, read_problem
from logicbench.constraints.rows import to_spec
from logicbench.core.columns import Row, integer_column, need_columns
from logicbench.core.randomness import RandomStream, pick, shuffled, stream

_GREEDY_LIMIT = 0.05
_SHORT_CUT_LIMIT = 0.10


def examine_solving(row: Row) -> Evidence:
    problem, group, is_hard = _read(row, SOLVE)
    limit = _GREEDY_LIMIT if is_hard else None
    solved = check(problem, greedy_assignment(problem)).feasible
    attempt = LazyAttempt("lazy solution", "greedy, with no backtracking", limit, solved)
    return Evidence(group, attempts=[attempt])


def examine_conflict(row: Row) -> Evidence:
    problem, group, is_hard = _read(row, EXPLAIN)
    limit = _SHORT_CUT_LIMIT if is_hard else None
    scopes = [constraint.scope for constraint in problem.constraints]
    guesses = lazy_conflicts(scopes, integer_column(row, "most_rules"), stream("audit", scopes))
    attempts = [
        LazyAttempt("lazy conflict", method, limit, judge_conflict(problem.part(cited)).is_conflict)
        for method, cited in guesses.items()
    ]
    return Evidence(group, attempts=attempts)


def _read(row: Row, task: str) -> tuple[Problem, Group, bool]:
    """The problem, its cell, and whether that is meant to resist lazy methods."""
    need_columns(row, ("domain",))
    problem, name, size = (
        read_problem(to_spec(row)),
        str(row["domain"]),
        integer_column(row, "size"),
    )
    domain = DOMAINS[task].get(name)
    hard_from = domain.hard_from if domain else HARD_FROM
    return problem, Group(name, size), size >= hard_from


def greedy_assignment(problem: Problem) -> dict[str, str]:
    """Takes the most promising step each time, and never takes one back, so it may break rules.

    The problem's rules must be all sums, or all "must differ".
    """
    sums = [rule for rule in problem.constraints if isinstance(rule, WeightedCapacity)]
    return _balanced(problem, sums) if sums else _most_constrained_first(problem)


def _most_constrained_first(problem: Problem) -> dict[str, str]:
    """DSATUR. In a Latin square it also fills a cell that is the only place left for a number."""
    rivals: dict[str, set[str]] = {variable: set() for variable in problem.domains}
    for constraint in problem.constraints:
        for variable in constraint.scope:
            rivals[variable].update(constraint.scope)
            rivals[variable].remove(variable)
    values = set().union(*problem.domains.values())
    full_lines = [rule.scope for rule in problem.constraints if len(rule.scope) == len(values)]
    options = {variable: list(domain) for variable, domain in problem.domains.items()}
    assignment: dict[str, str] = {}

    def assign(variable: str, value: str) -> None:
        assignment[variable] = value
        del options[variable]
        for rival in rivals[variable]:
            rivals[rival].remove(variable)
            if value in options[rival]:
                options[rival].remove(value)

    for variable, domain in problem.domains.items():
        if len(domain) == 1:
            assign(variable, domain[0])
    while options:
        variable = min(options, key=lambda name: (len(options[name]), -len(rivals[name])))
        if not options[variable]:
            break
        if len(options[variable]) > 1 and (forced := _only_place(full_lines, options)):
            assign(*forced)
        else:
            assign(variable, options[variable][0])
    return assignment


def _only_place(
    lines: Iterable[tuple[str, ...]], options: dict[str, list[str]]
) -> tuple[str, str] | None:
    for line in lines:
        moves = [(cell, value) for cell in line for value in options.get(cell, ())]
        places = Counter(value for _, value in moves)
        for cell, value in moves:
            if places[value] == 1:
                return cell, value
    return None


@dataclass
class _OpenSum:
    """What is still open of one sum."""

    weights: dict[str, int]
    needed: int

    def strain(self, variable: str, is_selected: bool) -> tuple[bool, float]:
        """After this choice: whether the sum is out of reach, and how unlikely chance is to meet it."""
        rest = [weight for other, weight in self.weights.items() if other != variable]
        needed = self.needed - self.weights[variable] if is_selected else self.needed
        reachable = {0}
        for weight in rest:
            reachable |= {total + weight for total in reachable}
        spread = sum(weight**2 for weight in rest) or 1
        return needed not in reachable, (needed - sum(rest) / 2) ** 2 / spread


def _balanced(problem: Problem, sums: list[WeightedCapacity]) -> dict[str, str]:
    """Finishes the count with the fewest open lights, and keeps every other as easy to meet as it can."""
    # A count is an upper limit and then its mirror image, so every second rule says it all.
    counts = [
        _OpenSum(dict(zip(rule.scope, map(int, rule.weights), strict=True)), int(rule.bound))
        for rule in sums[::2]
    ]
    counts_of = defaultdict(list)
    for count in counts:
        for variable in count.weights:
            counts_of[variable].append(count)
    selected = sums[0].value
    assignment = {variable: domain[0] for variable, domain in problem.domains.items()}

    def strain(variable: str, value: str) -> tuple[int, float]:
        strains = [count.strain(variable, value == selected) for count in counts_of[variable]]
        return sum(lost for lost, _ in strains), sum(distance for _, distance in strains)

    while counts := [count for count in counts if count.weights]:
        weights = min(counts, key=lambda count: len(count.weights)).weights
        variable = max(weights, key=lambda name: abs(weights[name]))
        _, value = min((strain(variable, value), value) for value in problem.domains[variable])
        assignment[variable] = value
        for count in counts_of[variable]:
            weight = count.weights.pop(variable)
            if value == selected:
                count.needed -= weight
    return assignment


def lazy_conflicts(
    scopes: Sequence[tuple[str, ...]], most_rules: int, random: RandomStream
) -> dict[str, list[int]]:
    """The indexes that each method cites from the look of a problem, without trying any values.

    More rules never spoil a conflict, so each cites all that it may.
    """
    graph = _RuleGraph(scopes)
    rules = range(len(scopes))
    busiest = sorted(graph.rules_of, key=lambda variable: -len(graph.rules_of[variable]))
    in_triangles = sorted(graph.rules_of, key=lambda variable: -graph.triangles_at(variable))
    preferences: dict[str, Iterable[int]] = {
        "random rules": shuffled(random, rules),
        "first rules": rules,
        "last rules": reversed(rules),
        "among the busiest variables": graph.rules_among(busiest),
        "among the quietest variables": graph.rules_among(reversed(busiest)),
        "among the variables in most triangles": graph.rules_among(in_triangles),
        "rules in most triangles": sorted(
            rules, key=lambda rule: -graph.triangles_on(scopes[rule])
        ),
        "one connected part": graph.rules_among(graph.nearest_first(pick(random, busiest))),
    }
    return {method: list(order)[:most_rules] for method, order in preferences.items()}


class _RuleGraph:
    """Which variables share a rule."""

    def __init__(self, scopes: Sequence[tuple[str, ...]]) -> None:
        self._scopes = scopes
        self.rules_of: dict[str, list[int]] = defaultdict(list)
        self._neighbours: dict[str, set[str]] = defaultdict(set)
        for rule, scope in enumerate(scopes):
            for variable in scope:
                self.rules_of[variable].append(rule)
                self._neighbours[variable].update(other for other in scope if other != variable)

    def triangles_on(self, scope: Iterable[str]) -> int:
        neighbours = self._neighbours
        return sum(len(neighbours[a] & neighbours[b]) for a, b in combinations(scope, 2))

    def triangles_at(self, variable: str) -> int:
        twice = sum(self.triangles_on((variable, other)) for other in self._neighbours[variable])
        return twice // 2

    def rules_among(self, variables: Iterable[str]) -> list[int]:
        """Each rule, as soon as all of its variables have come up."""
        seen: Counter[int] = Counter()
        rules = []
        for variable in variables:
            seen.update(self.rules_of[variable])
            rules += [r for r in self.rules_of[variable] if seen[r] == len(self._scopes[r])]
        return rules

    def nearest_first(self, start: str) -> list[str]:
        """The part that is connected to `start`. It grows by the variable with the most ties to it."""
        part: dict[str, None] = {}
        ties = Counter([start])
        while ties:
            [(variable, _)] = ties.most_common(1)
            part[variable] = None
            del ties[variable]
            ties.update(other for other in sorted(self._neighbours[variable]) if other not in part)
        return list(part)
