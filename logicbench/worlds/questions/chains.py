"""Questions whose proofs are chains of facts.

The claims of one offer share an entity. Their other entities are matched: each is mentioned in the same ways.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from math import inf

from logicbench.core.streams import pick
from logicbench.worlds.chains import Chain, Chains, chain_to
from logicbench.worlds.history import History
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import FALSE, QUERIES, TRUE, UNKNOWN, Query
from logicbench.worlds.questions.search import Offer, Question, Search
from logicbench.worlds.slices import slice_of

Candidate = tuple[str, str, Chain]
"""A label, the entity at the far end, and the proof."""


def order(search: Search) -> Offer:
    history = search.histories["order"]
    finder = _Finder(search, history, "above")
    looks: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    for pair, statements in history.ever["above"].items():
        for slot, thing in enumerate(pair):
            looks[thing][slot] += len(statements)
            looks[thing][2 + slot] += pair in history.in_force["above"]
    for subject in search.subjects("hung"):
        # The two look the same, so a claim and its reverse do too.
        twins = [c for c in finder.candidates(subject) if looks[c[1]] == looks[subject]]
        proved = [candidate for candidate in twins if candidate[0] != UNKNOWN]
        open_ones = [other for label, other, _ in twins if label == UNKNOWN]
        if proved and (open_ones or search.labels == 2):
            label, other, chain = pick(search.random, proved)
            upper, lower = (subject, other) if label == TRUE else (other, subject)
            pairs = {TRUE: (upper, lower), FALSE: (lower, upper)}
            if open_ones:
                pairs[UNKNOWN] = _either_way(search, subject, pick(search.random, open_ones))
            return {
                label: Question(
                    Query("above", pair) if search.coin else Query("below", pair[::-1]),
                    () if label == UNKNOWN else chain,
                )
                for label, pair in pairs.items()
            }
    return {}


def sets(search: Search) -> Offer:
    history = search.histories["sets"]
    finder, mentions = _Finder(search, history, "member"), _mentions(history)
    has_parent = {group for group, _ in history.in_force["subset"]}
    has_rival = {group for pair in history.in_force["disjoint"] for group in pair}

    def look(person: str) -> Hashable:
        groups = [arguments[1] for _, _, arguments in mentions[person]]
        story = tuple(op for _, op, _ in mentions[person]), len(set(groups))
        return (
            story,
            all(group in has_parent for group in groups),
            any(group in has_rival for group in groups),
        )

    people = set(search.pools["members"])
    for group in search.subjects("guilds"):
        if match := _match(search, finder.candidates(group, people), look):
            return {
                label: Question(Query("member", (person, group)), chain)
                for label, person, chain in match
            }
    return {}


def connectivity(search: Search) -> Offer:
    history = search.histories["connectivity"]
    finder, look = _Finder(search, history, "connected"), _place_looks(history)
    for place in search.subjects("stops"):
        if match := _match(search, finder.candidates(place), look):
            return {
                label: Question(Query("connected", _either_way(search, place, other)), chain)
                for label, other, chain in match
            }
    return {}


def route(search: Search) -> Offer:
    passages, places = search.histories["connectivity"], search.histories["location"].cells["place"]
    finder = _Finder(search, passages, "connected")
    bordering = {place for pair in passages.in_force["apart"] for place in pair}
    closed = {
        place for _, op, arguments in passages.statements if op == "unlink" for place in arguments
    }
    slices = {person: slice_of(value) for person, value in places.items()}
    walkers_at = defaultdict(list)
    for person, (place, _, _) in places.items():
        if len(slices[person]) <= search.length:
            walkers_at[place].append(person)

    def look(person: str) -> Hashable:
        place = places[person][0]
        return len(slices[person]), place in bordering, search.labels == 3 and place in closed

    def candidates(person: str) -> Iterator[Candidate]:
        for label, place, chain in finder.paths(places[person][0], walkers_at):
            for other in walkers_at.get(place, ()):
                proof = slices[person].union(slices[other], chain)
                if search.fits(proof):
                    yield label, other, () if label == UNKNOWN else tuple(proof)

    for person in search.subjects("movers"):
        if len(slices[person]) < search.length and (
            match := _match(search, candidates(person), look)
        ):
            return {
                label: Question(Query("reach", _either_way(search, person, other)), proof)
                for label, other, proof in match
            }
    return {}


class _Finder:
    def __init__(self, search: Search, history: History, op: str) -> None:
        walk = QUERIES[op].walk
        assert walk is not None
        self._search = search
        self._in_force = Chains(walk, history.in_force)
        self._ever = Chains(walk, history.ever)

    def paths(
        self, start: str, among: Container[str] | None, fewest_events: int = 0
    ) -> Iterator[Candidate]:
        """Each chain that withdrawn facts would not shorten, and that ends `among` these.

        A chain that exists only through withdrawn facts comes as unknown.
        """
        with_unknown = self._search.labels == 3
        longest = self._search.length + 3  # leaves room for two observations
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
        for label, end, chain in self.paths(start, among, self._search.length):
            if self._search.fits(chain):
                yield label, end, () if label == UNKNOWN else chain


def _match(
    search: Search, candidates: Iterable[Candidate], look: Callable[[str], Hashable]
) -> list[Candidate]:
    """One candidate for each label, all with the same look."""
    groups: dict[Hashable, dict[str, list[Candidate]]] = defaultdict(lambda: defaultdict(list))
    for candidate in candidates:
        groups[look(candidate[1])][candidate[0]].append(candidate)
    complete = [group for group in groups.values() if len(group) == search.labels]
    return (
        [pick(search.random, options) for options in pick(search.random, complete).values()]
        if complete
        else []
    )


def _mentions(history: History) -> Mapping[str, list[Statement]]:
    mentions = defaultdict(list)
    for statement in history.statements:
        for entity in statement[2]:
            mentions[entity].append(statement)
    return mentions


def _place_looks(history: History) -> Callable[[str], Hashable]:
    mentions = _mentions(history)
    return lambda place: tuple(sorted(op for _, op, _ in mentions[place]))


def _either_way(search: Search, a: str, b: str) -> tuple[str, str]:
    return (a, b) if search.random() < 0.5 else (b, a)
