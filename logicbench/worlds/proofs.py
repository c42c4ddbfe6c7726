"""The proof search: chains of facts, and slices of values. It is linear, and never recurses."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from logicbench.worlds.chains import Chains, Reached, verdict_on
from logicbench.worlds.history import Facts, History, Value
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import (
    FALSE,
    QUERIES,
    TRUE,
    UNKNOWN,
    Query,
    Walk,
    claimed_value,
    owners,
)
from logicbench.worlds.slices import slice_of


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
    form = QUERIES[query.op]
    if facts is None:
        facts = history.in_force
    if form.cell is None:
        assert form.walk is not None
        if form.claim:
            subject, *candidates = query.args
            return _choose(search(Chains(form.walk, facts), subject), candidates)
        return _chain(form.walk, facts, search, *query.args)

    cell = history.cells[form.cell]
    if not all(owner in cell for owner in owners(query)):
        return Proof(UNKNOWN)
    values = [cell[owner] for owner in owners(query)]
    contents = [content for content, _, _ in values]
    if form.walk:
        path = _chain(form.walk, facts, search, *contents)
        if path.label == UNKNOWN:
            return path
        return Proof(path.label, _slices(values) + path.steps)
    if form.claim:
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
        label, chain = verdict_on(first, search(chains, second))
        return Proof(label, chain[::-1])
    return Proof(*verdict_on(second, search(chains, first)))


def _choose(reached: Reached, candidates: list[str]) -> Proof:
    proved = [candidate for candidate in candidates if (candidate, TRUE) in reached]
    if len(proved) != 1:
        return Proof(UNKNOWN)
    _, chain = verdict_on(proved[0], reached)
    return Proof(proved[0], chain)


def _slices(values: list[Value]) -> tuple[Statement, ...]:
    """One slice after the other, each in the order of time, with no statement twice."""
    steps: list[Statement] = []
    for value in values:
        steps += sorted(slice_of(value))
    return tuple(dict.fromkeys(steps))
