"""The parameters of `logic-skeleton`, checked and put in one canonical form."""

from collections.abc import Mapping
from typing import Any, Final

from logicbench.core.checks import (
    fraction,
    integer,
    listed,
    shown,
    some_of,
    suggestion,
    with_defaults,
)
from logicbench.core.errors import InputError
from logicbench.core.seeds import DEFAULT_COUNT, DEFAULT_SEED, seed_and_count
from logicbench.worlds.families import BY_NAME

FAMILIES = tuple(BY_NAME)
OPEN_FAMILIES = tuple(name for name, family in BY_NAME.items() if family.can_be_unknown)
"""The families in which an answer can be `unknown`."""

LENGTHS = {"short": 4, "medium": 6, "long": 8}


DEFAULTS: Mapping[str, object] = {
    "seed": DEFAULT_SEED,
    "count": DEFAULT_COUNT,
    "length": "short",
    "entity_count": 128,
    "simulation_steps": 1000,
    "families": FAMILIES,
    "unknown_fraction": 0,
}


class Parameters:
    def __init__(self, given: Mapping[str, Any]) -> None:
        values = with_defaults(given, DEFAULTS)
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
