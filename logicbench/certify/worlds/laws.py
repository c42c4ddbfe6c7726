"""Compiles the vocabulary's laws into automata.

Each law is a chain: its body leads from the head's first entity to its second, one relation at a
time. So a derived relation holds of two entities just if some walk over stated facts joins them.
For `separated`, that walk takes any number of `link`s, one `apart`, then any number of `link`s.
Following such walks from one entity takes linear time, where deriving every pair takes quadratic.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import count
from typing import NamedTuple

from logicbench.core.errors import InputError
from logicbench.worlds.ir import Law, Vocabulary

START = 0
"""The state in which every automaton begins."""

_END = 1


class Hop(NamedTuple):
    """One use of a relation: from its first entity to its second, or else backward."""

    relation: str
    forward: bool = True


class Automaton(NamedTuple):
    moves: dict[int, dict[Hop, int]]  # from each state, over stated relations and cells only
    accepting: frozenset[int]


@cache
def compile_walk(vocabulary: Vocabulary, *hops: Hop) -> Automaton:
    """The automaton of the walks that prove `hops`, one after the other."""
    expansion = _Expansion(vocabulary)
    expansion.add_chain(list(hops), START, _END, within=())
    return expansion.determinized()


def _chain(law: Law) -> list[Hop]:
    """The hops that lead through a law's body, from its head's first entity to its second.

    "`outside x k` if `inside x g`, `disjoint g h` and `within k h`" takes `inside` and `disjoint`
    forward, and then `within` backward.
    """
    name, first, last = law.head
    hops, visited, unused = [], [first], list(law.body)
    while atom := next((atom for atom in unused if visited[-1] in atom[1:]), None):
        unused.remove(atom)
        relation, left, right = atom
        forward = left == visited[-1]
        hops.append(Hop(relation, forward))
        visited.append(right if forward else left)
    if unused or visited[-1] != last or len(set(visited)) < len(visited):
        raise InputError(f"a law of {name} is not a chain from {first} to {last}")
    return hops


class _Expansion:
    """Replaces each derived relation by its laws, which gives a nondeterministic automaton."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._laws = vocabulary.laws
        self._stated = {relation.name for relation in vocabulary.relations}
        self._stated |= {cell.name for cell in vocabulary.cells}
        self._new_states = count(_END + 1)
        self._arcs: dict[int, list[tuple[Hop, int]]] = defaultdict(list)
        self._free_arcs: dict[int, list[int]] = defaultdict(list)  # these use no fact

    def add_chain(self, hops: list[Hop], source: int, target: int, within: tuple[str, ...]) -> None:
        """`within` holds the relations whose laws are being expanded."""
        for hop in hops:
            source = self._add_hop(hop, source, within)
        self._free_arcs[source].append(target)

    def _add_hop(self, hop: Hop, source: int, within: tuple[str, ...]) -> int:
        """Returns the state after the hop."""
        if hop.relation in within:
            raise InputError(f"{hop.relation} may recur only at either end of its own laws")
        before, after = next(self._new_states), next(self._new_states)
        self._free_arcs[source].append(before)
        if hop.relation in self._stated:
            self._arcs[before].append((hop, after))
        for hops in self._chains_of(hop):
            # Recursion at either end of a law is a loop.
            first, last = before, after
            if hops and hops[-1] == hop:
                hops, last = hops[:-1], before
            if hops and hops[0] == hop:
                hops, first = hops[1:], after
            self.add_chain(hops, first, last, (*within, hop.relation))
        return after

    def _chains_of(self, hop: Hop) -> list[list[Hop]]:
        chains = [_chain(law) for law in self._laws if law.head[0] == hop.relation]
        if hop.forward:
            return chains
        return [[Hop(h.relation, not h.forward) for h in reversed(hops)] for hops in chains]

    def determinized(self) -> Automaton:
        """The subset construction."""
        subsets = [self._closure([START])]
        moves: dict[int, dict[Hop, int]] = {}
        for state, subset in enumerate(subsets):  # the list grows as subsets are found
            targets = defaultdict(list)
            for member in sorted(subset):
                for hop, target in self._arcs[member]:
                    targets[hop].append(target)
            moves[state] = {}
            for hop, members in targets.items():
                if (following := self._closure(members)) not in subsets:
                    subsets.append(following)
                moves[state][hop] = subsets.index(following)
        accepting = frozenset(state for state, subset in enumerate(subsets) if _END in subset)
        return Automaton(moves, accepting)

    def _closure(self, states: Iterable[int]) -> frozenset[int]:
        """What free arcs lead to. States with no other arcs are left out, so more subsets merge."""
        found, pending = set(), list(states)
        while pending:
            if (state := pending.pop()) not in found:
                found.add(state)
                pending += self._free_arcs[state]
        return frozenset(state for state in found if self._arcs[state] or state == _END)
