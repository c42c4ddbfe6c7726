"""Questions whose proofs are slices: about a place, a count or a switch."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from typing import Any, NamedTuple

from logicbench.configs.skeleton.questions.search import Offer, Question, Search
from logicbench.core.randomness import pick, shuffled
from logicbench.worlds.history import Value
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import FALSE, TRUE, Query
from logicbench.worlds.slices import is_conditional, lineage, lowest_counts, origin, tree_slice
from logicbench.worlds.vocabulary import OPERATORS, PERSON, PLACE, RESETS

_PLACING = {name for name, op in OPERATORS.items() if op.sorts[-2:] == (PERSON, PLACE)}
"""The operators that end by naming a person together with a place."""

_MOST_CLAIMS = 32  # every pair of them is tried
_ERRORS = (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5)  # how far a false count is from the true one
_RECENT_COUNTS = 12  # of those stated for a person, how many are never asked about


class Ending(NamedTuple):
    """An entity's final value, whose slice is a proof of the wanted length."""

    owner: str
    content: Any
    value: Value
    proof: set[Statement]

    def starts_with_another(self) -> bool:
        """If not, the last value that was stated for the owner would be a good guess."""
        _, _, (first_owner, _) = origin(self.value)
        return bool(first_owner != self.owner)


def location(search: Search) -> Offer:
    """Two true claims, or the same crossed: each person and place is true as often as false."""
    statements = search.histories["location"].statements + search.histories["switch"].statements
    placings = sorted((time, op, args) for time, op, args in statements if op in _PLACING)
    named_with = _lately_stated(placings, len(search.pools[PLACE]) // 4)
    endings = [end for end in _endings(search, "location", "place") if end.starts_with_another()]
    for asked, other in combinations(endings[:_MOST_CLAIMS], 2):
        places = {asked.content, other.content}
        given_away = [*named_with[asked.owner], *named_with[other.owner]]
        if len(places) == 2 and places.isdisjoint(given_away):
            return {
                TRUE: Question(Query("at", (asked.owner, asked.content)), asked.proof),
                FALSE: Question(Query("at", (asked.owner, other.content)), asked.proof),
            }
    return {}


def number(search: Search) -> Offer:
    for ending in _endings(search, "number", "count"):
        error = pick(search.random, _ERRORS)
        if offer := _count_offer(search, ending, error, doubt=max(_ERRORS)):
            return offer
    return {}


def switch(search: Search) -> Offer:
    """Only one label is offered. The coin of another light's `turn` alone decides which."""
    for ending in _endings(search, "switch", "switch"):
        if ending.starts_with_another():
            return _switch_offer(ending)
    return {}


def conditional(search: Search) -> Offer:
    """About a light or a count. A false count is that of one condition going the other way."""
    if search.coin:
        ending = next(_endings(search, "switch", "switch", conditional=True), None)
        return _switch_offer(ending) if ending else {}
    for ending in _endings(search, "number", "count", conditional=True):
        errors = _errors_by_one_condition(ending.value)
        error = pick(search.random, errors)
        if offer := _count_offer(search, ending, error, doubt=sum(map(abs, errors))):
            return offer
    return {}


def _endings(
    search: Search, domain: str, cell: str, *, conditional: bool = False
) -> Iterator[Ending]:
    """In random order, the final values whose slices have the right length and kind."""
    for owner, value in shuffled(search.random, search.histories[domain].cells[cell].items()):
        proof = tree_slice(value, search.length + 1)
        if proof and search.fits(proof) and any(map(is_conditional, proof)) == conditional:
            content, _, _ = value
            yield Ending(owner, content, value, proof)


def _errors_by_one_condition(count: Value) -> list[int]:
    """For each `add_if` behind `count`, how it would change if that one had gone the other way."""
    errors = []
    for _, statement, sources in lineage(count):
        if is_conditional(statement):
            _, _, (_, amount, _) = statement
            _, (was_lit, _, _) = sources
            errors.append(-amount if was_lit else amount)
    return errors


def _lately_stated(statements: Iterable[Statement], most: int) -> Mapping[str, Iterable[Any]]:
    """The last few values named with each person. A long history names every value with everyone,
    so older ones cannot be avoided."""
    values: dict[str, deque[Any]] = defaultdict(lambda: deque(maxlen=max(2, most)))
    for _, _, arguments in statements:
        person, value = arguments[-2:]
        values[person].append(value)
    return values


def _switch_offer(ending: Ending) -> Offer:
    label = TRUE if ending.content else FALSE
    return {label: Question(Query("on", (ending.owner,)), ending.proof)}


def _count_offer(search: Search, ending: Ending, error: int, doubt: int) -> Offer:
    """The true count and one that is `error` away, unless less than the proof tells them apart.

    `doubt` is the most by which a false claim of this kind can be too low.
    """
    history = search.histories["number"]
    true, false = ending.content, ending.content + error
    resets = [(time, op, args) for time, op, args in history.statements if op in RESETS]

    ever_stated = {count for _, _, (_, count) in resets}
    if (true in ever_stated) != (false in ever_stated):
        return {}
    lately_stated = _lately_stated(resets, _RECENT_COUNTS)[ending.owner]
    if true in lately_stated or false in lately_stated:
        return {}
    # Otherwise "no count is ever negative" could refute a claim that is too low.
    if lowest_counts(history)[origin(ending.value)] < doubt:
        return {}
    return {
        TRUE: Question(Query("holds", (ending.owner, true)), ending.proof),
        FALSE: Question(Query("holds", (ending.owner, false)), ending.proof),
    }
