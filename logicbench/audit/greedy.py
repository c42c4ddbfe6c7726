"""Solvers that take the most promising step each time, and never take one back."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from logicbench.constraints.kinds import WeightedCapacity
from logicbench.constraints.problem import Problem


def greedy_assignment(problem: Problem) -> dict[str, str]:
    """For the ladder's problems, whose rules are all sums or all "must differ". It may break rules."""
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
class _Count:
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
        _Count(dict(zip(rule.scope, map(int, rule.weights), strict=True)), int(rule.bound))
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
