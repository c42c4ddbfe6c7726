"""Questions whose proofs are chains of facts.

The claims of one offer share an entity. Their other entities have the same *look*: each is
mentioned in the same ways, so that counting mentions says nothing about the label.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from math import inf
from typing import NamedTuple

from logicbench.configs.skeleton.questions.search import Offer, Question, Search
from logicbench.core.randomness import pick
from logicbench.worlds.chains import Chain, Chains, chain_to
from logicbench.worlds.history import History
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import FALSE, QUERIES, TRUE, UNKNOWN, Query
from logicbench.worlds.slices import slice_of
from logicbench.worlds.vocabulary import WITHDRAWALS


class Candidate(NamedTuple):
    label: str
    end: str  # the entity that the claim pairs with the shared one
    chain: Chain  # for unknown, what would be a proof but for the withdrawals

    def asked_as(self, op: str, arguments: tuple[str, str]) -> Question:
        proof = () if self.label == UNKNOWN else self.chain
        return Question(Query(op, arguments), proof)


def order(search: Search) -> Offer:
    """A claim and its reverse, about two lights that look the same."""
    history = search.histories["order"]
    finder, looks = _Finder(search, history, "above"), _light_looks(history)

    def ask(upper: str, lower: str, proof: Chain) -> Question:
        if search.coin:
            return Question(Query("above", (upper, lower)), proof)
        return Question(Query("below", (lower, upper)), proof)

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


def sets(search: Search) -> Offer:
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


def connectivity(search: Search) -> Offer:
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


def route(search: Search) -> Offer:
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

    def __init__(self, search: Search, history: History, op: str) -> None:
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
    search: Search, candidates: Iterable[Candidate], look: Callable[[str], Hashable]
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


def _either_way(search: Search, a: str, b: str) -> tuple[str, str]:
    return (a, b) if search.random() < 0.5 else (b, a)
