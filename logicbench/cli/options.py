"""The flags that several commands share."""

import argparse
from typing import Any

from logicbench.core.errors import InputError
from logicbench.core.seeds import DEFAULT_COUNT, DEFAULT_SEED

_Flags = dict[str, tuple[type, str]]

_SHARED: _Flags = {
    "seed": (int, f"default: {DEFAULT_SEED}"),
    "count": (int, f"the number of rows (default: {DEFAULT_COUNT})"),
}
_WORLDS: _Flags = {
    "length": (str, "events in a proof: short, medium, long or 3 to 10 (default: short)"),
    "entity_count": (int, "people, things, places and groups in a world (default: 128)"),
    "simulation_steps": (int, "default: 1000, which gives about 400 events"),
    "families": (str, "question families, with commas between (default: all)"),
    "unknown_fraction": (
        float,
        "the share of unknown answers, in the families that have them (default: 0)",
    ),
}
_GENERATED_PROBLEMS: _Flags = {
    "size": (int, "variables in a problem, 10 to 64 (default: 20)"),
    "domains": (str, "problem domains, with commas between (default: all)"),
    "infeasible_fraction": (float, "the share of problems with no solution (default: 0.2)"),
}
_PROBLEMS: _Flags = {"problems": (str, "a folder of problem files, in place of the 77")}
_GROUPS = {
    "generated rows": _SHARED,
    "logic-skeleton": _WORLDS,
    "generated-constraints": _GENERATED_PROBLEMS,
    "default": _PROBLEMS,
}


def add_generation_flags(parser: argparse.ArgumentParser, **helps: str) -> None:
    """`helps` replaces the help of the flags that it names."""
    parser.add_argument(
        "--name",
        metavar="CONFIG",
        help="logic-skeleton, generated-constraints or default (without it, the first that takes the flags given)",
    )
    for title, flags in _GROUPS.items():
        group = parser.add_argument_group(title)
        for name, (kind, text) in flags.items():
            metavar = {int: "N", float: "SHARE"}.get(kind)
            group.add_argument(
                f"--{name.replace('_', '-')}",
                type=kind,
                help=helps.get(name, text),
                metavar=metavar,
            )


def add_worker_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workers", type=int, metavar="N", help="processes on this machine (default: 1)"
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="a Dask scheduler to work on instead"
    )


def generation_parameters(arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags that were given, so that each config keeps its own defaults."""
    names = (name for flags in _GROUPS.values() for name in flags)
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def config_name(arguments: argparse.Namespace) -> str:
    given = generation_parameters(arguments).keys()
    implied = (
        title for title, flags in _GROUPS.items() if flags is not _SHARED and given & flags.keys()
    )
    return str(arguments.name) if arguments.name is not None else next(implied, "logic-skeleton")


def asks_for_generation(arguments: argparse.Namespace) -> bool:
    return arguments.name is not None or bool(generation_parameters(arguments))


def refuse_generation_flags(arguments: argparse.Namespace, because: str) -> None:
    if asks_for_generation(arguments):
        flag = next(iter(generation_parameters(arguments)), "name").replace("_", "-")
        raise InputError(f"--{flag} does not apply, as {because}; leave one of them out")
