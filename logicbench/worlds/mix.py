"""Builds the program for a family, a length and a world size: who takes part, and how often each rule is tried.

The mix makes proofs of the wanted length common. It never depends on the label.
"""

from math import fsum

from logicbench.worlds import rules
from logicbench.worlds.ir import Domain, Layout, Pool, Program, Rule
from logicbench.worlds.vocabulary import GROUP, PERSON, PLACE, SORTS, THING, VOCABULARY

EVENTS_PER_STEP = 0.4

DOMAINS_OF = {
    "order": ("order",),
    "sets": ("sets",),
    "connectivity": ("connectivity",),
    "location": ("location",),
    "number": ("number",),
    "switch": ("switch",),
    "route": ("connectivity", "location"),
    "conditional": ("switch", "number"),
}
"""The domains in which each family's questions are found."""

_SHARES = {PERSON: 0.34, THING: 0.24, PLACE: 0.24, GROUP: 0.18}
_TRIES = 3.0  # how often each hidden fact is drawn to be stated
_VALUE_DOMAINS = ("location", "switch", "number")


def build_program(family: str, length: int, entity_count: int, steps: int) -> Program:
    return _Mix(family, length, entity_count, steps).program()


def entities_wanted(family: str, length: int) -> dict[str, int]:
    """How many entities of each sort make the family's proofs easy to find."""
    return {
        "order": {THING: 3 * length + 14},
        "sets": {GROUP: 4 * length + 14, PERSON: 2 * length + 10},
        "connectivity": {PLACE: 3 * length + 16},
        "location": {PERSON: 10, PLACE: 8},
        "number": {PERSON: 6},
        "switch": {THING: 6},
        "route": {PLACE: 2 * length + 10, PERSON: 10},
        "conditional": {PERSON: 6, THING: 6},
    }[family]


def _cast(family: str, length: int, entity_count: int) -> dict[str, int]:
    """The usual shares, except that the family's sorts come first when entities are few."""
    wanted = entities_wanted(family, length)
    sizes = {sort: max(size, int(entity_count * _SHARES[sort])) for sort, size in wanted.items()}
    others = [sort for sort in SORTS if sort not in wanted]
    room, total = entity_count - 2 * len(others), sum(sizes.values())
    sizes = {sort: size * min(room, total) // total for sort, size in sizes.items()}
    spare, shares = room - sum(sizes.values()), fsum(_SHARES[sort] for sort in others)
    sizes |= {sort: 2 + int(spare * _SHARES[sort] / shares) for sort in others}
    sizes[next(iter(wanted))] += entity_count - sum(sizes.values())
    return sizes


class _Mix:
    def __init__(self, family: str, length: int, entity_count: int, steps: int) -> None:
        self.family, self.length, self.steps = family, length, steps
        self.asked = DOMAINS_OF[family]
        self.entities: dict[str, Pool] = {}
        for sort, size in sorted(_cast(family, length, entity_count).items()):
            self.entities[sort] = Pool(
                sort, sort, sum(pool.size for pool in self.entities.values()), size
            )
        self.pools: dict[str, Pool] = {}

        total = EVENTS_PER_STEP * steps
        favoured = max(total * 0.3, min(total * 0.8, 140 if family == "sets" else 120)) * (
            1 if len(self.asked) == 1 else 1.2
        )
        names = ("order", "sets", "connectivity", *_VALUE_DOMAINS)
        self.budget = {
            name: favoured / len(self.asked)
            if name in self.asked
            else (total - favoured) / (6 - len(self.asked))
            for name in names
        }
        # Long chains survive only if withdrawals and skips are rarer.
        self.withdrawn = 1.6 / length
        self.skip = min(0.3, 1.5 / length)
        self.both = 0.15

    def program(self) -> Program:
        relational = (self.order(), self.sets(), self.connectivity())
        domains = (*relational, self.location(), self.switch(), self.number(), self.scenery())
        # A domain's weights are candidates in a run, of which a step can draw only one.
        scale = max(
            self.steps,
            1.001 * fsum(rule.probability for domain in domains for rule in domain.transitions),
        )
        scaled = (
            domain._replace(transitions=_divided(domain.transitions, scale)) for domain in domains
        )
        return Program(
            VOCABULARY,
            tuple(self.entities.values()),
            tuple(self.pools.values()),
            tuple(scaled),
            self.steps,
        )

    def pool(self, name: str, sort: str, wanted: float, *, last: bool = False) -> int:
        """Set aside about `wanted` entities of `sort`, but never all except one, who could relate to nobody."""
        everyone = self.entities[sort]
        size = max(int(wanted), 2)
        size = size if size < everyone.size - 1 else everyone.size
        self.pools[name] = Pool(
            name, sort, everyone.first + (everyone.size - size if last else 0), size
        )
        return size

    def spend(self, domain: str, events: float) -> None:
        """Pass what a relational domain cannot use to the others, which keeps the number of events steady."""
        for name in _VALUE_DOMAINS:
            self.budget[name] += max(0, self.budget[domain] - events) / len(_VALUE_DOMAINS)

    def chain(self, domain: str, name: str, sort: str, events_each: float) -> int:
        return self.pool(name, sort, self.budget[domain] / events_each)

    def order(self) -> Domain:
        each = (1 + self.both) * (0.85 + 1.1 * self.withdrawn)
        size = self.chain("order", "hung", THING, each)
        self.spend("order", (size - 1) * each)
        facts = (size - 1) * (1 + self.both)
        return Domain(
            "order",
            (Layout("hung", 1, "above", self.skip, self.both),),
            rules.order(rules.OBSERVED, 0)[:2],
            rules.order(_TRIES * facts, self.withdrawn * facts),
        )

    def sets(self) -> Domain:
        size = self.chain("sets", "guilds", GROUP, 2.3)
        # A second pair of sides gives people memberships that prove nothing, without which unknown would stand out.
        sides = 4 if size >= 4 * (self.length + 1) else 2
        crossings = max(1, round(size / sides / self.length))
        facts, rivalries = (size - sides) * (1 + self.both), crossings * sides / 2
        guests = self.pool(
            "members", PERSON, (self.budget["sets"] - 0.9 * (facts + rivalries)) / 1.65, last=True
        )
        self.spend("sets", 0.9 * (facts + rivalries) + 1.65 * guests)
        # Long chains run from members of narrow groups up to wide ones, so the rivalries are put among the wide.
        gap = min(self.length, size // sides - 1)
        layout = Layout(
            "guilds",
            sides,
            "subset",
            self.skip / 2,
            self.both,
            "disjoint",
            crossings,
            "member",
            "members",
            gap,
        )
        return Domain(
            "sets",
            (layout,),
            rules.sets(rules.OBSERVED, rules.OBSERVED, rules.OBSERVED, 0)[:3],
            rules.sets(_TRIES * facts, _TRIES * rivalries, 2 * guests, guests),
        )

    def connectivity(self) -> Domain:
        each = (1 + self.both) * (0.85 + 1.1 * self.withdrawn)
        size = self.chain("connectivity", "stops", PLACE, each + 0.1)
        # Each `apart` shortens the proofs of false around it, so long proofs need few.
        crossings = max(1, round(0.8 * size / self.length))
        self.spend("connectivity", (size - 2) * each + 0.9 * crossings)
        facts = (size - 2) * (1 + self.both)
        return Domain(
            "connectivity",
            (Layout("stops", 2, "link", self.skip, self.both, "apart", crossings),),
            rules.connectivity(rules.OBSERVED, rules.OBSERVED, 0)[:2],
            rules.connectivity(_TRIES * facts, _TRIES * crossings, self.withdrawn * facts),
        )

    def depth(self, domain: str) -> float:
        """The number of events that a typical slice should hold."""
        return self.length / (2.5 if len(self.asked) > 1 and domain in self.asked else 1)

    def conditionals(self, domain: str) -> float:
        if domain not in self.asked:
            return 0.15
        return 0.25 if self.family == "conditional" else 0.25 / self.length

    def location(self) -> Domain:
        events, depth = self.budget["location"], self.depth("location")
        self.pool("movers", PERSON, max(4, 1.3 * events / depth))
        places = "stops" if self.family == "route" else PLACE
        transitions = rules.location(events, min(0.5, 1 / (depth + 1)), places)
        return Domain("location", (), (rules.moving(1, "movers", places),), transitions)

    def switch(self) -> Domain:
        events, depth = self.budget["switch"], self.depth("switch")
        self.pool("lamps", THING, max(3, 0.85 * events / depth), last=True)
        transitions = rules.switch(events, 0.6 / (depth + 1), self.conditionals("switch"))
        return Domain("switch", (), (rules.turning(1, "lamps"),), transitions)

    def number(self) -> Domain:
        events, depth = self.budget["number"], self.depth("number")
        self.pool("holders", PERSON, max(3, events / depth), last=True)
        transitions = rules.number(events, 0.6 / (depth + 1), self.conditionals("number"))
        return Domain("number", (), (rules.setting(1),), transitions)

    def scenery(self) -> Domain:
        """One observation for each entity that the events leave out."""
        self.pools |= {PLACE: self.entities[PLACE]}
        for name, busy in (
            ("idlers", "movers"),
            ("unused", "lamps"),
            ("wilds", "stops"),
            ("clubs", "guilds"),
        ):
            pool = self.pools[busy]
            everyone = self.entities[pool.sort]
            first = everyone.first + (pool.size if pool.first == everyone.first else 0)
            self.pools[name] = Pool(name, pool.sort, first, everyone.size - pool.size)
        return Domain(
            "scenery",
            (Layout("wilds", 1, "link", 0.5, 0), Layout("clubs", 1, "subset", 0.5, 0)),
            (
                rules.moving(1, "idlers", PLACE),
                rules.turning(1, "unused"),
                rules.stating("link", 1, "link", "p", "q"),
                rules.stating("subset", 1, "subset", "g", "h"),
            ),
            (),
        )


def _divided(transitions: tuple[Rule, ...], scale: float) -> tuple[Rule, ...]:
    return tuple(
        rule._replace(probability=round(rule.probability / scale, 10)) for rule in transitions
    )
