"""Searches the walks that an automaton allows over some facts.

clingo decides what is proved. These are the two searches that it cannot ground in linear space:
for a shortest walk, and for a walk that ends where it began.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from logicbench.certify.worlds.laws import START, Automaton, Hop


class Fact(NamedTuple):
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
    def __init__(self, automaton: Automaton, facts: Iterable[Fact]) -> None:
        self._automaton = automaton
        self._leaving: dict[Hop, dict[int, list[Fact]]] = {
            hop: defaultdict(list) for hops in automaton.moves.values() for hop in hops
        }
        facts = list(facts)
        for hop, by_entity in self._leaving.items():
            for fact in facts:
                if fact.relation == hop.relation:
                    by_entity[fact.first if hop.forward else fact.second].append(fact)

    def shortest(self, start: int, ends: Iterable[int]) -> dict[int, list[Fact]]:
        """The facts of a shortest walk to each of `ends` that has one, by breadth-first search."""
        wanted, found = set(ends), {}
        came_by: dict[Node, tuple[Node, Fact] | None] = {(start, START): None}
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

    def _steps(self, node: Node) -> Iterator[tuple[Node, Fact]]:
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


def _traced(node: Node, came_by: Mapping[Node, tuple[Node, Fact] | None]) -> list[Fact]:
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
