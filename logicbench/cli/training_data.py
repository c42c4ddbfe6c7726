"""`generate` for trainers: examples with worked solutions, and the lengths that they need."""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from logicbench.cli.writing import made, names_parquet, write_lines
from logicbench.configs.source import Source
from logicbench.core.errors import InputError
from logicbench.core.files import json_line, write_whole
from logicbench.core.tokens import estimate_tokens
from logicbench.hub.parquet import parquet_pieces
from logicbench.integrations.examples import chat_prompt, chat_solution, open_for_training
from logicbench.integrations.verl import COLUMNS, verl_example

# GPT-2 and SmolLM2 count up to 7% more than our estimate, and a chat template adds its own.
_SPARE_SHARE, _TEMPLATE_TOKENS = 0.1, 64
_ROUNDED_TO = 64

Example = dict[str, Any]


def write_examples(name: str, given: dict[str, Any], arguments: argparse.Namespace) -> None:
    form, out = arguments.format, arguments.out
    if form == "verl" and not names_parquet(out):  # verl picks its reader by the suffix
        raise InputError(
            "--format verl writes one Parquet file; give --out a name such as train.parquet"
        )
    if form != "verl" and names_parquet(out):
        raise InputError(
            f"--format {form} writes JSON lines; give --out a name such as train.jsonl"
        )
    source = open_for_training(name, given)
    longest = Counter[str]()

    def examples() -> Iterator[Example]:
        nonlocal longest
        for example, tokens in made(partial(_measured, form, source), source, arguments):
            longest |= tokens
            yield example

    if form == "verl":
        write_whole(out, parquet_pieces(examples(), COLUMNS, source.rows_in_memory))
    else:
        write_lines(map(json_line, examples()), out)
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
