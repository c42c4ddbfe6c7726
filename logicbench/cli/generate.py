"""Write rows as JSON lines or Parquet shards, as training data, or as a batch of requests.

A logic-skeleton world's JSON line also holds its hidden program, entities, hidden states and fairness checks.
"""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from logicbench.cli import options
from logicbench.cli.options import add_request_flags, request_settings
from logicbench.configs import open_config
from logicbench.configs.source import Source
from logicbench.core.errors import InputError
from logicbench.core.files import json_line, write_whole
from logicbench.core.parallel import ordered_map
from logicbench.core.terminal import counted, progress
from logicbench.hub.parquet import parquet_pieces, write_shards
from logicbench.integrations.examples import chat_prompt, chat_solution, open_for_training
from logicbench.integrations.verl import COLUMNS, verl_example
from logicbench.models.base import estimate_tokens
from logicbench.runs.batch_files import BATCH_FORMATS, batch_pieces, check_batch, question_at
from logicbench.runs.tasks import open_task

_FORMATS = {
    "jsonl": "one row on each line (the default)",
    "parquet": "a folder of shards",
    "messages": "JSON lines of chats for fine-tuning, with worked solutions",
    "prompt-completion": "the same in two columns, so that TRL learns only the reply",
    "verl": "one Parquet file in verl's layout",
    **{name: f"requests for {form.provider}'s batch API" for name, form in BATCH_FORMATS.items()},
}

# GPT-2 and SmolLM2 count up to 7% more than our estimate, and a chat template adds its own.
_SPARE_SHARE, _TEMPLATE_TOKENS = 0.1, 64
_ROUNDED_TO = 64

Example = dict[str, Any]
T = TypeVar("T")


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
    split = "of a ladder: test, validation or train (default: test, but train for training data)"
    options.add_generation_flags(parser, split=split)
    parser.add_argument("--model", metavar="NAME", help="the model that a batch asks")
    add_request_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.config is not None and arguments.name not in (None, arguments.config):
        raise InputError(
            f"{arguments.config!r} and --name {arguments.name!r} differ; give one config"
        )
    name = arguments.config or options.config_name(arguments)
    given = options.generation_parameters(arguments)
    if arguments.format not in BATCH_FORMATS and (arguments.model or request_settings(arguments)):
        flag = next(iter(request_settings(arguments)), "model").replace("_", "-")
        raise InputError(f"--{flag} shapes a request; add --format {' or '.join(BATCH_FORMATS)}")
    lines_named_parquet = arguments.format == "jsonl" and _names_parquet(arguments.out)
    if arguments.format == "parquet":
        _write_shards(name, given, arguments)
    elif arguments.shard_size is not None or lines_named_parquet:
        raise InputError("for Parquet shards, add --format parquet, and give --out a folder")
    elif arguments.format == "jsonl":
        _write_skeletons(name, given, arguments)
    elif arguments.format in BATCH_FORMATS:
        _write_batch(name, given, arguments)
    else:
        _write_examples(name, given, arguments)


def _names_parquet(out: Path | None) -> bool:
    return out is not None and out.suffix == ".parquet"


def _made(make: Callable[[int], T], source: Source, arguments: argparse.Namespace) -> Iterator[T]:
    """What `make` gives for each position, with a progress bar unless it goes to the terminal."""
    items = ordered_map(make, range(source.count or 0), arguments.workers, arguments.scheduler)
    if not arguments.out:
        yield from items
        return
    with progress("rows", source.count) as advance:
        yield from counted(items, advance)


def _write(lines: Iterable[str], out: Path | None) -> None:
    if out:
        write_whole(out, lines)
    else:
        sys.stdout.writelines(lines)


def _skeleton_line(source: Source, position: int) -> str:
    return json_line(source.skeleton(position))


def _write_skeletons(name: str, given: dict[str, Any], arguments: argparse.Namespace) -> None:
    source = open_config(name, given)
    source.prepare()
    if arguments.out:  # the reader of a pipe may want just the first few rows
        source.check_ahead()
    _write(_made(partial(_skeleton_line, source), source, arguments), arguments.out)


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


def _write_batch(name: str, given: dict[str, Any], arguments: argparse.Namespace) -> None:
    if not arguments.model or not arguments.out:
        raise InputError(f"--format {arguments.format} needs --model NAME and --out FILE")
    form = BATCH_FORMATS[arguments.format]
    task = open_task(name, None, given | request_settings(arguments))
    check_batch(task, form)
    task.source.prepare()
    questions = _made(partial(question_at, task), task.source, arguments)
    write_whole(arguments.out, batch_pieces(task, form, arguments.model, questions))


def _write_examples(name: str, given: dict[str, Any], arguments: argparse.Namespace) -> None:
    form, out = arguments.format, arguments.out
    if form == "verl" and not _names_parquet(out):  # verl picks its reader by the suffix
        raise InputError(
            "--format verl writes one Parquet file; give --out a name such as train.parquet"
        )
    if form != "verl" and _names_parquet(out):
        raise InputError(
            f"--format {form} writes JSON lines; give --out a name such as train.jsonl"
        )
    source = open_for_training(name, given)
    longest = Counter[str]()

    def examples() -> Iterator[Example]:
        nonlocal longest
        for example, tokens in _made(partial(_measured, form, source), source, arguments):
            longest |= tokens
            yield example

    if form == "verl":
        write_whole(out, parquet_pieces(examples(), COLUMNS, source.rows_in_memory))
    else:
        _write(map(json_line, examples()), out)
    print(_lengths_needed(form, longest), file=sys.stderr)


def _measured(form: str, source: Source, position: int) -> tuple[Example, Counter[str]]:
    """An example, and the tokens in its prompt, in its solution, and in both."""
    row = source.row(position)
    asked, reply = chat_prompt(row), chat_solution(row)
    if form == "verl":
        example = verl_example(source, position, row)
    elif form == "messages":
        example = {"id": row["id"], "messages": [*asked, *reply]}
    else:
        example = {"id": row["id"], "prompt": asked, "completion": reply}
    prompt, solution = (estimate_tokens(chat[-1]["content"]) for chat in (asked, reply))
    return example, Counter(prompt=prompt, solution=solution, both=prompt + solution)


def _lengths_needed(form: str, longest: Counter[str]) -> str:
    prompt, solution, both = (_with_room(longest[part]) for part in ("prompt", "solution", "both"))
    if form == "verl":
        limits = f"max_prompt_length={prompt} and max_response_length={solution}"
    else:
        limits = f"max_length={both} for SFTTrainer, or max_completion_length={solution} for GRPO"
    return (
        f"To hold every prompt and solution, set at least {limits}. "
        "These are estimates, and a model that thinks needs more for its reply."
    )


def _with_room(tokens: int) -> int:
    needed = tokens * (1 + _SPARE_SHARE) + _TEMPLATE_TOKENS
    return math.ceil(needed / _ROUNDED_TO) * _ROUNDED_TO
