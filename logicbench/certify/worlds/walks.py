"""Compiles the vocabulary's laws into automata, and searches the walks that they allow.

Each law is a chain: its body leads from the head's first entity to its second, one relation at a
time. So a derived relation holds of two entities just if some walk over stated facts joins them.
For `separated`, that walk takes any number of `link`s, one `apart`, then any number of `link`s.
Following such walks from one entity takes linear time, where deriving every pair takes quadratic.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import count
from typing import NamedTuple, TypeAlias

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


def _hops_of(law: Law) -> list[Hop]:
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
        chains = [_hops_of(law) for law in self._laws if law.head[0] == hop.relation]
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


class TimedFact(NamedTuple):
    relation: str
    first: int
    second: int
    since: int  # the position of the statement that stated it
    until: int  # the position of its withdrawal, or else the number of statements


Node: TypeAlias = tuple[int, int]
"""An entity, and the automaton's state on arriving there."""

Graph: TypeAlias = Mapping[Node, list[Node]]

_FINISHED = -1  # an extra state, which follows every accepting one


class Walks:
    """The walks over some facts.

    clingo decides what is proved. These are the two searches that it cannot ground in linear space:
    for a shortest walk, and for a walk that ends where it began.
    """

    def __init__(self, automaton: Automaton, facts: Iterable[TimedFact]) -> None:
        self._automaton = automaton
        self._leaving: dict[Hop, dict[int, list[TimedFact]]] = {
            hop: defaultdict(list) for hops in automaton.moves.values() for hop in hops
        }
        facts = list(facts)
        for hop, by_entity in self._leaving.items():
            for fact in facts:
                if fact.relation == hop.relation:
                    by_entity[fact.first if hop.forward else fact.second].append(fact)

    def shortest(self, start: int, ends: Iterable[int]) -> dict[int, list[TimedFact]]:
        """The facts of a shortest walk to each of `ends` that has one, by breadth-first search."""
        wanted, found = set(ends), {}
        came_by: dict[Node, tuple[Node, TimedFact] | None] = {(start, START): None}
        pending = deque(came_by)
        while pending and wanted:
            entity, state = node = pending.popleft()
            if entity in wanted and state in self._automaton.accepting:
                wanted.remove(entity)
                found[entity] = _traced(node, came_by)
            for following, fact in self._steps(node):
                if following not in came_by:
                    came_by[following] = node, fact
                    pending.append(following)
        return found

    def any_closed(self) -> bool:
        """Whether some walk ends at the entity where it began."""
        starts = {entity for hop in self._automaton.moves[START] for entity in self._leaving[hop]}
        graph = self._graph(starts)

        # Once each finish leads back to its start, a closed walk is a cycle. Few starts lie on one.
        looped = graph | {(entity, _FINISHED): [(entity, START)] for entity in starts}
        suspects = [
            entity
            for component in _components(looped)
            for entity, state in component
            if state == _FINISHED and (entity, START) in component
        ]
        return bool(suspects) and _any_returns(graph, suspects)

    def _steps(self, node: Node) -> Iterator[tuple[Node, TimedFact]]:
        entity, state = node
        for hop, following in self._automaton.moves[state].items():
            for fact in self._leaving[hop].get(entity, ()):
                yield (fact.second if hop.forward else fact.first, following), fact

    def _graph(self, starts: set[int]) -> dict[Node, list[Node]]:
        """All that walks from `starts` reach. A walk may finish at any of `starts`."""
        graph: dict[Node, list[Node]] = {(entity, _FINISHED): [] for entity in starts}
        pending = [(entity, START) for entity in starts]
        while pending:
            entity, state = node = pending.pop()
            if node not in graph:
                graph[node] = [following for following, _ in self._steps(node)]
                if state in self._automaton.accepting and entity in starts:
                    graph[node].append((entity, _FINISHED))
                pending += graph[node]
        return graph


def _traced(node: Node, came_by: Mapping[Node, tuple[Node, TimedFact] | None]) -> list[TimedFact]:
    facts = []
    while step := came_by[node]:
        node, fact = step
        facts.append(fact)
    return facts[::-1]


def _any_returns(graph: Graph, suspects: list[int]) -> bool:
    """Follows the walks of all the suspects in one pass, with one bit for each."""
    bit_of = {entity: bit for bit, entity in enumerate(suspects)}
    arrived: dict[Node, int] = {}
    for component in _components(graph):
        here = 0
        for node in component:
            entity, state = node
            here |= arrived.pop(node, 0)
            if state == START and entity in bit_of:
                here |= 1 << bit_of[entity]
        for node in component:
            entity, state = node
            if state == _FINISHED and entity in bit_of and (here >> bit_of[entity]) & 1:
                return True
            for following in graph[node]:
                if following not in component:
                    arrived[following] = arrived.get(following, 0) | here
    return False


def _components(graph: Graph) -> Iterator[set[Node]]:
    """The strongly connected components, each before those that it leads to (Kosaraju)."""
    sources = defaultdict(list)
    for node, followers in graph.items():
        for following in followers:
            sources[following].append(node)
    unplaced = set(graph)
    for root in reversed(_postorder(graph)):
        component, pending = set(), [root]
        while pending:
            if (node := pending.pop()) in unplaced:
                unplaced.remove(node)
                component.add(node)
                pending += sources[node]
        if component:
            yield component


def _postorder(graph: Graph) -> list[Node]:
    """The nodes as a depth-first search leaves them. It keeps its own stack, as chains are long."""
    order, seen = [], set()
    pending = [(node, False) for node in graph]
    while pending:
        node, leaving = pending.pop()
        if leaving:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            pending.append((node, True))
            pending += [(following, False) for following in graph[node]]
    return order
