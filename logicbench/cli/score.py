"""Score a file of replies: JSON Lines, JSON, CSV, TSV, Parquet or OpenAI batch output."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from logicbench.cli.rows import add_row_flags, open_rows
from logicbench.cli.summaries import summary_tables
from logicbench.core.checks import listed
from logicbench.core.errors import InputError
from logicbench.core.files import json_line, write_whole
from logicbench.core.progress import progress
from logicbench.scoring.outcomes import Outcome, outcome
from logicbench.scoring.predictions import joined, read_predictions
from logicbench.scoring.results import RESULTS, SUMMARY, Results, result_line, write_summary
from logicbench.scoring.scores import score
from logicbench.scoring.summary import summarize


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("predictions", type=Path, help="a file with an id and a reply for each row")
    parser.add_argument("--json", action="store_true", help="print the metric's dict")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="write each row's result here, for report and compare",
    )
    add_row_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.out:
        _check_replaceable(arguments.out, arguments.predictions)
    predictions = read_predictions(arguments.predictions)
    rows = open_rows(arguments, predictions)
    outcomes, missing = list[Outcome](), list[str]()

    def lines() -> Iterator[str]:
        with progress("scored", len(predictions)) as advance:
            for row, prediction in joined(rows, predictions):
                reply = prediction.reply if prediction else None
                verdict = score(row, reply)
                outcomes.append(outcome(row, verdict))
                missing.extend([] if prediction else [ascii(row["id"])])
                advance(bool(prediction))
                if arguments.out:
                    yield json_line(
                        result_line(
                            row, reply, verdict, outcomes[-1], None if prediction else "missing"
                        )
                    )

    if arguments.out:
        write_whole(arguments.out / RESULTS, lines())
    else:
        list(lines())
    summary = summarize(outcomes[0].benchmark, outcomes)
    if arguments.out:
        write_summary(
            arguments.out, arguments.predictions.stem, summary | {"missing": len(missing)}
        )
    print(
        json.dumps(summary | {"missing": len(missing)} if missing else summary)
        if arguments.json
        else summary_tables(summary)
    )
    if missing:
        note = f"{len(missing):,} of {len(outcomes):,} ids are missing, and count as wrong: {listed(missing, 3)}"
        print(f"\n{note}", file=sys.stderr if arguments.json else sys.stdout)


def _check_replaceable(folder: Path, predictions: Path) -> None:
    """Only the results of an earlier `score` are overwritten."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out must be a folder, and {folder} is a file")
    if (folder / RESULTS).exists() or (folder / SUMMARY).exists():
        try:
            ours = (
                "missing" in Results.open(folder).summary
                and predictions.resolve() != (folder / RESULTS).resolve()
            )
        except InputError:
            ours = False
        if not ours:
            raise InputError(
                f"{folder} holds a {RESULTS} or {SUMMARY} that must not be overwritten; choose another --out"
            )
