"""The configs by name."""

from collections.abc import Iterator, Mapping
from typing import Any

from logicbench.configs.bands import GeneratedProblems, LongWorlds, MediumWorlds, Problems, Worlds
from logicbench.configs.ladders import ConstraintLadder, ExplainLadder, Ladder, WorldLadder
from logicbench.configs.source import ENDLESS, Source
from logicbench.core.checks import one_of, shown
from logicbench.core.errors import InputError

__all__ = [
    "CONFIGS",
    "ENDLESS",
    "ConstraintLadder",
    "ExplainLadder",
    "GeneratedProblems",
    "Ladder",
    "LongWorlds",
    "MediumWorlds",
    "Problems",
    "Source",
    "WorldLadder",
    "Worlds",
    "config_named",
    "generate_worlds",
    "open_config",
]

_CONFIGS = (
    Problems,
    Worlds,
    MediumWorlds,
    LongWorlds,
    GeneratedProblems,
    WorldLadder,
    ConstraintLadder,
    ExplainLadder,
)

CONFIGS: Mapping[str, type[Source]] = {config.name: config for config in _CONFIGS}


def config_named(name: object) -> type[Source]:
    return CONFIGS[one_of("config", name, CONFIGS)]


def open_config(name: object, parameters: Mapping[str, Any]) -> Source:
    """Every config takes `split`, though on some it can only be "train"."""
    config, given = config_named(name), dict(parameters)
    if len(config.splits) == 1 and (split := given.pop("split", config.split)) != config.split:
        raise InputError(
            f"unknown split {shown(split)}; accepted: {config.split}, as only the ladders have separate splits"
        )
    return config(given)


def generate_worlds(**parameters: Any) -> Iterator[dict[str, Any]]:
    """The rows of `logic-skeleton`, as dicts.

    Takes `seed`, `count` (None is endless), `length`, `entity_count`, `simulation_steps`, `families` and
    `unknown_fraction`.
    """
    return Worlds(parameters).rows()
