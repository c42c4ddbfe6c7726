"""Questions whose proofs are slices: about a place, a count or a switch."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from typing import Any

from logicbench.core.streams import pick, shuffled
from logicbench.worlds.history import Value
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import FALSE, TRUE, Query
from logicbench.worlds.questions.search import Offer, Question, Search
from logicbench.worlds.slices import is_conditional, lineage, lowest_counts, tree_slice
from logicbench.worlds.vocabulary import PLACE

_PLACING = ("move", "toggle_if")


def location(search: Search) -> Offer:
    """Two true claims, or the same two crossed: each person and each place is then true as often as false."""
    naming = [
        s
        for domain in ("location", "switch")
        for s in search.histories[domain].statements
        if s[1] in _PLACING
    ]
    together = _lately_stated(sorted(naming), len(search.pools[PLACE]) // 4)
    claims = [
        (person, value[0], proof)
        for person, value, proof in _slices(search, "location", "place")
        if _stated_of_another(person, value)
    ]
    for (x, a, proof), (y, b, _) in combinations(claims[:32], 2):
        if a != b and {a, b}.isdisjoint([*together[x], *together[y]]):
            return {
                TRUE: Question(Query("at", (x, a)), proof),
                FALSE: Question(Query("at", (x, b)), proof),
            }
    return {}


def number(search: Search) -> Offer:
    for person, value, proof in _slices(search, "number", "count"):
        error = pick(search.random, (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5))
        if offer := _count_offer(search, person, value, proof, error, 5):
            return offer
    return {}


def switch(search: Search) -> Offer:
    """Only one label is offered. The slice starts at another switch's `turn`, whose coin alone decides which."""
    for lamp, value, proof in _slices(search, "switch", "switch"):
        if _stated_of_another(lamp, value):
            return _switch_offer(lamp, value, proof)
    return {}


def conditional(search: Search) -> Offer:
    if search.coin:
        for lamp, value, proof in _slices(search, "switch", "switch", conditional=True):
            return _switch_offer(lamp, value, proof)
        return {}
    for person, value, proof in _slices(search, "number", "count", conditional=True):
        conditions = [
            (step[1][2][1], step[2][1][0]) for step in lineage(value) if is_conditional(step[1])
        ]
        amount, fired = pick(search.random, conditions)
        doubt = sum(abs(amount) for amount, _ in conditions)
        if offer := _count_offer(search, person, value, proof, -amount if fired else amount, doubt):
            return offer
    return {}


def _slices(
    search: Search, domain: str, cell: str, *, conditional: bool = False
) -> Iterator[tuple[str, Value, set[Statement]]]:
    """In random order, the final values whose slices have the right length and kind."""
    for owner, value in shuffled(search.random, search.histories[domain].cells[cell].items()):
        proof = tree_slice(value, search.length + 1)
        if proof and search.fits(proof) and any(map(is_conditional, proof)) == conditional:
            yield owner, value, proof


def _stated_of_another(owner: str, value: Value) -> bool:
    _, origin, _ = lineage(value)[-1]
    return bool(origin[2][0] != owner)


def _lately_stated(statements: Iterable[Statement], most: int) -> Mapping[str, Iterable[Any]]:
    """The last few values named with each person. A long history names them all, so older ones cannot be avoided."""
    values: dict[str, deque[Any]] = defaultdict(lambda: deque(maxlen=max(2, most)))
    for _, _, arguments in statements:
        values[arguments[-2]].append(arguments[-1])
    return values


def _switch_offer(lamp: str, value: Value, proof: set[Statement]) -> Offer:
    return {TRUE if value[0] else FALSE: Question(Query("on", (lamp,)), proof)}


def _count_offer(
    search: Search, person: str, value: Value, proof: set[Statement], error: int, doubt: int
) -> Offer:
    """The true count and one that is `error` away, unless something short of the proof tells them apart."""
    history = search.histories["number"]
    counts = {TRUE: value[0], FALSE: value[0] + error}
    stated = [statement for statement in history.statements if statement[1] == "set"]
    seen = {arguments[1] for _, _, arguments in stated}
    if (counts[TRUE] in seen) != (counts[FALSE] in seen) or {*counts.values()} & {
        *_lately_stated(stated, 12)[person]
    }:
        return {}
    # Were the count lower by `doubt`, none that shares its origin may turn negative.
    if lowest_counts(history)[lineage(value)[-1][1]] < doubt:
        return {}
    return {
        label: Question(Query("holds", (person, count)), proof) for label, count in counts.items()
    }
