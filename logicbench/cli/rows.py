"""The rows that a command's flags choose, for the commands that grade or show them."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from logicbench.cli import options
from logicbench.configs.ladder import address_in
from logicbench.configs.source import Source
from logicbench.core.records import Located, read_records
from logicbench.replies.files import ReplyRecord
from logicbench.results.predictions import (
    Predictions,
    batch_key,
    is_batch_key,
    rows_from_ids,
    unknown_id,
)


def rows_for(
    predictions: Predictions, arguments: argparse.Namespace, folder: Path
) -> tuple[Iterator[Located], Source | None]:
    """The rows, and their config if the flags chose one. `folder` holds the file of replies."""
    if arguments.rows:
        options.refuse_generation_flags(arguments, "the rows come from --rows")
        return read_records(arguments.rows), None
    if not options.asks_for_generation(arguments) and all(map(address_in, predictions)):
        return rows_from_ids(predictions, folder), None
    source = _source_of(predictions, arguments)
    return _generated(source, predictions), source


def _source_of(predictions: Predictions, arguments: argparse.Namespace) -> Source:
    source = options.open_source(arguments, [id_ for id_ in predictions if not is_batch_key(id_)])
    names_split = "split" in options.generation_parameters(arguments)
    if names_split or len(source.splits) == 1 or not all(map(is_batch_key, predictions)):
        return source
    # A batch's keys are hashes, so each split is tried until one of its rows has a key.
    candidates = [source.in_split(split) for split in source.splits]
    for position in range(source.count or 0):
        for candidate in candidates:
            if batch_key(candidate.row(position)["id"]) in predictions:
                return candidate
    return source


def _generated(source: Source, predictions: Predictions) -> Iterator[Located]:
    """Generating takes time, so an id that the flags cannot make is refused as soon as that is clear."""
    claims: dict[int | None, list[ReplyRecord]] = {}
    for id_, records in predictions.items():
        if not is_batch_key(id_):
            claims.setdefault(source.index_of(id_), []).append(records[0])
    if None in claims:
        raise unknown_id(claims[None][0])
    for index, row in enumerate(source.rows()):
        for record in claims.pop(index, []):
            if record.id != row["id"]:
                raise unknown_id(record)
        yield f"{source.name} row {index}", row
