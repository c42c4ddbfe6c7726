"""Rules that an odd, or an even, number of three lights are lit.

Each light of the conflict is in two of its rules, so their counts add up to an even number, and yet
an odd number of them say "odd". Every light is in four rules in all, so no count marks those.
"""

from collections.abc import Iterable
from itertools import combinations

from logicbench.configs.constraint_ladder.puzzle import (
    LadderDomain,
    Puzzle,
    StatedRule,
    conflict_puzzle,
    numbered,
    series,
)
from logicbench.core.randomness import RandomStream, pick, shuffled

LIT, DARK = STATES = ("lit", "dark")
_LIGHTS_IN_A_RULE = 3
_RULES_OF_A_LIGHT = 4

# A reader finds a conflict by its short cycles of rules. After this many rounds of trading chords,
# a conflict of 12 rules has hardly any of four, and one of 30 hardly any of five.
_LONG_CYCLE = 6
_ROUNDS = 30

Edge = tuple[int, int]
"""Two rules of the conflict that share a light."""


def _draw(size: int, random: RandomStream) -> Puzzle:
    conflict_size = max(4, (size + 8) // 16 * 2)  # the even number nearest to an eighth
    lights = shuffled(random, range(size))
    gold: list[list[int]] = [[] for _ in range(conflict_size)]
    for light, edge in zip(lights, _cubic_graph(conflict_size, random), strict=False):
        for rule in edge:
            gold[rule].append(light)
    scopes = gold + _Dealer(size, gold, random).deal()

    # Planted states meet every rule but the first. So each conflict needs that one, and far fewer
    # arise by chance than if odd and even were dealt at random.
    is_lit = [random() < 0.5 for _ in lights]
    is_odd = [sum(is_lit[light] for light in scope) % 2 == 1 for scope in scopes]
    is_odd[0] = not is_odd[0]

    names = numbered("L", size)
    order = shuffled(random, range(len(scopes)))
    rules = [_state([names[n] for n in sorted(scopes[rule])], is_odd[rule]) for rule in order]
    conflict = [index for index, rule in enumerate(order) if rule < conflict_size]
    opening = (
        f"A town has {size} lights, L1 to L{size}. Each light must be either lit or dark. "
        "Each rule counts how many of three lights are lit. An odd number means exactly one or "
        "all three, and an even number means none or exactly two."
    )
    return conflict_puzzle(opening, dict.fromkeys(names, STATES), rules, conflict, conflict_size)


def _state(names: list[str], is_odd: bool) -> StatedRule:
    sentence = f"An {'odd' if is_odd else 'even'} number of {series(names)} must be lit."
    return StatedRule(sentence, {"type": "parity", "vars": names, "value": LIT, "odd": is_odd})


def _cubic_graph(size: int, random: RandomStream) -> list[Edge]:
    """A ring with a chord at each node. The ring keeps it connected, and so the conflict minimal.

    The chords begin as diameters. Two of them trade ends if that makes no shorter cycle.
    """
    across = [(node + size // 2) % size for node in range(size)]
    for _ in range(_ROUNDS):
        if all(_shortest_cycle(node, across) == _LONG_CYCLE for node in range(size)):
            break
        for node in range(size):
            shortest = _shortest_cycle(node, across)
            if shortest == _LONG_CYCLE:
                continue
            other = pick(random, range(size))
            if other in (node, across[node]):
                continue
            traded = across.copy()
            for a, b in ((node, other), (across[node], across[other])):
                traded[a], traded[b] = b, a
            if all(_shortest_cycle(end, traded) >= shortest for end in (node, across[node])):
                across = traded
    ring = [(node, (node + 1) % size) for node in range(size)]
    return ring + [(node, other) for node, other in enumerate(across) if node < other]


def _shortest_cycle(start: int, across: list[int]) -> int:
    """The length of the shortest cycle through the chord at `start`, capped at `_LONG_CYCLE`."""

    def beside(node: int) -> set[int]:
        return {(node - 1) % len(across), (node + 1) % len(across)}

    reached = beside(start)
    for length in range(2, _LONG_CYCLE):
        if across[start] in reached:
            return length
        reached = {other for node in reached for other in (*beside(node), across[node])} - {start}
    return _LONG_CYCLE


class _Dealer:
    """Deals the lights into further rules, so that no two rules share two lights."""

    def __init__(self, size: int, gold: list[list[int]], random: RandomStream) -> None:
        self._rules: list[list[int]] = []
        self._pairs = {frozenset(pair) for scope in gold for pair in combinations(scope, 2)}
        in_gold = {light for scope in gold for light in scope}
        # A light or two may be left over. They are drawn from all alike, as they will stand out.
        left_over = shuffled(random, range(size))[: size * _RULES_OF_A_LIGHT % _LIGHTS_IN_A_RULE]
        deck = []
        for light in range(size):
            turns = _RULES_OF_A_LIGHT - 2 if light in in_gold else _RULES_OF_A_LIGHT
            deck += [light] * (turns - 1 if light in left_over else turns)
        self._deck = shuffled(random, deck)

    def deal(self) -> list[list[int]]:
        while self._deck:
            rule = [self._deck.pop()]
            while len(rule) < _LIGHTS_IN_A_RULE and (light := self._next_for(rule)) is not None:
                rule.append(light)
            # Only among very few lights can a rule not be filled. Its first light loses a turn.
            if len(rule) < _LIGHTS_IN_A_RULE:
                self._deck += rule[1:]
            else:
                self._rules.append(rule)
                self._pairs.update(map(frozenset, combinations(rule, 2)))
        return self._rules

    def _next_for(self, rule: list[int]) -> int | None:
        """A light from the deck or, if none fits, one that an earlier rule trades for the top one."""
        for position in reversed(range(len(self._deck))):
            if self._fits(self._deck[position], rule):
                return self._deck.pop(position)
        for earlier in self._rules if self._deck else []:
            for light in earlier:
                rest = [other for other in earlier if other != light]
                if self._fits(light, rule) and self._fits(self._deck[-1], rest):
                    self._pairs.difference_update(map(frozenset, combinations(earlier, 2)))
                    earlier[:] = [*rest, self._deck.pop()]
                    self._pairs.update(map(frozenset, combinations(earlier, 2)))
                    return light
        return None

    def _fits(self, light: int, others: Iterable[int]) -> bool:
        return all(
            other != light and frozenset((light, other)) not in self._pairs for other in others
        )


DOMAIN = LadderDomain(_draw, hard_from=160)
