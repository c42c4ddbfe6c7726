"""Builds the program for a family, a length and a world size: who takes part, and how often each
rule is tried.

The mix makes proofs of the wanted length common. It never depends on the label. Its constants were
tuned by trial, for few redrawn worlds and a steady number of events. Released rows depend on every
one of them, and on the order of the floating-point operations.
"""

from collections.abc import Mapping
from math import fsum

from logicbench.configs.skeleton import rules
from logicbench.configs.skeleton.parameters import FAMILIES, SkeletonFamily
from logicbench.worlds.ir import Domain, Layout, Pool, Program, Rule
from logicbench.worlds.vocabulary import (
    DOMAINS,
    GROUP,
    PERSON,
    PLACE,
    SORTS,
    THING,
    VALUE_DOMAINS,
    VOCABULARY,
)

_USUAL_SHARES = {PERSON: 0.34, THING: 0.24, PLACE: 0.24, GROUP: 0.18}
_MIN_ENTITIES = 2  # of any sort: a statement relates two

EVENTS_PER_STEP = 0.4

# The asked domains' share of the events: the least, and the most that a short history gives them.
_MIN_ASKED_SHARE, _MAX_ASKED_SHARE = 0.3, 0.8
_BONUS_FOR_TWO_DOMAINS = 1.2

_TRIES = 3.0  # how often each hidden fact is drawn to be stated
_BOTH_NEIGHBOURS = 0.15  # the chance that an entity relates to the next two, which forks a chain
_FACTS_PER_ENTITY = 1 + _BOTH_NEIGHBOURS

# About how many events each of these gives, for sizing a pool to its budget.
_EVENTS_PER_FACT = 0.85
_EVENTS_PER_WITHDRAWAL_TRIED = 1.1  # the withdrawal, and the fact being stated again
_EVENTS_PER_LASTING_FACT = 0.9  # one that cannot be withdrawn
_EVENTS_PER_GROUP = 2.3  # with those of its members
_EVENTS_PER_MEMBER = 1.65
_APARTS_PER_PLACE = 0.1


def build_program(family: str, length: int, entity_count: int, steps: int) -> Program:
    return _Mix(FAMILIES[family], length, entity_count, steps).program()


def _event_budgets(family: SkeletonFamily, steps: int) -> dict[str, float]:
    """How many events each domain should get."""
    total = EVENTS_PER_STEP * steps
    enough = min(total * _MAX_ASKED_SHARE, family.enough_events)
    for_asked = max(total * _MIN_ASKED_SHARE, enough)
    if len(family.domains) > 1:
        for_asked *= _BONUS_FOR_TWO_DOMAINS
    each_asked = for_asked / len(family.domains)
    each_other = (total - for_asked) / (len(DOMAINS) - len(family.domains))
    return {name: each_asked if name in family.domains else each_other for name in DOMAINS}


class _Mix:
    def __init__(self, family: SkeletonFamily, length: int, entity_count: int, steps: int) -> None:
        self.family, self.length, self.steps = family, length, steps
        self.entities = _entities(family.entities_wanted(length), entity_count)
        self.pools: dict[str, Pool] = {}
        self.budget = _event_budgets(family, steps)

        # A withdrawal breaks a chain and a skipped rank shortens it, so long proofs need few.
        self.withdrawals_per_fact = 1.6 / length
        self.skip = min(0.3, 1.5 / length)
        events_per_fact = (
            _EVENTS_PER_FACT + _EVENTS_PER_WITHDRAWAL_TRIED * self.withdrawals_per_fact
        )
        self.events_per_ranked_entity = _FACTS_PER_ENTITY * events_per_fact

    def program(self) -> Program:
        # The domains of facts come first, as they pass the events that they cannot use to the rest.
        of_facts = (self.order(), self.sets(), self.connectivity())
        domains = (*of_facts, self.location(), self.switch(), self.number(), self.scenery())

        # So far a rule's weight is its number of candidates in a whole history. A step draws at
        # most one, so the probabilities must total under 1, also after rounding.
        candidates = fsum(rule.probability for domain in domains for rule in domain.transitions)
        scale = max(self.steps, 1.001 * candidates)
        return Program(
            VOCABULARY,
            entities=tuple(self.entities.values()),
            pools=tuple(self.pools.values()),
            domains=tuple(
                domain._replace(transitions=_divided(domain.transitions, scale))
                for domain in domains
            ),
            steps=self.steps,
        )

    def set_aside(self, name: str, sort: str, wanted: float, *, last: bool = False) -> int:
        """Pool about `wanted` of the first or last entities of `sort`, and give the number."""
        everyone = self.entities[sort]
        size = max(int(wanted), 2)
        if size >= everyone.size - 1:  # one who is left over could relate to nobody
            size = everyone.size
        first = everyone.first + everyone.size - size if last else everyone.first
        self.pools[name] = Pool(name, sort, first, size)
        return size

    def pass_on_unused(self, domain: str, used: float) -> None:
        """A small pool has few facts to state. Values can always change, so they fill the gap."""
        unused = max(0, self.budget[domain] - used)
        for name in VALUE_DOMAINS:
            self.budget[name] += unused / len(VALUE_DOMAINS)

    def order(self) -> Domain:
        events_each = self.events_per_ranked_entity
        lights = self.set_aside("hung", THING, self.budget["order"] / events_each)
        ranked = lights - 1  # the lowest is above nothing
        self.pass_on_unused("order", ranked * events_each)
        facts = ranked * _FACTS_PER_ENTITY
        return Domain(
            "order",
            layouts=(Layout("hung", 1, "above", self.skip, _BOTH_NEIGHBOURS),),
            openings=rules.ORDER_OPENINGS,
            transitions=rules.order(_TRIES * facts, self.withdrawals_per_fact * facts),
        )

    def sets(self) -> Domain:
        budget = self.budget["sets"]
        groups = self.set_aside("guilds", GROUP, budget / _EVENTS_PER_GROUP)
        # A second pair of sides gives people memberships that prove nothing. Without those,
        # unknown would stand out.
        sides = 4 if groups >= 4 * (self.length + 1) else 2
        disjoints_per_pair = max(1, round(groups / sides / self.length))
        disjoints = disjoints_per_pair * sides / 2
        subsets = (groups - sides) * _FACTS_PER_ENTITY

        about_groups = _EVENTS_PER_LASTING_FACT * (subsets + disjoints)
        affordable = (budget - about_groups) / _EVENTS_PER_MEMBER
        members = self.set_aside("members", PERSON, affordable, last=True)
        self.pass_on_unused("sets", about_groups + _EVENTS_PER_MEMBER * members)

        layout = Layout(
            "guilds",
            sides,
            neighbours="subset",
            skip=self.skip / 2,
            both=_BOTH_NEIGHBOURS,
            across="disjoint",
            across_count=disjoints_per_pair,
            guests="member",
            guest_pool="members",
            # Long chains run from members of narrow groups up to wide ones, so only the wide
            # groups are disjoint.
            gap=min(self.length, groups // sides - 1),
        )
        transitions = rules.sets(
            _TRIES * subsets, _TRIES * disjoints, members=2 * members, withdrawn=members
        )
        return Domain("sets", (layout,), rules.SETS_OPENINGS, transitions)

    def connectivity(self) -> Domain:
        events_each = self.events_per_ranked_entity
        affordable = self.budget["connectivity"] / (events_each + _APARTS_PER_PLACE)
        places = self.set_aside("stops", PLACE, affordable)
        # Each `apart` shortens the proofs of false around it, so long proofs need few.
        aparts = max(1, round(0.8 * places / self.length))
        ranked = places - 2  # the last of each side leads nowhere new
        used = ranked * events_each + _EVENTS_PER_LASTING_FACT * aparts
        self.pass_on_unused("connectivity", used)

        links = ranked * _FACTS_PER_ENTITY
        layout = Layout(
            "stops", 2, "link", self.skip, _BOTH_NEIGHBOURS, across="apart", across_count=aparts
        )
        transitions = rules.connectivity(
            _TRIES * links, _TRIES * aparts, self.withdrawals_per_fact * links
        )
        return Domain("connectivity", (layout,), rules.CONNECTIVITY_OPENINGS, transitions)

    def slice_depth(self, domain: str) -> float:
        """The number of events that a typical slice should hold."""
        asked = self.family.domains
        if domain in asked and len(asked) > 1:
            return self.length / 2.5  # such a proof is made of two or three parts
        return self.length

    def conditional_share(self, domain: str) -> float:
        if domain not in self.family.domains:
            return 0.15
        if self.family.asks_conditionals:
            return 0.25
        return 0.25 / self.length  # rare enough that most slices hold none

    # A slice ends at a reset, which states a value outright, so there is about one for each slice.
    # A pool is as large as it can be while each of its entities still gathers a whole slice.

    def location(self) -> Domain:
        events, depth = self.budget["location"], self.slice_depth("location")
        self.set_aside("movers", PERSON, max(4, 1.3 * events / depth))
        # A question about a route between people needs them where the passages are.
        needs_passages = {"location", "connectivity"}.issubset(self.family.domains)
        places = "stops" if needs_passages else PLACE
        resets = min(0.5, 1 / (depth + 1))
        transitions = rules.location(events, resets, places)
        return Domain("location", (), (rules.moving(1, "movers", places),), transitions)

    def switch(self) -> Domain:
        events, depth = self.budget["switch"], self.slice_depth("switch")
        self.set_aside("lamps", THING, max(3, 0.85 * events / depth), last=True)
        resets = 0.6 / (depth + 1)
        transitions = rules.switch(events, resets, self.conditional_share("switch"))
        return Domain("switch", (), (rules.turning(1, "lamps"),), transitions)

    def number(self) -> Domain:
        events, depth = self.budget["number"], self.slice_depth("number")
        self.set_aside("holders", PERSON, max(3, events / depth), last=True)
        resets = 0.6 / (depth + 1)
        transitions = rules.number(events, resets, self.conditional_share("number"))
        return Domain("number", (), (rules.setting(1),), transitions)

    def scenery(self) -> Domain:
        """One observation for each entity that the events leave out."""
        self.pools[PLACE] = self.entities[PLACE]
        self.set_aside_the_rest("idlers", of="movers")
        self.set_aside_the_rest("unused", of="lamps")
        self.set_aside_the_rest("wilds", of="stops")
        self.set_aside_the_rest("clubs", of="guilds")
        return Domain(
            "scenery",
            layouts=(
                Layout("wilds", 1, "link", skip=0.5, both=0),
                Layout("clubs", 1, "subset", skip=0.5, both=0),
            ),
            openings=(
                rules.moving(1, "idlers", PLACE),
                rules.turning(1, "unused"),
                rules.stating("link", 1, "link", "p", "q"),
                rules.stating("subset", 1, "subset", "g", "h"),
            ),
            transitions=(),
        )

    def set_aside_the_rest(self, name: str, *, of: str) -> None:
        busy = self.pools[of]
        everyone = self.entities[busy.sort]
        first = everyone.first
        if busy.first == everyone.first:
            first += busy.size
        self.pools[name] = Pool(name, busy.sort, first, everyone.size - busy.size)


def _divided(transitions: tuple[Rule, ...], scale: float) -> tuple[Rule, ...]:
    return tuple(
        rule._replace(probability=round(rule.probability / scale, 10)) for rule in transitions
    )


def _entities(wanted: Mapping[str, int], entity_count: int) -> dict[str, Pool]:
    """Shares the entities out among the sorts. If they are few, the `wanted` sorts come first."""
    pools, first = {}, 0
    for sort, size in sorted(_sort_sizes(wanted, entity_count).items()):
        pools[sort] = Pool(sort, sort, first, size)
        first += size
    return pools


def _sort_sizes(wanted: Mapping[str, int], entity_count: int) -> dict[str, int]:
    others = [sort for sort in SORTS if sort not in wanted]
    room = entity_count - _MIN_ENTITIES * len(others)

    wishes = {
        sort: max(size, int(entity_count * _USUAL_SHARES[sort])) for sort, size in wanted.items()
    }
    wished = sum(wishes.values())
    granted = min(room, wished)
    sizes = {sort: wish * granted // wished for sort, wish in wishes.items()}

    spare = room - sum(sizes.values())
    shares_of_others = fsum(_USUAL_SHARES[sort] for sort in others)
    for sort in others:
        sizes[sort] = _MIN_ENTITIES + int(spare * _USUAL_SHARES[sort] / shares_of_others)

    main_sort = next(iter(wanted))
    sizes[main_sort] += entity_count - sum(sizes.values())  # what rounding down left over
    return sizes
