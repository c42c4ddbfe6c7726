"""The flags that several commands share, and the rows that they choose."""

import argparse
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from logicbench.configs import CONFIGS, open_config
from logicbench.configs.source import Source
from logicbench.core.errors import InputError
from logicbench.core.records import Located, read_records
from logicbench.results.predictions import Prediction, is_batch_key, unknown_id

# With no config named, it is the first of these that takes the most of the given flags.
_IMPLIED = (
    "logic-skeleton",
    "generated-constraints",
    "default",
    "world-ladder",
    "constraint-ladder",
)


def add_generation_flags(parser: argparse.ArgumentParser, **helps: str) -> None:
    """A flag for each parameter of any config. `helps` replaces the help of those that it names."""
    group = parser.add_argument_group("which rows")
    group.add_argument(
        "--name",
        metavar="CONFIG",
        help=f"{', '.join(_IMPLIED)} (without it, the one that the flags imply, or logic-skeleton)",
    )
    for name, takers in _takers().items():
        group.add_argument(
            f"--{name.replace('_', '-')}",
            type=CONFIGS[takers[0]].accepted[name].parse,
            metavar=name.rpartition("_")[2].upper(),
            help=helps.get(name) or _help(name, takers),
        )


def _takers() -> dict[str, list[str]]:
    """The configs that take each parameter."""
    takers: dict[str, list[str]] = {}
    for config in _IMPLIED:
        for name in CONFIGS[config].accepted:
            takers.setdefault(name, []).append(config)
    return takers


def _help(name: str, takers: list[str]) -> str:
    """Such as "world-ladder: events in a proof". Configs that word it alike are named together."""
    by_help: dict[str, list[str]] = {}
    for config in takers:
        by_help.setdefault(CONFIGS[config].accepted[name].help, []).append(config)
    if len(by_help) == 1 and len(takers) > 2:
        return next(iter(by_help))
    return "; ".join(f"{' and '.join(configs)}: {text}" for text, configs in by_help.items())


def add_worker_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workers", type=int, metavar="N", help="processes on this machine (default: 1)"
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="a Dask scheduler to work on instead"
    )


def generation_parameters(arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags that were given, so that each config keeps its own defaults."""
    return given_flags(arguments, _takers())


def config_name(arguments: argparse.Namespace) -> str:
    if arguments.name is not None:
        return str(arguments.name)
    given = generation_parameters(arguments)
    if "," in str(given.get("size")):
        return "constraint-ladder"
    flags = given.keys() - {"split"}  # every config takes that one
    return max(_IMPLIED, key=lambda config: len(flags & CONFIGS[config].accepted.keys()))


def asks_for_generation(arguments: argparse.Namespace) -> bool:
    return arguments.name is not None or bool(generation_parameters(arguments))


def refuse_generation_flags(arguments: argparse.Namespace, because: str) -> None:
    if asks_for_generation(arguments):
        flag = next(iter(generation_parameters(arguments)), "name").replace("_", "-")
        raise InputError(f"--{flag} does not apply, as {because}; leave one of them out")


def add_row_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rows",
        type=Path,
        metavar="FILE",
        help="the rows, as JSON Lines or Parquet; else they are made",
    )
    add_generation_flags(parser)


def add_config_or_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "rows", nargs="?", help="a JSON Lines or Parquet file, a folder of them, or a config's name"
    )


def config_or_file(arguments: argparse.Namespace) -> str | Path:
    if arguments.rows is None or (arguments.rows in CONFIGS and arguments.name is None):
        return arguments.rows or config_name(arguments)
    refuse_generation_flags(arguments, f"the rows come from {arguments.rows}")
    return Path(arguments.rows)


def open_source(arguments: argparse.Namespace) -> Source:
    return open_config(config_name(arguments), generation_parameters(arguments))


def open_rows(arguments: argparse.Namespace, *asked: Mapping[str, Prediction]) -> Iterator[Located]:
    """Generating takes time, so an id in `asked` that the flags cannot make is refused as soon as that is clear."""
    if arguments.rows:
        refuse_generation_flags(arguments, "the rows come from --rows")
        return read_records(arguments.rows)
    return _generated(open_source(arguments), asked)


def _generated(source: Source, asked: tuple[Mapping[str, Prediction], ...]) -> Iterator[Located]:
    claims: dict[int | None, list[tuple[str, Prediction]]] = {}
    for predictions in asked:
        for id_, prediction in predictions.items():
            if not is_batch_key(id_):  # those are hashes, which name no position
                claims.setdefault(source.index_of(id_), []).append((id_, prediction))
    if None in claims:
        id_, prediction = claims[None][0]
        raise unknown_id(id_, prediction)
    for index, row in enumerate(source.rows()):
        for id_, prediction in claims.pop(index, []):
            if id_ != row["id"]:
                raise unknown_id(id_, prediction)
        yield f"{source.name} row {index}", row


REQUEST_KEYS = ("system", "max_tokens", "temperature", "reasoning_effort", "samples", "mode")


def add_request_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("how to ask").add_argument
    add("--system", metavar="TEXT", help="a system message")
    add("--max-tokens", type=int, metavar="N", help="the limit for a reply (default: the server's)")
    add("--temperature", type=float, metavar="T", help="default: the server's")
    add("--reasoning-effort", metavar="WORD", help="such as low or high (default: the server's)")
    add("--samples", type=int, metavar="N", help="requests for each row (default: 1)")
    add("--mode", metavar="MODE", help="direct; reasoned, to reason first; or asp, for a program")


def request_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The task's keys for those flags."""
    return given_flags(arguments, REQUEST_KEYS)


def given_flags(arguments: argparse.Namespace, keys: Iterable[str]) -> dict[str, Any]:
    return {key: value for key in keys if (value := getattr(arguments, key)) is not None}
