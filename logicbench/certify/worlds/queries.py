"""What each query asks."""

from typing import NamedTuple


class Query(NamedTuple):
    sorts: tuple[str, ...]
    relations: tuple[str, ...]  # the derived relations and cells that `goals` names
    goals: str
    """ASP rules for `goal(Answer, R, X, Y)`: Answer is proved if R holds of X and Y.

    They read the arguments from `asks`. An answer is `true`, `false`, a number or `entity(N)`.
    """


def _claim(sorts: tuple[str, str], proved_by: str, refuted_by: str) -> Query:
    goals = f"goal(true,{proved_by}; false,{refuted_by}) :- asks(X,Y)."
    relations = {atom.partition(",")[0] for atom in (proved_by, refuted_by)}
    return Query(sorts, tuple(sorted(relations)), goals)


def _value_claim(sorts: tuple[str, str], cell: str) -> Query:
    goals = f"""
        goal(true,{cell},X,V) :- asks(X,V).
        goal(false,{cell},X,W) :- asks(X,V), final({cell},X,W), W != V.
    """
    return Query(sorts, (cell,), goals)


def _choice(sort: str, relation: str) -> Query:
    """Of which of four candidates does the relation hold?"""
    goals = f"goal(entity(Y),{relation},X,Y) :- asks(X,A,B,C,D), Y = (A;B;C;D)."
    return Query((sort,) * 5, (relation,), goals)


QUERIES = {
    "above": _claim(("thing", "thing"), "over,X,Y", "over,Y,X"),
    "below": _claim(("thing", "thing"), "over,Y,X", "over,X,Y"),
    "member": _claim(("person", "group"), "inside,X,Y", "outside,X,Y"),
    "connected": _claim(("place", "place"), "connected,X,Y", "separated,X,Y"),
    "reach": _claim(("person", "person"), "reaches,X,Y", "cut_off,X,Y"),
    "at": _value_claim(("person", "place"), "place"),
    "holds": _value_claim(("person", "number"), "count"),
    "on": Query(("thing",), ("switch",), "goal(true,switch,X,1; false,switch,X,0) :- asks(X)."),
    "where": Query(
        ("person",), ("place",), "goal(entity(P),place,X,P) :- asks(X), final(place,X,P)."
    ),
    "count": Query(("person",), ("count",), "goal(N,count,X,N) :- asks(X), final(count,X,N)."),
    "joined": _choice("place", "connected"),
    "under": _choice("thing", "over"),
}
