"""Finding a fair question in a finished history.

A finder is never told which label is wanted. It offers one question for each label, alike in all
that a guesser could count, and the generator takes the one that it needs. So neither the world nor
the claim hints at the label.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Container, Hashable, Iterable, Iterator, Mapping
from itertools import combinations
from math import inf
from typing import Any, NamedTuple, TypeAlias

from logicbench.core.randomness import RandomStream, pick, shuffled
from logicbench.worlds.history import History, Value, events_in
from logicbench.worlds.ir import Statement
from logicbench.worlds.proofs import Chain, Chains, chain_to
from logicbench.worlds.queries import FALSE, QUERIES, TRUE, UNKNOWN, Query
from logicbench.worlds.slices import (
    is_conditional,
    lineage,
    lowest_counts,
    origin,
    slice_of,
    tree_slice,
)
from logicbench.worlds.vocabulary import OPERATORS, PERSON, PLACE, RESETS, WITHDRAWALS

_MAX_SUBJECTS = 48  # keeps the search linear in the size of the world


class FairQuestion(NamedTuple):
    query: Query
    proof: Collection[Statement]


Offer: TypeAlias = dict[str, FairQuestion]
"""A question for each label, or nothing."""


class QuestionSearch(NamedTuple):
    histories: Mapping[str, History]
    pools: Mapping[str, list[str]]
    length: int
    with_unknown: bool  # whether unknown is among the labels
    # Chooses between two kinds of query. It is kept through retries, or the easier kind would win.
    coin: bool
    random: RandomStream

    def fits(self, proof: Iterable[Statement]) -> bool:
        return self.length <= events_in(proof) <= self.length + 1

    def subjects(self, pool: str) -> list[str]:
        return shuffled(self.random, self.pools[pool])[:_MAX_SUBJECTS]


# Questions whose proofs are chains of facts. The claims of one offer share an entity. Their other
# entities have the same *look*: each is mentioned in the same ways, so that counting mentions says
# nothing about the label.


class Candidate(NamedTuple):
    label: str
    end: str  # the entity that the claim pairs with the shared one
    chain: Chain  # for unknown, what would be a proof but for the withdrawals

    def asked_as(self, op: str, arguments: tuple[str, str]) -> FairQuestion:
        proof = () if self.label == UNKNOWN else self.chain
        return FairQuestion(Query(op, arguments), proof)


def order(search: QuestionSearch) -> Offer:
    """A claim and its reverse, about two lights that look the same."""
    history = search.histories["order"]
    finder, looks = _Finder(search, history, "above"), _light_looks(history)

    def ask(upper: str, lower: str, proof: Chain) -> FairQuestion:
        if search.coin:
            return FairQuestion(Query("above", (upper, lower)), proof)
        return FairQuestion(Query("below", (lower, upper)), proof)

    for light in search.subjects("hung"):
        twins = [twin for twin in finder.candidates(light) if looks[twin.end] == looks[light]]
        proved = [twin for twin in twins if twin.label != UNKNOWN]
        unproved = [twin for twin in twins if twin.label == UNKNOWN]
        if not proved or (search.with_unknown and not unproved):
            continue
        label, other, chain = pick(search.random, proved)
        upper, lower = (light, other) if label == TRUE else (other, light)
        offer = {TRUE: ask(upper, lower, chain), FALSE: ask(lower, upper, chain)}
        if unproved:
            stranger = pick(search.random, unproved).end
            offer[UNKNOWN] = ask(*_either_way(search, light, stranger), proof=())
        return offer
    return {}


def sets(search: QuestionSearch) -> Offer:
    """One group, and a person for each label."""
    history = search.histories["sets"]
    finder, mentions = _Finder(search, history, "member"), _mentions(history)
    has_parent = {group for group, _ in history.in_force["subset"]}
    has_rival = {group for pair in history.in_force["disjoint"] for group in pair}

    def look(person: str) -> Hashable:
        story = tuple(op for _, op, _ in mentions[person])
        groups = {group for _, _, (_, group) in mentions[person]}
        return story, len(groups), groups <= has_parent, groups.isdisjoint(has_rival)

    people = set(search.pools["members"])
    for group in search.subjects("guilds"):
        if match := _match(search, finder.candidates(group, people), look):
            return {found.label: found.asked_as("member", (found.end, group)) for found in match}
    return {}


def connectivity(search: QuestionSearch) -> Offer:
    """One place, and another for each label."""
    history = search.histories["connectivity"]
    finder, mentions = _Finder(search, history, "connected"), _mentions(history)

    def look(place: str) -> Hashable:
        return tuple(sorted(op for _, op, _ in mentions[place]))

    for place in search.subjects("stops"):
        if match := _match(search, finder.candidates(place), look):
            return {
                found.label: found.asked_as("connected", _either_way(search, place, found.end))
                for found in match
            }
    return {}


def route(search: QuestionSearch) -> Offer:
    """One person, and another for each label."""
    passages = search.histories["connectivity"]
    finder = _Finder(search, passages, "connected")
    bordering = {place for pair in passages.in_force["apart"] for place in pair}
    # A closed passage nearby hints only at unknown, so it is matched only if that is a label.
    closed = set()
    if search.with_unknown:
        closed = {
            place for _, op, pair in passages.statements if op in WITHDRAWALS for place in pair
        }

    whereabouts = search.histories["location"].cells["place"]
    place_of = {person: place for person, (place, _, _) in whereabouts.items()}
    slices = {person: slice_of(value) for person, value in whereabouts.items()}
    people_at = defaultdict(list)
    for person, place in place_of.items():
        if len(slices[person]) <= search.length:
            people_at[place].append(person)

    def look(person: str) -> Hashable:
        place = place_of[person]
        return len(slices[person]), place in bordering, place in closed

    def candidates(person: str) -> Iterator[Candidate]:
        for label, place, path in finder.paths(place_of[person], people_at):
            for other in people_at[place]:
                proof = slices[person].union(slices[other], path)
                if search.fits(proof):
                    yield Candidate(label, other, tuple(proof))

    for person in search.subjects("movers"):
        if len(slices[person]) >= search.length:  # no room is left for the rest of the proof
            continue
        if match := _match(search, candidates(person), look):
            return {
                found.label: found.asked_as("reach", _either_way(search, person, found.end))
                for found in match
            }
    return {}


class _Finder:
    """Finds the chains from an entity that withdrawn facts would not shorten."""

    def __init__(self, search: QuestionSearch, history: History, op: str) -> None:
        walk = QUERIES[op].walk
        assert walk is not None
        self._search = search
        self._in_force = Chains(walk, history.in_force)
        self._ever = Chains(walk, history.ever)

    def paths(
        self, start: str, among: Container[str] | None, fewest_events: int = 0
    ) -> Iterator[tuple[str, str, Chain]]:
        """The label, the end and the statements of each chain that ends `among` these entities.

        A chain that exists only through withdrawn facts comes as unknown.
        """
        with_unknown = self._search.with_unknown
        longest = self._search.length + 3  # one more event, and two observations
        # A claim is unknown only if no chain of any length settles it.
        in_force = self._in_force.shortest_from(start, inf if with_unknown else longest)
        ever = self._ever.shortest_from(start, longest)
        for node, (shortcut_length, shortcut_events, _, _) in ever.items():
            if shortcut_length < fewest_events or shortcut_length == 0:
                continue
            end, label = node
            if label not in (TRUE, FALSE) or (among is not None and end not in among):
                continue
            if node in in_force:
                length, events, _, _ = in_force[node]
                if length == shortcut_length and events >= fewest_events:
                    yield label, end, chain_to(node, in_force)
            elif with_unknown and shortcut_events >= fewest_events:
                yield UNKNOWN, end, chain_to(node, ever)

    def candidates(self, start: str, among: Container[str] | None = None) -> Iterator[Candidate]:
        """The paths that are, alone, a proof of the wanted length."""
        for label, end, chain in self.paths(start, among, self._search.length):
            if self._search.fits(chain):
                yield Candidate(label, end, chain)


def _match(
    search: QuestionSearch, candidates: Iterable[Candidate], look: Callable[[str], Hashable]
) -> list[Candidate]:
    """One candidate for each label, all with the same look; or none."""
    by_look: dict[Hashable, dict[str, list[Candidate]]] = defaultdict(lambda: defaultdict(list))
    for candidate in candidates:
        by_look[look(candidate.end)][candidate.label].append(candidate)
    labels = 3 if search.with_unknown else 2
    complete = [by_label for by_label in by_look.values() if len(by_label) == labels]
    if not complete:
        return []
    by_label = pick(search.random, complete)
    return [pick(search.random, options) for options in by_label.values()]


def _light_looks(history: History) -> Mapping[str, list[int]]:
    """For each light: how often it is stated as the upper and as the lower, then how many of those
    facts are in force."""
    looks: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    stated_upper, stated_lower, standing_upper, standing_lower = range(4)
    for (upper, lower), statements in history.ever["above"].items():
        looks[upper][stated_upper] += len(statements)
        looks[lower][stated_lower] += len(statements)
    for upper, lower in history.in_force["above"]:
        looks[upper][standing_upper] += 1
        looks[lower][standing_lower] += 1
    return looks


def _mentions(history: History) -> Mapping[str, list[Statement]]:
    mentions = defaultdict(list)
    for statement in history.statements:
        _, _, entities = statement
        for entity in entities:
            mentions[entity].append(statement)
    return mentions


def _either_way(search: QuestionSearch, a: str, b: str) -> tuple[str, str]:
    return (a, b) if search.random() < 0.5 else (b, a)


# Questions whose proofs are slices: about a place, a count or a switch.


_PLACING = {name for name, op in OPERATORS.items() if op.sorts[-2:] == (PERSON, PLACE)}
"""The operators that end by naming a person together with a place."""

_MAX_CLAIMS = 32  # every pair of them is tried
_ERRORS = (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5)  # how far a false count is from the true one
_RECENT_COUNTS = 12  # of those stated for a person, how many are never asked about


class FinalValue(NamedTuple):
    """An entity's final value, whose slice is a proof of the wanted length."""

    owner: str
    content: Any
    value: Value
    proof: set[Statement]

    def starts_with_another(self) -> bool:
        """If not, the last value that was stated for the owner would be a good guess."""
        _, _, (first_owner, _) = origin(self.value)
        return bool(first_owner != self.owner)


def location(search: QuestionSearch) -> Offer:
    """Two true claims, or the same crossed: each person and place is true as often as false."""
    statements = search.histories["location"].statements + search.histories["switch"].statements
    placings = sorted((time, op, args) for time, op, args in statements if op in _PLACING)
    named_with = _lately_stated(placings, len(search.pools[PLACE]) // 4)
    endings = [end for end in _endings(search, "location", "place") if end.starts_with_another()]
    for asked, other in combinations(endings[:_MAX_CLAIMS], 2):
        places = {asked.content, other.content}
        given_away = [*named_with[asked.owner], *named_with[other.owner]]
        if len(places) == 2 and places.isdisjoint(given_away):
            return {
                TRUE: FairQuestion(Query("at", (asked.owner, asked.content)), asked.proof),
                FALSE: FairQuestion(Query("at", (asked.owner, other.content)), asked.proof),
            }
    return {}


def number(search: QuestionSearch) -> Offer:
    for ending in _endings(search, "number", "count"):
        error = pick(search.random, _ERRORS)
        if offer := _count_offer(search, ending, error, doubt=max(_ERRORS)):
            return offer
    return {}


def switch(search: QuestionSearch) -> Offer:
    """Only one label is offered. The coin of another light's `turn` alone decides which."""
    for ending in _endings(search, "switch", "switch"):
        if ending.starts_with_another():
            return _switch_offer(ending)
    return {}


def conditional(search: QuestionSearch) -> Offer:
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
    search: QuestionSearch, domain: str, cell: str, *, conditional: bool = False
) -> Iterator[FinalValue]:
    """In random order, the final values whose slices have the right length and kind."""
    for owner, value in shuffled(search.random, search.histories[domain].cells[cell].items()):
        proof = tree_slice(value, search.length + 1)
        if proof and search.fits(proof) and any(map(is_conditional, proof)) == conditional:
            content, _, _ = value
            yield FinalValue(owner, content, value, proof)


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


def _switch_offer(ending: FinalValue) -> Offer:
    label = TRUE if ending.content else FALSE
    return {label: FairQuestion(Query("on", (ending.owner,)), ending.proof)}


def _count_offer(search: QuestionSearch, ending: FinalValue, error: int, doubt: int) -> Offer:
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
        TRUE: FairQuestion(Query("holds", (ending.owner, true)), ending.proof),
        FALSE: FairQuestion(Query("holds", (ending.owner, false)), ending.proof),
    }
