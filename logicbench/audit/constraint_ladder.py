"""Tries the constraint ladder's rows without search. A real grader marks each attempt."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from logicbench.audit.evidence import Evidence
from logicbench.audit.findings import Group, LazyAttempt
from logicbench.audit.lazy_conflicts import (
    grown_greedily,
    in_most_short_cycles,
    lazy_conflicts,
    piece_by_counting,
    piece_of_triangles,
)
from logicbench.configs.constraint_ladder.domains import DOMAINS
from logicbench.configs.constraint_ladder.grading import SOLVE_KIND
from logicbench.configs.constraint_ladder.puzzle import EXPLAIN, HARD_FROM, SOLVE
from logicbench.constraints.constraint_types import WeightedCapacity
from logicbench.constraints.cores import judge_conflict
from logicbench.constraints.oracle import check
from logicbench.constraints.problem import Problem, read_problem
from logicbench.constraints.rows import to_spec
from logicbench.core.columns import Row, integer_column, need_columns
from logicbench.core.randomness import stream
from logicbench.replies import Shape
from logicbench.scoring.kind import RewardTerms

_GREEDY_LIMIT = 0.05
_SHORT_CUT_LIMIT = 0.10
_SHORT_CUT_LIMITS = {"parity": 0.05}  # where a domain promises more

# The methods that suit one domain alone.
_SHORT_CUTS = {
    "parity": {
        "rules in most short cycles": in_most_short_cycles,
        "greedy growth from every start": grown_greedily,
    },
}
# Released rows fall to these, and can never change. So they are shown, and held to no limit.
_KNOWN_SHORT_CUTS = {
    "graph_coloring": {"a piece of triangles and degree 3": piece_of_triangles},
    "scheduling": {"a piece with more needs than limits": piece_by_counting},
}
_PARTIAL = RewardTerms(partial=True, label_only=0, unknown=0)


def examine_solving(row: Row) -> Evidence:
    problem, group, is_hard = _read(row, SOLVE)
    limit = _GREEDY_LIMIT if is_hard else None
    solved = check(problem, greedy_assignment(problem)).feasible
    attempts = [LazyAttempt("lazy solution", "greedy, with no backtracking", limit, solved)]
    if group.name in _ONE_PASS:
        method, assign = _ONE_PASS[group.name]
        earned = SOLVE_KIND.reward(row, SOLVE_KIND.grade(row, assign(problem)), _PARTIAL)
        attempts.append(LazyAttempt("partial reward", method, None, earned))
    return Evidence(group, attempts=attempts)


def examine_conflict(row: Row) -> Evidence:
    problem, group, is_hard = _read(row, EXPLAIN)
    limit = _SHORT_CUT_LIMITS.get(group.name, _SHORT_CUT_LIMIT) if is_hard else None
    most_rules = integer_column(row, "most_rules")

    def conflicts(cited: list[int]) -> bool:
        return judge_conflict(problem.part(cited)).is_conflict

    scopes = [constraint.scope for constraint in problem.constraints]
    guesses = lazy_conflicts(scopes, most_rules, stream("audit", scopes))
    for method, cite in _SHORT_CUTS.get(group.name, {}).items():
        guesses[method] = cite(problem, most_rules)
    attempts = [
        LazyAttempt("lazy conflict", method, limit, conflicts(cited))
        for method, cited in guesses.items()
    ]
    for method, cite in _KNOWN_SHORT_CUTS.get(group.name, {}).items():
        found = conflicts(cite(problem, most_rules))
        attempts.append(LazyAttempt("known short cut", method, None, found))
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


def _fewest_clashes(problem: Problem) -> dict[str, str]:
    """Each node in turn takes the colour that the fewest of its neighbours have so far."""
    neighbours = defaultdict(list)
    for a, b in (rule.scope for rule in problem.constraints):
        neighbours[a].append(b)
        neighbours[b].append(a)
    colours: dict[str, str] = {}
    for node, domain in problem.domains.items():
        taken = [colours.get(other) for other in neighbours[node]]
        colours[node] = min(domain, key=taken.count)
    return colours


def _rows_alone(problem: Problem) -> dict[str, str]:
    """Fills each row of a Latin square with the numbers that it lacks, and ignores the columns."""
    filled = {}
    for cells in Shape(problem).cells:
        empty = [cell for cell in cells if len(problem.domains[cell]) > 1]
        taken = {problem.domains[cell][0] for cell in cells if cell not in empty}
        for cell in empty:
            filled[cell] = next(number for number in problem.domains[cell] if number not in taken)
            taken.add(filled[cell])
    return filled


# By domain, what earns a partial reward with next to no thought.
_ONE_PASS = {
    "graph_coloring": ("one greedy pass", _fewest_clashes),
    "latin_square": ("only the rows right", _rows_alone),
}
