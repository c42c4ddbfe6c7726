"""Write rows as JSON lines or Parquet shards, as training data, or as a batch of requests.

A logic-skeleton world's JSON line also holds its hidden program, entities, hidden states and fairness checks.
"""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

from logicbench.cli import options
from logicbench.cli.options import Parser, add_request_flags, request_settings
from logicbench.cli.writing import made, names_parquet, write_lines
from logicbench.configs import open_config
from logicbench.configs.source import Source
from logicbench.core.errors import InputError
from logicbench.core.files import json_line, write_whole

# Each format imports its own code when it is used, as plain rows need only the standard library.
_BATCH_FORMATS = {
    "openai-batch": "requests for OpenAI's batch API",
    "anthropic-batch": "requests for Anthropic's batch API",
}
_FORMATS = {
    "jsonl": "one row on each line (the default)",
    "parquet": "a folder of shards",
    "messages": "JSON lines of chats for fine-tuning, with worked solutions",
    "prompt-completion": "the same in two columns, so that TRL learns only the reply",
    "verl": "one Parquet file in verl's layout",
    **_BATCH_FORMATS,
}


def configure(parser: Parser) -> None:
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
        "test, validation or train (default: test for a batch, train for training data, "
        "and otherwise test on a ladder and train on other configs)"
    )
    parser.add_argument("--model", metavar="NAME", help="the model that a batch asks")
    add_request_flags(parser)
    options.add_generation_flags(parser, split=split)


def run(arguments: argparse.Namespace) -> None:
    if arguments.config is not None and arguments.name not in (None, arguments.config):
        raise InputError(
            f"{arguments.config!r} and --name {arguments.name!r} differ; give one config"
        )
    name = arguments.config or options.config_name(arguments)
    given = options.generation_parameters(arguments)
    if arguments.format not in _BATCH_FORMATS and (arguments.model or request_settings(arguments)):
        flag = next(iter(request_settings(arguments)), "model").replace("_", "-")
        raise InputError(f"--{flag} shapes a request; add --format {' or '.join(_BATCH_FORMATS)}")
    lines_named_parquet = arguments.format == "jsonl" and names_parquet(arguments.out)
    if arguments.format == "parquet":
        _write_shards(name, given, arguments)
    elif arguments.shard_size is not None or lines_named_parquet:
        raise InputError("for Parquet shards, add --format parquet, and give --out a folder")
    elif arguments.format == "jsonl":
        _write_skeletons(name, given, arguments)
    elif arguments.format in _BATCH_FORMATS:
        _write_batch(name, given, arguments)
    else:
        from logicbench.cli.training_data import write_examples

        write_examples(name, given, arguments)


def _skeleton_line(source: Source, position: int) -> str:
    return json_line(source.skeleton(position))


def _write_skeletons(name: str, given: dict[str, Any], arguments: argparse.Namespace) -> None:
    source = open_config(name, given)
    source.prepare()
    if arguments.out:  # the reader of a pipe may want just the first few rows
        source.check_ahead()
    write_lines(made(partial(_skeleton_line, source), source, arguments), arguments.out)


def _write_shards(name: str, given: dict[str, Any], arguments: argparse.Namespace) -> None:
    from logicbench.hub.parquet import write_shards

    if arguments.out is None:
        raise InputError("--format parquet needs --out DIR")
    source = open_config(name, given)
    new, total = write_shards(
        source, arguments.out, arguments.shard_size, arguments.workers, arguments.scheduler
    )
    print(
        f"{arguments.out} holds {source.count:,} rows in {total:,} shards, of which {new:,} were made now"
    )


def _write_batch(name: str, given: dict[str, Any], arguments: argparse.Namespace) -> None:
    from logicbench.runs.batch_files import BATCH_FORMATS, batch_pieces, check_batch, requests_at
    from logicbench.runs.runner import open_mode
    from logicbench.runs.tasks import given_keys, open_task

    if not arguments.model or not arguments.out:
        raise InputError(f"--format {arguments.format} needs --model NAME and --out FILE")
    form = BATCH_FORMATS[arguments.format]
    task = open_task(given_keys(name, given | request_settings(arguments)), may_search=False)
    check_batch(task, form)
    task.source.prepare()
    rows = made(partial(requests_at, task, open_mode(task)), task.source, arguments)
    write_whole(arguments.out, batch_pieces(task, form, arguments.model, rows))
