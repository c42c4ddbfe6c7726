"""The parameters of `logic-skeleton`, checked and put in one canonical form."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from logicbench.core.checks import fraction, integer, listed, shown, some_of, suggestion, with_defaults
from logicbench.core.errors import InputError
from logicbench.core.seeds import DEFAULT_COUNT, DEFAULT_SEED, seed_and_count

FAMILIES = ("order", "sets", "connectivity", "location", "number", "switch", "route", "conditional")
OPEN_FAMILIES = ("order", "sets", "connectivity", "route")
"""The families in which an answer can be `unknown`."""

LENGTHS = {"short": 4, "medium": 6, "long": 8}


@dataclass(frozen=True)
class Parameters:
    seed: int = DEFAULT_SEED
    count: int | None = DEFAULT_COUNT
    length: int = LENGTHS["short"]
    entity_count: int = 128
    simulation_steps: int = 1000
    families: tuple[str, ...] = FAMILIES
    unknown_fraction: float = 0.0

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        values = with_defaults(given, vars(cls()))
        parameters = cls(
            *seed_and_count(values["seed"], values["count"]),
            length=_length(values["length"]),
            entity_count=integer("entity_count", values["entity_count"], 16, 100_000),
            simulation_steps=integer("simulation_steps", values["simulation_steps"], 100, 1_000_000),
            families=some_of("families", "family", values["families"], FAMILIES),
            unknown_fraction=fraction("unknown_fraction", values["unknown_fraction"]),
        )
        if parameters.unknown_fraction and set(parameters.families).isdisjoint(OPEN_FAMILIES):
            raise InputError(
                f"unknown_fraction is {parameters.unknown_fraction:g}, but no selected family can be unknown; "
                f"add one of {listed(OPEN_FAMILIES)} to families, or set it to 0"
            )
        return parameters


def _length(value: object) -> int:
    words = LENGTHS | {str(number): number for number in range(3, 11)}
    if (word := str(value).strip().lower()) in words:
        return words[word]
    raise InputError(
        f"length must be short, medium, long or an integer from 3 to 10; got {shown(value)}{suggestion(value, LENGTHS)}"
    )
