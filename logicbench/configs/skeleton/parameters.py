"""The parameters of `logic-skeleton`, checked and put in one canonical form."""

from collections.abc import Mapping
from typing import Any, Final

from logicbench.configs.skeleton.families import BY_NAME
from logicbench.core.checks import fraction, integer, listed, shown, some_of, suggestion
from logicbench.core.errors import InputError
from logicbench.core.parameters import COUNT, SEED, Parameter, seed_and_count, with_defaults

FAMILIES = tuple(BY_NAME)
OPEN_FAMILIES = tuple(name for name, family in BY_NAME.items() if family.can_be_unknown)
"""The families in which an answer can be `unknown`."""

LENGTHS = {"short": 4, "medium": 6, "long": 8}


PARAMETERS = {
    "seed": SEED,
    "count": COUNT,
    "length": Parameter(
        "short", "events in a proof: short, medium, long or 3 to 10 (default: short)"
    ),
    "entity_count": Parameter(
        128, "people, things, places and groups in a world (default: 128)", int
    ),
    "simulation_steps": Parameter(1000, "default: 1000, which gives about 400 events", int),
    "families": Parameter(FAMILIES, "question families, with commas between (default: all)"),
    "unknown_fraction": Parameter(
        0, "the share of unknown answers, in the families that have them (default: 0)", float
    ),
}


class SkeletonParameters:
    def __init__(self, given: Mapping[str, Any]) -> None:
        values = with_defaults(given, PARAMETERS)
        seed, count = seed_and_count(values["seed"], values["count"])
        self.seed: Final = seed
        self.count: Final = count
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
