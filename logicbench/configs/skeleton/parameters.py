"""The families of `logic-skeleton`, and its parameters, checked and put in one canonical form."""

from collections.abc import Callable, Mapping
from typing import Any, Final, NamedTuple

from logicbench.configs.skeleton import questions
from logicbench.configs.skeleton.questions import Offer, QuestionSearch
from logicbench.core.checks import fraction, integer, listed, one_of, shown, some_of, suggestion
from logicbench.core.errors import InputError
from logicbench.core.parameters import (
    COUNT,
    SEED,
    SPLIT_OR_TRAIN,
    SPLITS,
    Parameter,
    checked_count,
    checked_seed,
    with_defaults,
)
from logicbench.worlds.vocabulary import GROUP, PERSON, PLACE, THING


class Need(NamedTuple):
    """How many entities of one sort make a family's proofs easy to find."""

    fixed: int
    per_event: int = 0  # for each event of the proof


class SkeletonFamily(NamedTuple):
    find: Callable[[QuestionSearch], Offer]
    domains: tuple[str, ...]  # in which its questions are found
    needs: Mapping[str, Need]  # by sort; the first also takes what rounding leaves over
    can_be_unknown: bool = False
    enough_events: int = 120  # what its domains should get, even in a short history
    asks_conditionals: bool = False
    also_reads: tuple[str, ...] = ()  # other domains that `find` looks at

    def entities_wanted(self, length: int) -> dict[str, int]:
        return {sort: need.fixed + need.per_event * length for sort, need in self.needs.items()}


# The order decides which row gets which family, so it can never change.
FAMILIES = {
    "order": SkeletonFamily(
        questions.order, ("order",), {THING: Need(14, per_event=3)}, can_be_unknown=True
    ),
    "sets": SkeletonFamily(
        questions.sets,
        ("sets",),
        {GROUP: Need(14, per_event=4), PERSON: Need(10, per_event=2)},
        can_be_unknown=True,
        enough_events=140,
    ),
    "connectivity": SkeletonFamily(
        questions.connectivity,
        ("connectivity",),
        {PLACE: Need(16, per_event=3)},
        can_be_unknown=True,
    ),
    # A place is not asked about if a condition on a light names it together with the person.
    "location": SkeletonFamily(
        questions.location,
        ("location",),
        {PERSON: Need(10), PLACE: Need(8)},
        also_reads=("switch",),
    ),
    "number": SkeletonFamily(questions.number, ("number",), {PERSON: Need(6)}),
    "switch": SkeletonFamily(questions.switch, ("switch",), {THING: Need(6)}),
    "route": SkeletonFamily(
        questions.route,
        ("connectivity", "location"),
        {PLACE: Need(10, per_event=2), PERSON: Need(10)},
        can_be_unknown=True,
    ),
    "conditional": SkeletonFamily(
        questions.conditional,
        ("switch", "number"),
        {PERSON: Need(6), THING: Need(6)},
        asks_conditionals=True,
    ),
}


OPEN_FAMILIES = tuple(name for name, family in FAMILIES.items() if family.can_be_unknown)
"""The families in which an answer can be `unknown`."""

LENGTHS = {"short": 4, "medium": 6, "long": 8}


PARAMETERS = {
    "seed": SEED,
    "count": COUNT,
    "split": SPLIT_OR_TRAIN,
    "length": Parameter(
        "short", "events in a proof: short, medium, long or 3 to 10 (default: short)"
    ),
    "entity_count": Parameter(
        128, "people, things, places and groups in a world (default: 128)", int
    ),
    "simulation_steps": Parameter(1000, "default: 1000, which gives about 400 events", int),
    "families": Parameter(tuple(FAMILIES), "question families, with commas between (default: all)"),
    "unknown_fraction": Parameter(
        0, "the share of unknown answers, in the families that have them (default: 0)", float
    ),
}


class SkeletonParameters:
    def __init__(self, given: Mapping[str, Any]) -> None:
        values = with_defaults(given, PARAMETERS)
        self.seed: Final = checked_seed(values["seed"])
        self.split: Final = one_of("split", values["split"], SPLITS)
        self.count: Final = checked_count(values["count"], self.split)
        self.length: Final = _length(values["length"])
        self.entity_count: Final = integer("entity_count", values["entity_count"], 16, 100_000)
        self.simulation_steps: Final = integer(
            "simulation_steps", values["simulation_steps"], 100, 1_000_000
        )
        self.families: Final = some_of("families", "family", values["families"], FAMILIES)
        self.unknown_fraction: Final = fraction("unknown_fraction", values["unknown_fraction"])
        if self.unknown_fraction and set(self.families).isdisjoint(OPEN_FAMILIES):
            raise InputError(
                f"unknown_fraction is {self.unknown_fraction:g}, but no selected family can be "
                f"unknown; add one of {listed(OPEN_FAMILIES)} to families, or set it to 0"
            )


def _length(value: object) -> int:
    words = LENGTHS | {str(number): number for number in range(3, 11)}
    if (word := str(value).strip().lower()) in words:
        return words[word]
    raise InputError(
        "length must be short, medium, long or an integer from 3 to 10; "
        f"got {shown(value)}{suggestion(value, LENGTHS)}"
    )
