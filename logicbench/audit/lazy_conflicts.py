"""Picks a conflict from the look of a problem, without trying any values.

Each method gives the indexes of the rules that it cites.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from logicbench.constraints.constraint_types import MinCount, Parity
from logicbench.constraints.problem import Problem
from logicbench.core.randomness import RandomStream, pick, shuffled


def lazy_conflicts(
    scopes: Sequence[tuple[str, ...]], most_rules: int, random: RandomStream
) -> dict[str, list[int]]:
    """The methods for any domain. More rules never spoil a conflict, so each cites all it may."""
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


def piece_of_triangles(problem: Problem, most_rules: int) -> list[int]:
    """In a network, the nodes of a piece whose edges lie in a triangle or touch a node of degree 3.

    `most_rules` gives away the size of the gold conflict, so it is the largest piece that fits.
    """
    graph = _graph_of(problem)
    marked = [
        rule
        for rule, scope in enumerate(graph.scopes)
        if graph.triangles_on(scope) or any(len(graph.rules_of[node]) == 3 for node in scope)
    ]
    pieces = [
        graph.rules_among({node for rule in piece for node in graph.scopes[rule]})
        for piece in graph.pieces(marked)
    ]
    return max((piece for piece in pieces if len(piece) <= most_rules), key=len, default=[])


def piece_by_counting(problem: Problem, most_rules: int) -> list[int]:
    """In a rota, a connected piece with more needs than limits, once the links are peeled away.

    A shift is in one need and one limit of its own part. So its only rule of a type is no link, and
    a rule that overlaps such a rule of its own type is one.
    """
    graph, rules = _graph_of(problem), problem.constraints
    rivals = [
        {rule for rule in of_shift if rules[rule].type == type_}
        for of_shift in graph.rules_of.values()
        for type_ in {rules[rule].type for rule in of_shift}
    ]
    kept: set[int] = set()
    while alone := {rule for group in rivals if len(group) == 1 for rule in group}:
        kept |= alone
        settled = {rule for group in rivals if group & alone for rule in group}
        rivals = [group - settled for group in rivals]
    for piece in graph.pieces(sorted(kept)):
        needs = sum(isinstance(rules[rule], MinCount) for rule in piece)
        if len(piece) - needs < needs and len(piece) <= most_rules:
            return piece
    return []


def in_most_short_cycles(problem: Problem, most_rules: int) -> list[int]:
    graph = _graph_of(problem)
    rules = range(len(graph.scopes))
    return sorted(rules, key=lambda rule: -graph.short_cycles_on(rule))[:most_rules]


def grown_greedily(problem: Problem, most_rules: int) -> list[int]:
    """From each parity rule in turn, adds the rule that pairs off the most lights, until none is spare."""
    graph = _graph_of(problem)
    is_odd = [isinstance(rule, Parity) and rule.odd for rule in problem.constraints]
    for start, scope in enumerate(graph.scopes):
        cited, spare = [start], list(scope)
        while spare and len(cited) < most_rules:
            pairings = Counter(rule for light in spare for rule in graph.rules_of[light])
            for rule in cited:
                del pairings[rule]
            if not pairings:
                break
            cited.append(max(pairings, key=pairings.__getitem__))
            for light in graph.scopes[cited[-1]]:
                if light in spare:
                    spare.remove(light)
                else:
                    spare.append(light)
        if not spare and sum(is_odd[rule] for rule in cited) % 2:
            return cited
    return []


def _graph_of(problem: Problem) -> "_RuleGraph":
    return _RuleGraph([constraint.scope for constraint in problem.constraints])


class _RuleGraph:
    """Which variables share a rule."""

    def __init__(self, scopes: Sequence[tuple[str, ...]]) -> None:
        self.scopes = scopes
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

    def short_cycles_on(self, start: int) -> int:
        """The cycles of three or four rules through `start`, in which each shares a variable with the next."""
        # For each rule that is two steps away, the variables by which each way leaves and arrives.
        ways = defaultdict(list)
        for leaving, middle in self._steps(start):
            for arriving, end in self._steps(middle):
                if arriving != leaving:
                    ways[end].append({leaving, arriving})
        triangles = sum(back not in way for back, end in self._steps(start) for way in ways[end])
        squares = sum(a.isdisjoint(b) for found in ways.values() for a, b in combinations(found, 2))
        return triangles // 2 + squares

    def _steps(self, rule: int) -> Iterator[tuple[str, int]]:
        for variable in self.scopes[rule]:
            yield from ((variable, other) for other in self.rules_of[variable] if other != rule)

    def pieces(self, rules: Iterable[int]) -> Iterator[list[int]]:
        """The connected pieces that these rules form on their own."""
        left = dict.fromkeys(rules)
        while left:
            piece = [left.popitem()[0]]
            for rule in piece:
                for _, other in self._steps(rule):
                    if other in left:
                        del left[other]
                        piece.append(other)
            yield piece

    def rules_among(self, variables: Iterable[str]) -> list[int]:
        """Each rule, as soon as all of its variables have come up."""
        seen: Counter[int] = Counter()
        rules = []
        for variable in variables:
            seen.update(self.rules_of[variable])
            rules += [r for r in self.rules_of[variable] if seen[r] == len(self.scopes[r])]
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
