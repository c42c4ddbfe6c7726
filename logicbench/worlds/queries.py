"""What can be asked of a history. Each kind of query is defined once, in `QUERIES`."""

from typing import Any, NamedTuple

TRUE, FALSE, UNKNOWN = LABELS = ("true", "false", "unknown")
WIDER = "wider"
"""The phase of a chain that climbs from the asked group, in search of one that is disjoint."""


class Query(NamedTuple):
    op: str
    args: tuple[Any, ...]


class Walk(NamedTuple):
    """The chains that settle a query: of which relations, and in which phases they set out."""

    relations: tuple[str, ...]
    phases: tuple[str, ...]
    backwards: bool = False  # whether they run from the second argument to the first


class QueryDefinition(NamedTuple):
    """How one kind of query is answered: by a cell's value, by a chain, or by both.

    With both, the chain runs between the values that the two arguments have in that cell.
    """

    arity: int
    cell: str | None = None
    walk: Walk | None = None
    claim: str | None = None  # for an open query, the yes-or-no query that checks an answer


_HEIGHTS = Walk(("above",), (TRUE, FALSE))
_GROUPS = Walk(("member", "subset", "disjoint"), (TRUE, WIDER), backwards=True)
_ROUTES = Walk(("link", "apart"), (TRUE,))

QUERIES = {
    "above": QueryDefinition(2, walk=_HEIGHTS),
    "below": QueryDefinition(2, walk=_HEIGHTS._replace(backwards=True)),
    "member": QueryDefinition(2, walk=_GROUPS),
    "connected": QueryDefinition(2, walk=_ROUTES),
    "at": QueryDefinition(2, cell="place"),
    "holds": QueryDefinition(2, cell="count"),
    "on": QueryDefinition(1, cell="switch"),
    "reach": QueryDefinition(2, cell="place", walk=_ROUTES),
    # Open queries. Any arguments after the first are the candidates.
    "where": QueryDefinition(1, cell="place", claim="at"),
    "count": QueryDefinition(1, cell="count", claim="holds"),
    "joined": QueryDefinition(5, walk=_ROUTES, claim="connected"),
    "under": QueryDefinition(5, walk=_HEIGHTS._replace(phases=(TRUE,)), claim="above"),
}


def owners(query: Query) -> tuple[str, ...]:
    """The entities whose final values the query reads."""
    definition = QUERIES[query.op]
    if definition.cell is None:
        return ()
    return query.args if definition.walk else query.args[:1]


def claimed_value(query: Query) -> Any:
    """The value that a yes-or-no query claims of a cell. `on x` names none, and claims true."""
    return query.args[1] if len(query.args) > 1 else True


def as_claim(query: Query, answer: str | int) -> Query:
    """The yes-or-no query that is true if `answer`, a symbol or a count, answers an open query."""
    claim = QUERIES[query.op].claim
    assert claim is not None, "only an open query takes an answer"
    return Query(claim, (query.args[0], answer))
