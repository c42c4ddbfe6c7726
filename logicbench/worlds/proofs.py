"""The proof search: chains of facts, and slices of values."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import inf
from typing import Any, NamedTuple, TypeAlias

from logicbench.worlds.history import Facts, History, Value, events_in
from logicbench.worlds.ir import Statement

TRUE, FALSE, UNKNOWN = LABELS = ("true", "false", "unknown")
_WIDER = "wider"

Node: TypeAlias = tuple[str, str]
"""An entity, and the label that a chain proves if it ends there."""

Chain: TypeAlias = tuple[Statement, ...]

# Every proof about a relation is a chain from one entity of the query to the other. A step is
# (the argument that it leaves, the phase before, the phase after).
_STEPS = {
    "above": ((0, TRUE, TRUE), (1, FALSE, FALSE)),
    "link": ((0, TRUE, TRUE), (1, TRUE, TRUE), (0, FALSE, FALSE), (1, FALSE, FALSE)),
    "apart": ((0, TRUE, FALSE), (1, TRUE, FALSE)),
    "member": ((1, TRUE, TRUE), (1, FALSE, FALSE)),
    "subset": ((1, TRUE, TRUE), (0, _WIDER, _WIDER), (1, FALSE, FALSE)),
    "disjoint": ((0, _WIDER, FALSE), (1, _WIDER, FALSE)),
}


class Claim(NamedTuple):
    """How a query about relations is proved: by a chain from its argument `start`, begun in `phases`."""

    relations: tuple[str, ...]
    start: int
    phases: tuple[str, ...]


CLAIMS = {
    "above": Claim(("above",), 0, (TRUE, FALSE)),
    "below": Claim(("above",), 1, (TRUE, FALSE)),
    "member": Claim(("member", "subset", "disjoint"), 1, (TRUE, _WIDER)),
    "connected": Claim(("link", "apart"), 0, (TRUE,)),
}
CELL_QUERIES = {"at": "place", "holds": "count", "on": "switch"}


class Query(NamedTuple):
    op: str
    args: tuple[Any, ...]


class Proof(NamedTuple):
    label: str
    statements: frozenset[Statement] = frozenset()


class Chains:
    """The graph of the steps that some facts allow."""

    def __init__(self, claim: Claim, facts: Facts) -> None:
        self._phases = claim.phases
        self._steps: dict[Node, list[tuple[Node, Statement]]] = defaultdict(list)
        for relation in claim.relations:
            for leaves, before, after in _STEPS[relation]:
                for pair, statements in facts[relation].items():
                    self._steps[pair[leaves], before].append(
                        ((pair[1 - leaves], after), statements[0])
                    )

    def shortest_from(self, entity: str, longest: float = inf) -> dict[Node, Chain]:
        """A shortest chain to everything within `longest` steps. Of equally short ones, it has the fewest events."""
        layer: dict[Node, Chain] = {(entity, phase): () for phase in self._phases}
        found, steps = dict(layer), self._steps
        while layer and longest > 0:
            longest -= 1
            following: dict[Node, Chain] = {}
            for node, chain in layer.items():
                for target, statement in steps.get(node, ()):
                    if target not in found:
                        longer = (*chain, statement)
                        if target not in following or events_in(longer) < events_in(
                            following[target]
                        ):
                            following[target] = longer
            found |= following
            layer = following
        return found


def slice_of(value: Value) -> set[Statement]:
    """The statement that wrote `value`, and the slices of all that it read."""
    statements, seen, pending = set(), {id(value)}, [value]
    while pending:
        _, statement, sources = pending.pop()
        statements.add(statement)
        for source in sources:
            if id(source) not in seen:
                seen.add(id(source))
                pending.append(source)
    return statements


def prove(history: History, query: Query, facts: Facts | None = None) -> Proof:
    """The label of `query` and a shortest proof, from `facts` or else from those in force."""
    facts = history.in_force if facts is None else facts
    if query.op in CELL_QUERIES:
        owner, claimed = query.args[0], True if query.op == "on" else query.args[1]
        value = history.cells[CELL_QUERIES[query.op]].get(owner)
        if value is None:
            return Proof(UNKNOWN)
        return Proof(TRUE if value[0] == claimed else FALSE, frozenset(slice_of(value)))
    if query.op == "reach":
        if not all(person in history.cells["place"] for person in query.args):
            return Proof(UNKNOWN)
        places = [history.cells["place"][person] for person in query.args]
        path = prove(history, Query("connected", tuple(place[0] for place in places)), facts)
        return (
            path
            if path.label == UNKNOWN
            else Proof(path.label, path.statements.union(*map(slice_of, places)))
        )
    claim = CLAIMS[query.op]
    chains = Chains(claim, facts).shortest_from(query.args[claim.start])
    label, chain = chain_to(query.args[1 - claim.start], chains)
    return Proof(label, frozenset(chain))


def chain_to(entity: str, chains: Mapping[Node, Chain]) -> tuple[str, Chain]:
    for label in (TRUE, FALSE):
        if (entity, label) in chains:
            return label, chains[entity, label]
    return UNKNOWN, ()


def only(facts: Facts, statements: Iterable[Statement]) -> Facts:
    """The facts that are stated by one of `statements`."""
    kept, result = set(statements), defaultdict[str, dict[tuple[str, str], Chain]](dict)
    for relation, pairs in facts.items():
        for pair, sources in pairs.items():
            if not kept.isdisjoint(sources):
                result[relation][pair] = tuple(source for source in sources if source in kept)
    return result
