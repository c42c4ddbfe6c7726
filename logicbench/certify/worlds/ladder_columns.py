"""The columns that say where on the ladder a `world-ladder` row stands, and how long it is."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from logicbench.certify.certificate import Certificate
from logicbench.certify.worlds.read_back import is_retold
from logicbench.certify.worlds.stored import whole_number
from logicbench.configs.ladder import Address
from logicbench.core.checks import listed, one_of, shown
from logicbench.core.columns import Row, json_column, need_columns, optional
from logicbench.core.errors import InputError
from logicbench.core.parameters import SPLITS

VERSION = 1
"""The `generator_version` whose English and promises are restated here."""

NEEDED_COLUMNS = (
    *("id", "prompt", "question", "answer", "proof", "proof_length", "family"),
    *("depth", "context", "tokens", "benchmark", "seed", "index", "split", "generator_version"),
    *("statements", "query", "names"),
)

_MOST_DEPTH = 16_384
_MOST_CONTEXT = 1_000_000
_MOST_TOKENS_AT_DEPTH_1 = 600
_LEAST_PERCENT_OF_CONTEXT = 80
_LONGEST_NAME = 100

# SmolLM2's tokenizer cuts text at least here, so each piece is one token or more.
_PIECE = re.compile(
    r"""
      's | [A-Za-z]+      # a word
    | [0-9]               # a digit
    | \n+                 # line breaks
    | [^\sA-Za-z0-9]+     # marks, such as ".", "[" or '"],'
    """,
    re.VERBOSE,
)


class Columns(NamedTuple):
    prompt: str
    depth: int
    context: int | None
    tokens: int
    split: str
    seed: int
    number: int  # the row's `index`


def read_columns(row: Row) -> Columns:
    need_columns(row, NEEDED_COLUMNS)
    if row["generator_version"] != VERSION:
        raise InputError(
            f"generator_version is {shown(row['generator_version'])}, but this logicbench "
            f"certifies only version {VERSION}"
        )
    if not isinstance(row["prompt"], str):
        raise InputError(f"prompt must be text; got {shown(row['prompt'])}")
    # A lone surrogate cannot be hashed. As "?", it still fails the read-back.
    prompt = row["prompt"].encode(errors="replace").decode()
    has_context = optional(row, "context") is not None
    return Columns(
        prompt=prompt,
        depth=whole_number(row, "depth", 1, _MOST_DEPTH),
        context=whole_number(row, "context", 1, _MOST_CONTEXT) if has_context else None,
        tokens=whole_number(row, "tokens", 1),
        split=one_of("split", row["split"], SPLITS),
        seed=whole_number(row, "seed", 0),
        number=whole_number(row, "index", 0),
    )


def read_names(row: Row, symbols: Iterable[str]) -> dict[str, str]:
    names = json_column(row, "names")
    if not isinstance(names, dict) or not all(map(_is_name, names.values())):
        raise InputError(f"names must be an object that gives symbols names; got {shown(names)}")
    if unnamed := [symbol for symbol in symbols if symbol not in names]:
        raise InputError(f"names lacks {listed(unnamed)}")
    return names


def _is_name(value: object) -> bool:
    return isinstance(value, str) and len(value) <= _LONGEST_NAME


def check_columns(row: Row, columns: Columns, certificate: Certificate) -> None:
    certificate.faults += _size_faults(columns)
    # The count of tokens and the digest in the id are those of the prompt as it was generated.
    if is_retold(row):
        return
    pieces = len(_PIECE.findall(columns.prompt))
    if columns.tokens < pieces:
        certificate.faults.append(
            f"tokens is {columns.tokens}, but the prompt has {pieces} words, digits and marks"
        )
    cell = f"{row['family']}-d{columns.depth}"
    if columns.context is not None:
        cell += f"-c{columns.context}"
    address = Address("world-ladder", columns.split, cell, columns.seed, columns.number)
    certificate.expect("id", row["id"], address.row_id(columns.prompt))


def _size_faults(columns: Columns) -> Iterator[str]:
    tokens, context = columns.tokens, columns.context
    if context is None:
        if columns.depth == 1 and tokens > _MOST_TOKENS_AT_DEPTH_1:
            yield f"tokens is {tokens}, but at depth 1 it is at most {_MOST_TOKENS_AT_DEPTH_1}"
    elif tokens > context:
        yield f"tokens is {tokens}, which is over the context of {context}"
    elif 100 * tokens < _LEAST_PERCENT_OF_CONTEXT * context:
        yield (
            f"tokens is {tokens}, which is under {_LEAST_PERCENT_OF_CONTEXT}% of the context "
            f"of {context}"
        )
