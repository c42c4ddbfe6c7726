"""The flags that several commands share."""

import argparse
from collections.abc import Callable
from typing import Any, NamedTuple

from logicbench.core.errors import InputError
from logicbench.core.seeds import DEFAULT_COUNT, DEFAULT_SEED


class _Flag(NamedTuple):
    read: Callable[[str], object]
    metavar: str
    help: str


def _integer_or_list(text: str) -> int | str:
    """A list stays text, for its config to read or refuse."""
    try:
        return int(text)
    except ValueError:
        return text


_FLAGS = {
    "seed": _Flag(int, "N", f"default: {DEFAULT_SEED}"),
    "count": _Flag(
        int, "N", f"the number of rows (default: {DEFAULT_COUNT}; on a ladder, 4 for each cell)"
    ),
    "split": _Flag(str, "NAME", "of a ladder: test, validation or train (default: test)"),
    "depth": _Flag(str, "N,N", "events in a proof, 1 to 16384 (default: 1,2,4 and so on to 1024)"),
    "context": _Flag(str, "N,N", "tokens in a prompt, such as 8k,32k (default: as few as fit)"),
    "families": _Flag(str, "NAMES", "question families, with commas between (default: all)"),
    "task": _Flag(str, "NAME", "solve or explain (default: solve)"),
    "size": _Flag(
        _integer_or_list,
        "N,N",
        "unknowns in a problem, 10 to 1000 (default: 10,20,40,80,160,320); "
        "generated-constraints takes one size, 10 to 64 (default: 20)",
    ),
    "domains": _Flag(str, "NAMES", "problem domains, with commas between (default: all)"),
    "length": _Flag(
        str, "LENGTH", "events in a proof: short, medium, long or 3 to 10 (default: short)"
    ),
    "entity_count": _Flag(int, "N", "people, things, places and groups in a world (default: 128)"),
    "simulation_steps": _Flag(int, "N", "default: 1000, which gives about 400 events"),
    "unknown_fraction": _Flag(
        float, "SHARE", "the share of unknown answers, in the families that have them (default: 0)"
    ),
    "infeasible_fraction": _Flag(
        float, "SHARE", "the share of problems with no solution (default: 0.2)"
    ),
    "problems": _Flag(str, "DIR", "a folder of problem files, in place of the 77"),
}

_HELP_GROUPS = {
    "generated rows": ("seed", "count", "split"),
    "world-ladder": ("depth", "context", "families"),
    "constraint-ladder": ("task", "size", "domains"),
    "logic-skeleton (with --families)": (
        "length",
        "entity_count",
        "simulation_steps",
        "unknown_fraction",
    ),
    "generated-constraints (with --size and --domains)": ("infeasible_fraction",),
    "default": ("problems",),
}

# With no config named, it is the first of these that was given one of its flags.
_IMPLIED_BY = {
    "world-ladder": ("depth", "context"),
    "constraint-ladder": ("task",),
    "logic-skeleton": (
        "length",
        "entity_count",
        "simulation_steps",
        "families",
        "unknown_fraction",
    ),
    "generated-constraints": ("size", "domains", "infeasible_fraction"),
    "default": ("problems",),
}


def add_generation_flags(parser: argparse.ArgumentParser, **helps: str) -> None:
    """`helps` replaces the help of the flags that it names."""
    parser.add_argument(
        "--name",
        metavar="CONFIG",
        help=f"{', '.join(_IMPLIED_BY)} (without it, the one that the flags imply, or logic-skeleton)",
    )
    for title, names in _HELP_GROUPS.items():
        group = parser.add_argument_group(title)
        for name in names:
            flag = _FLAGS[name]
            group.add_argument(
                f"--{name.replace('_', '-')}",
                type=flag.read,
                help=helps.get(name, flag.help),
                metavar=flag.metavar,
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
    return {name: value for name in _FLAGS if (value := getattr(arguments, name)) is not None}


def config_name(arguments: argparse.Namespace) -> str:
    if arguments.name is not None:
        return str(arguments.name)
    given = generation_parameters(arguments)
    if "," in str(given.get("size")):
        return "constraint-ladder"
    implied = (name for name, flags in _IMPLIED_BY.items() if not given.keys().isdisjoint(flags))
    return next(implied, "logic-skeleton")


def asks_for_generation(arguments: argparse.Namespace) -> bool:
    return arguments.name is not None or bool(generation_parameters(arguments))


def refuse_generation_flags(arguments: argparse.Namespace, because: str) -> None:
    if asks_for_generation(arguments):
        flag = next(iter(generation_parameters(arguments)), "name").replace("_", "-")
        raise InputError(f"--{flag} does not apply, as {because}; leave one of them out")
