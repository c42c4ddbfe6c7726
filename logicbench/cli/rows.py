"""The rows that a command works on: from a file, or from a config and its flags."""

import argparse
from collections.abc import Iterator, Mapping
from pathlib import Path

from logicbench.cli import options
from logicbench.configs import CONFIGS, Source, open_config
from logicbench.core.records import Located, read_records
from logicbench.scoring.predictions import Prediction, unknown_id


def add_row_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rows",
        type=Path,
        metavar="FILE",
        help="the rows, as JSON Lines or Parquet; else they are made",
    )
    options.add_generation_flags(parser)


def add_config_or_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "rows", nargs="?", help="a JSON Lines or Parquet file, a folder of them, or a config's name"
    )


def config_or_file(arguments: argparse.Namespace) -> str | Path:
    if arguments.rows is None or (arguments.rows in CONFIGS and arguments.name is None):
        return arguments.rows or options.config_name(arguments)
    options.refuse_generation_flags(arguments, f"the rows come from {arguments.rows}")
    return Path(arguments.rows)


def open_source(arguments: argparse.Namespace) -> Source:
    return open_config(options.config_name(arguments), options.generation_parameters(arguments))


def open_rows(arguments: argparse.Namespace, *asked: Mapping[str, Prediction]) -> Iterator[Located]:
    """Generating takes time, so an id in `asked` that the flags cannot make is refused as soon as that is clear."""
    if arguments.rows:
        options.refuse_generation_flags(arguments, "the rows come from --rows")
        return read_records(arguments.rows)
    return _generated(open_source(arguments), asked)


def _generated(source: Source, asked: tuple[Mapping[str, Prediction], ...]) -> Iterator[Located]:
    claims: dict[int | None, list[tuple[str, Prediction]]] = {}
    for predictions in asked:
        for id_, prediction in predictions.items():
            claims.setdefault(source.index_of(id_), []).append((id_, prediction))
    if None in claims:
        id_, prediction = claims[None][0]
        raise unknown_id(id_, prediction)
    for index, row in enumerate(source.rows()):
        for id_, prediction in claims.pop(index, []):
            if id_ != row["id"]:
                raise unknown_id(id_, prediction)
        yield f"{source.name} row {index}", row
