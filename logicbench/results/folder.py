"""A results folder: `results.jsonl`, with a line for each sample, and `summary.json`."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from logicbench.configs import kind_named
from logicbench.core.errors import InputError, naming
from logicbench.core.files import check_version, json_line, read_versioned, write_whole
from logicbench.core.records import read_records
from logicbench.results import migrations
from logicbench.scoring.sample import Sample

RESULTS_VERSION = 3
RESULTS, SUMMARY = "results.jsonl", "summary.json"


def has_results(folder: Path) -> bool:
    return (folder / SUMMARY).is_file() and (folder / RESULTS).is_file()


def write_samples(folder: Path, samples: Iterable[Sample]) -> list[Sample]:
    """Writes each sample as it comes, and returns them abridged."""
    kept = []

    def lines() -> Iterator[str]:
        for sample in samples:
            kept.append(sample.abridged())
            yield json_line({"format_version": RESULTS_VERSION, **sample.to_json()})

    write_whole(folder / RESULTS, lines())
    return kept


def write_summary(folder: Path, summary: Mapping[str, Any]) -> None:
    stored = {"format_version": RESULTS_VERSION, **summary}
    write_whole(folder / SUMMARY, [json.dumps(stored, indent=2), "\n"])


def read_summary(folder: Path) -> dict[str, Any]:
    summary = read_versioned(folder / SUMMARY, RESULTS_VERSION)
    if not {"n", "signature"} <= summary.keys():
        raise InputError(f"{folder / SUMMARY} is not a summary that logicbench wrote")
    return migrations.upgrade_summary(summary)


def read_samples(folder: Path) -> Iterator[Sample]:
    for where, line in read_records(folder / RESULTS):
        check_version(where, line, RESULTS_VERSION)
        with naming(where):
            try:
                sample = Sample.from_json(migrations.upgrade_result(line))
                kind_named(sample.row.kind)
            except (KeyError, TypeError, AttributeError):
                raise InputError("this is not a result that logicbench wrote") from None
            if sample.status != line["status"] and line["format_version"] == RESULTS_VERSION:
                raise InputError(f"the status of {sample.row.id} was edited: its score disagrees")
        yield sample
