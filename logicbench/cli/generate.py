"""Write rows as JSON lines or Parquet shards, or as training data.

A logic-skeleton world's JSON line also holds its hidden program, entities, hidden states and fairness checks.
"""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from logicbench.cli import options
from logicbench.configs import open_config
from logicbench.core.errors import InputError
from logicbench.core.files import json_line, write_whole
from logicbench.core.parallel import ordered_map
from logicbench.core.terminal import counted, progress
from logicbench.hub.parquet import parquet_pieces, write_shards
from logicbench.integrations.examples import messages_example, open_for_training
from logicbench.integrations.verl import COLUMNS, verl_example

_FORMATS = {
    "jsonl": "one row on each line (the default)",
    "parquet": "a folder of shards",
    "messages": "JSON lines of chats for fine-tuning, with worked solutions",
    "verl": "one Parquet file in verl's layout",
}

_Maker = Callable[[int], dict[str, Any]]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", nargs="?", help="such as world-ladder; the same as --name")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="PATH",
        help="the file to write, or the folder for Parquet shards",
    )
    parser.add_argument(
        "--format",
        choices=_FORMATS,
        default="jsonl",
        help="; ".join(f"{name}: {meaning}" for name, meaning in _FORMATS.items()),
    )
    parser.add_argument(
        "--shard-size", type=int, metavar="N", help="rows in each shard (default: up to 1000)"
    )
    options.add_worker_flags(parser)
    split = (
        "of a ladder: test, validation or train (default: test, but train for messages and verl)"
    )
    options.add_generation_flags(parser, split=split)


def run(arguments: argparse.Namespace) -> None:
    if arguments.config is not None and arguments.name not in (None, arguments.config):
        raise InputError(
            f"{arguments.config!r} and --name {arguments.name!r} differ; give one config"
        )
    name = arguments.config or options.config_name(arguments)
    given = options.generation_parameters(arguments)
    lines_named_parquet = arguments.format == "jsonl" and _names_parquet(arguments.out)
    if arguments.format == "parquet":
        _write_shards(name, given, arguments)
    elif arguments.shard_size is not None or lines_named_parquet:
        raise InputError("for Parquet shards, add --format parquet, and give --out a folder")
    elif arguments.format == "verl":
        _write_verl(name, given, arguments)
    elif arguments.format == "messages":
        _write_messages(name, given, arguments)
    else:
        _write_skeletons(name, given, arguments)


def _names_parquet(out: Path | None) -> bool:
    return out is not None and out.suffix == ".parquet"


def _write_lines(make: _Maker, count: int, arguments: argparse.Namespace) -> None:
    lines = ordered_map(partial(_line, make), range(count), arguments.workers, arguments.scheduler)
    if not arguments.out:
        sys.stdout.writelines(lines)
        return
    with progress("rows", count) as advance:
        write_whole(arguments.out, counted(lines, advance))


def _line(make: _Maker, position: int) -> str:
    return json_line(make(position))


def _write_skeletons(name: str, given: dict[str, Any], arguments: argparse.Namespace) -> None:
    source = open_config(name, given)
    source.prepare()
    if arguments.out:  # the reader of a pipe may want just the first few rows
        source.check_ahead()
    _write_lines(source.skeleton, source.count or 0, arguments)


def _write_shards(name: str, given: dict[str, Any], arguments: argparse.Namespace) -> None:
    if arguments.out is None:
        raise InputError("--format parquet needs --out DIR")
    source = open_config(name, given)
    made, total = write_shards(
        source, arguments.out, arguments.shard_size, arguments.workers, arguments.scheduler
    )
    print(
        f"{arguments.out} holds {source.count:,} rows in {total:,} shards, of which {made:,} were made now"
    )


def _write_messages(name: str, given: dict[str, Any], arguments: argparse.Namespace) -> None:
    if _names_parquet(arguments.out):
        raise InputError(
            "--format messages writes JSON lines; give --out a name such as train.jsonl"
        )
    source = open_for_training(name, given)
    _write_lines(partial(messages_example, source), source.count or 0, arguments)


def _write_verl(name: str, given: dict[str, Any], arguments: argparse.Namespace) -> None:
    if not _names_parquet(arguments.out):  # verl picks its reader by the suffix
        raise InputError(
            "--format verl writes one Parquet file; give --out a name such as train.parquet"
        )
    source = open_for_training(name, given)
    positions = range(source.count or 0)
    examples = ordered_map(
        partial(verl_example, source), positions, arguments.workers, arguments.scheduler
    )
    with progress("rows", source.count) as advance:
        pieces = parquet_pieces(counted(examples, advance), COLUMNS, source.rows_in_memory)
        write_whole(arguments.out, pieces)
