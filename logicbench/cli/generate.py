"""Print one JSON line for each row, or write Parquet shards of rows.

A world's JSON line also holds its hidden program, entities, hidden states and fairness checks.
"""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from logicbench.cli import options
from logicbench.core.errors import InputError
from logicbench.core.files import json_line, write_whole
from logicbench.core.parallel import ordered_map
from logicbench.core.progress import counted, progress


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        metavar="PATH",
        help="the file to write, or the folder for Parquet shards",
    )
    parser.add_argument(
        "--format", choices=("jsonl", "parquet"), default="jsonl", help="default: jsonl"
    )
    parser.add_argument(
        "--shard-size", type=int, metavar="N", help="rows in each shard (default: up to 1000)"
    )
    options.add_worker_flags(parser)
    options.add_generation_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    name, given = options.config_name(arguments), options.generation_parameters(arguments)
    if arguments.format == "parquet":
        _write_shards(name, given, arguments)
        return
    if arguments.shard_size is not None or (arguments.out and arguments.out.suffix == ".parquet"):
        raise InputError("for Parquet shards, add --format parquet, and give --out a folder")
    make, count = _skeletons(name, given)
    lines = ordered_map(partial(_line, make), range(count), arguments.workers, arguments.scheduler)
    if not arguments.out:
        sys.stdout.writelines(lines)
        return
    with progress("rows", count) as advance:
        write_whole(arguments.out, counted(lines, advance))


def _skeletons(name: str, given: dict[str, Any]) -> tuple[Callable[[int], dict[str, Any]], int]:
    if (
        name == "logic-skeleton"
    ):  # importing the other configs would double the time to the first world
        from logicbench.worlds.parameters import Parameters
        from logicbench.worlds.skeleton import make_skeleton

        parameters = Parameters(given)
        return partial(make_skeleton, parameters), parameters.count or 0
    from logicbench.configs import open_config

    source = open_config(name, given)
    source.prepare()
    return source.skeleton, source.count or 0


def _line(make: Callable[[int], dict[str, Any]], index: int) -> str:
    return json_line(make(index))


def _write_shards(name: str, given: dict[str, Any], arguments: argparse.Namespace) -> None:
    from logicbench.configs import open_config
    from logicbench.hub.shards import write_shards

    if arguments.out is None:
        raise InputError("--format parquet needs --out DIR")
    source = open_config(name, given)
    made, total = write_shards(
        source, arguments.out, arguments.shard_size, arguments.workers, arguments.scheduler
    )
    print(
        f"{arguments.out} holds {source.count:,} rows in {total:,} shards, of which {made:,} were made now"
    )
