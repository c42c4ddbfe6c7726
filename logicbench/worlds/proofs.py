"""The proof search: shortest chains of facts, and slices of values.

Its time is linear in the number of facts, and it never recurses.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple, TypeAlias

from logicbench.worlds.history import Facts, History, Value, events_in
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import (
    FALSE,
    QUERIES,
    TRUE,
    UNKNOWN,
    WIDER,
    Query,
    Walk,
    claimed_value,
    owners,
)
from logicbench.worlds.slices import values_behind

Node: TypeAlias = tuple[str, str]
"""An entity and a phase. A chain that ends in the phase true or false proves that label."""

Chain: TypeAlias = tuple[Statement, ...]

Arrival: TypeAlias = tuple[int, int, Statement | None, Node]
"""A chain's length, its number of events, its last statement and the node before that.

A plain tuple, as the generator makes very many. A chain that has only set out has no statement.
"""

Reached: TypeAlias = dict[Node, Arrival]
"""How the best chain arrives at each node, nearest first."""


_Way: TypeAlias = tuple[str, str, Statement]
"""The entity and the phase that a move leads to, and the statement that allows it."""


class Move(NamedTuple):
    """One way to use a fact in a chain."""

    leaves: int  # the argument that the chain stands at; it goes on to the other
    before: str
    after: str


MOVES = {
    # Downwards proves that the start is the higher, and upwards that it is not.
    "above": (Move(0, TRUE, TRUE), Move(1, FALSE, FALSE)),
    "link": (
        Move(0, TRUE, TRUE),
        Move(1, TRUE, TRUE),
        Move(0, FALSE, FALSE),
        Move(1, FALSE, FALSE),
    ),
    "apart": (Move(0, TRUE, FALSE), Move(1, TRUE, FALSE)),
    # These run from the group down to a member, or first up and across to a disjoint group.
    "member": (Move(1, TRUE, TRUE), Move(1, FALSE, FALSE)),
    "subset": (Move(1, TRUE, TRUE), Move(0, WIDER, WIDER), Move(1, FALSE, FALSE)),
    "disjoint": (Move(0, WIDER, FALSE), Move(1, WIDER, FALSE)),
}


def _usable_moves(walk: Walk, facts: Facts) -> list[tuple[str, Move]]:
    """Each with its relation. Those of a phase that no chain can enter are left out."""
    moves = [(name, move) for name in walk.relations if facts[name] for move in MOVES[name]]
    entered = {*walk.phases, *(move.after for _, move in moves if move.after != move.before)}
    return [(name, move) for name, move in moves if move.before in entered]


class Chains:
    """The graph of the moves that some facts allow."""

    def __init__(self, walk: Walk, facts: Facts) -> None:
        self._phases = walk.phases
        self._moves: dict[str, dict[str, list[_Way]]] = defaultdict(lambda: defaultdict(list))
        for relation, (leaves, before, after) in _usable_moves(walk, facts):
            ways_from = self._moves[before]
            for pair, statements in facts[relation].items():
                ways_from[pair[leaves]].append((pair[1 - leaves], after, statements[0]))

    def shortest_from(self, entity: str, longest: float = inf) -> Reached:
        """A shortest chain to all within `longest` moves. Of equals, the one with fewest events."""
        starts = [(entity, phase) for phase in self._phases]
        layer: Reached = {start: (0, 0, None, start) for start in starts}
        reached, moves, length = dict(layer), self._moves, 0
        while layer and length < longest:
            length += 1
            following: Reached = {}
            for node, (_, events_before, _, _) in layer.items():
                here, phase = node
                for there, after, statement in moves[phase].get(here, ()):
                    target = there, after
                    if target in reached:
                        continue
                    time, _, _ = statement
                    events = events_before + 1 if time > 0 else events_before
                    if target in following:
                        _, rival_events, _, _ = following[target]
                        if rival_events <= events:
                            continue
                    following[target] = length, events, statement, node
            reached |= following
            layer = following
        return reached

    def nearest_from(self, entity: str, cited: Container[Statement]) -> Reached:
        """To each node, the chain with the fewest statements outside `cited`, then the shortest."""
        reached: Reached = {}
        starts = [(entity, phase) for phase in self._phases]
        order = count()  # breaks ties, so that arrivals are never compared
        pending: list[tuple[int, int, int, Node, Arrival]] = [
            (0, 0, next(order), start, (0, 0, None, start)) for start in starts
        ]
        while pending:
            missing, length, _, node, arrival = heappop(pending)
            if node in reached:
                continue
            reached[node] = arrival
            _, events, _, _ = arrival
            here, phase = node
            for there, after, statement in self._moves[phase].get(here, ()):
                target = there, after
                if target not in reached:
                    lacking = missing if statement in cited else missing + 1
                    arrival = length + 1, events + events_in([statement]), statement, node
                    heappush(pending, (lacking, length + 1, next(order), target, arrival))
        return reached


def chain_to(node: Node, reached: Reached) -> Chain:
    """The statements of the chain that arrives at `node`, from its start."""
    backwards = []
    _, _, statement, node = reached[node]
    while statement is not None:
        backwards.append(statement)
        _, _, statement, node = reached[node]
    return tuple(reversed(backwards))


def _verdict_on(entity: str, reached: Reached) -> tuple[str, Chain]:
    """The label that is proved of `entity`, and the chain that proves it."""
    for label in (TRUE, FALSE):
        if (entity, label) in reached:
            return label, chain_to((entity, label), reached)
    return UNKNOWN, ()


class Proof(NamedTuple):
    """An answer, and the statements that prove it in the order of the reasoning.

    That is the order of time for a slice, and from the query's first argument for a chain.
    """

    label: str  # for an open query, a symbol or a count as text; unknown if there is not just one
    steps: tuple[Statement, ...] = ()

    @property
    def statements(self) -> frozenset[Statement]:
        return frozenset(self.steps)


ChainSearch: TypeAlias = Callable[[Chains, str], Reached]


def prove(
    history: History,
    query: Query,
    facts: Facts | None = None,
    search: ChainSearch = Chains.shortest_from,
) -> Proof:
    """The answer to `query` and a proof, from `facts` or else from those in force.

    The proof is a shortest one, unless `search` prefers other chains.
    """
    definition = QUERIES[query.op]
    if facts is None:
        facts = history.in_force
    if definition.cell is None:
        assert definition.walk is not None
        if definition.claim:
            subject, *candidates = query.args
            return _choose(search(Chains(definition.walk, facts), subject), candidates)
        return _chain(definition.walk, facts, search, *query.args)

    cell = history.cells[definition.cell]
    if not all(owner in cell for owner in owners(query)):
        return Proof(UNKNOWN)
    values = [cell[owner] for owner in owners(query)]
    contents = [content for content, _, _ in values]
    if definition.walk:
        path = _chain(definition.walk, facts, search, *contents)
        if path.label == UNKNOWN:
            return path
        return Proof(path.label, _slices(values) + path.steps)
    if definition.claim:
        return Proof(str(contents[0]), _slices(values))
    return Proof(TRUE if contents[0] == claimed_value(query) else FALSE, _slices(values))


def only(facts: Facts, statements: Iterable[Statement]) -> Facts:
    """The facts that are stated by one of `statements`."""
    kept = set(statements)
    result: Facts = defaultdict(dict)
    for relation, pairs in facts.items():
        for pair, sources in pairs.items():
            if not kept.isdisjoint(sources):
                result[relation][pair] = [source for source in sources if source in kept]
    return result


def _chain(walk: Walk, facts: Facts, search: ChainSearch, first: str, second: str) -> Proof:
    chains = Chains(walk, facts)
    if walk.backwards:
        label, chain = _verdict_on(first, search(chains, second))
        return Proof(label, chain[::-1])
    return Proof(*_verdict_on(second, search(chains, first)))


def _choose(reached: Reached, candidates: list[str]) -> Proof:
    proved = [candidate for candidate in candidates if (candidate, TRUE) in reached]
    if len(proved) != 1:
        return Proof(UNKNOWN)
    _, chain = _verdict_on(proved[0], reached)
    return Proof(proved[0], chain)


def _slices(values: list[Value]) -> tuple[Statement, ...]:
    """One slice after the other, each in the order of time, with no statement twice."""
    steps: list[Statement] = []
    for value in values:
        # Not `slice_of`: its set would lose the near order that makes a long slice quick to sort.
        steps += sorted([statement for _, statement, _ in values_behind(value)])
    return tuple(dict.fromkeys(steps))
