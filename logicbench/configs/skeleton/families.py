"""The families of `logic-skeleton`. Each is defined here, and nowhere else."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from logicbench.configs.skeleton.questions import chains, values
from logicbench.configs.skeleton.questions.search import Offer, Search
from logicbench.worlds.vocabulary import GROUP, PERSON, PLACE, THING


class Need(NamedTuple):
    """How many entities of one sort make a family's proofs easy to find."""

    fixed: int
    per_event: int = 0  # for each event of the proof


class Family(NamedTuple):
    find: Callable[[Search], Offer]
    domains: tuple[str, ...]  # in which its questions are found
    needs: Mapping[str, Need]  # by sort; the first also takes what rounding leaves over
    can_be_unknown: bool = False
    enough_events: int = 120  # what its domains should get, even in a short history
    asks_conditionals: bool = False
    also_reads: tuple[str, ...] = ()  # other domains that `find` looks at

    def entities_wanted(self, length: int) -> dict[str, int]:
        return {sort: need.fixed + need.per_event * length for sort, need in self.needs.items()}


# The order decides which row gets which family, so it can never change.
BY_NAME = {
    "order": Family(chains.order, ("order",), {THING: Need(14, per_event=3)}, can_be_unknown=True),
    "sets": Family(
        chains.sets,
        ("sets",),
        {GROUP: Need(14, per_event=4), PERSON: Need(10, per_event=2)},
        can_be_unknown=True,
        enough_events=140,
    ),
    "connectivity": Family(
        chains.connectivity, ("connectivity",), {PLACE: Need(16, per_event=3)}, can_be_unknown=True
    ),
    # A place is not asked about if a condition on a light names it together with the person.
    "location": Family(
        values.location, ("location",), {PERSON: Need(10), PLACE: Need(8)}, also_reads=("switch",)
    ),
    "number": Family(values.number, ("number",), {PERSON: Need(6)}),
    "switch": Family(values.switch, ("switch",), {THING: Need(6)}),
    "route": Family(
        chains.route,
        ("connectivity", "location"),
        {PLACE: Need(10, per_event=2), PERSON: Need(10)},
        can_be_unknown=True,
    ),
    "conditional": Family(
        values.conditional,
        ("switch", "number"),
        {PERSON: Need(6), THING: Need(6)},
        asks_conditionals=True,
    ),
}
