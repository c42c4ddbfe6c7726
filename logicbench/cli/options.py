"""The generation flags, which every command that makes rows shares."""

import argparse
from typing import Any

from logicbench.core.seeds import DEFAULT_COUNT, DEFAULT_SEED

_FLAGS: dict[str, tuple[type, str]] = {
    "seed": (int, f"default: {DEFAULT_SEED}"),
    "count": (int, f"the number of rows (default: {DEFAULT_COUNT})"),
    "length": (str, "events in a proof: short, medium, long or 3 to 10 (default: short)"),
    "entity_count": (int, "people, things, places and groups in a world (default: 128)"),
    "simulation_steps": (int, "default: 1000, which gives about 400 events"),
    "families": (str, "question families, with commas between (default: all)"),
    "unknown_fraction": (float, "the share of unknown answers, in the families that have them (default: 0)"),
}


def add_generation_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("generation")
    for name, (kind, text) in _FLAGS.items():
        metavar = {int: "N", float: "SHARE"}.get(kind)
        group.add_argument(f"--{name.replace('_', '-')}", type=kind, help=text, metavar=metavar)


def generation_parameters(arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags that were given, so that each config keeps its own defaults."""
    return {name: value for name in _FLAGS if (value := getattr(arguments, name)) is not None}
