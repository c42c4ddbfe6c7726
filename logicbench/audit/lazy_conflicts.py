"""Ways to choose the rules of a conflict from the look of a problem, without trying any values."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from logicbench.core.randomness import RandomStream, pick, shuffled


def lazy_conflicts(
    scopes: Sequence[tuple[str, ...]], most_rules: int, random: RandomStream
) -> dict[str, list[int]]:
    """The indexes that each method cites. More rules never spoil a conflict, so each cites all it may."""
    web = _Web(scopes)
    rules = range(len(scopes))
    busiest = sorted(web.rules_of, key=lambda variable: -len(web.rules_of[variable]))
    in_triangles = sorted(web.rules_of, key=lambda variable: -web.triangles_at(variable))
    preferences: dict[str, Iterable[int]] = {
        "random rules": shuffled(random, rules),
        "first rules": rules,
        "last rules": reversed(rules),
        "among the busiest variables": web.rules_among(busiest),
        "among the quietest variables": web.rules_among(reversed(busiest)),
        "among the variables in most triangles": web.rules_among(in_triangles),
        "rules in most triangles": sorted(rules, key=lambda rule: -web.triangles_on(scopes[rule])),
        "one connected part": web.rules_among(web.nearest_first(pick(random, busiest))),
    }
    return {method: list(order)[:most_rules] for method, order in preferences.items()}


class _Web:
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
        return (
            sum(self.triangles_on((variable, other)) for other in self._neighbours[variable]) // 2
        )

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
