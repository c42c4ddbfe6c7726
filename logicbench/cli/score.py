"""Score replies: JSON Lines, JSON, CSV, TSV, Parquet, a batch's output, or a harness's log."""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from logicbench.cli.options import add_row_flags, open_rows
from logicbench.configs import kind_named
from logicbench.core.checks import listed
from logicbench.core.errors import InputError
from logicbench.core.files import json_line, write_whole
from logicbench.models.endpoint import SOLVER
from logicbench.results.folder import RESULTS, SUMMARY, Results, result_line, write_summary
from logicbench.results.predictions import (
    Graded,
    Prediction,
    graded,
    read_predictions,
)
from logicbench.runs.spending import Usage, describe_usage
from logicbench.scoring.outcomes import Outcome
from logicbench.scoring.scores import MISSING
from logicbench.scoring.summary import summarize
from logicbench.scoring.tables import summary_tables


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "predictions",
        type=Path,
        nargs="+",
        help="files with an id and a reply for each row",
    )
    parser.add_argument("--json", action="store_true", help="print the metric's dict")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="write each row's result here, for report and compare",
    )
    add_row_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    files = arguments.predictions
    if arguments.out:
        _check_replaceable(arguments.out, files)
    predictions = read_predictions(*files)
    samples = graded(open_rows(arguments, predictions), predictions)
    if arguments.out:
        outcomes = _write_results(arguments.out, samples)
    else:
        outcomes = [sample.outcome for sample in samples]

    kind = kind_named(outcomes[0].kind)
    summary = summarize(kind, outcomes)
    usage = _usage(predictions.values())
    if usage.responses:
        summary["tokens"] = {SOLVER: usage.as_stored()}
    missing = [ascii(outcome.id) for outcome in outcomes if outcome.status == MISSING]
    with_missing = summary | {"missing": len(missing)}
    if arguments.out:
        write_summary(arguments.out, files[0].stem, with_missing)
    if arguments.json:
        print(json.dumps(with_missing if missing else summary))
    else:
        print(summary_tables(kind, summary))
    if usage.responses and not arguments.json:
        print(f"\n{describe_usage(SOLVER, usage.as_stored())}")
    if missing:
        note = f"{len(missing):,} of {summary['n']:,} ids are missing, and count as wrong"
        print(f"\n{note}: {listed(missing, 3)}", file=sys.stderr if arguments.json else sys.stdout)


def _usage(predictions: Iterable[Prediction]) -> Usage:
    """Of the responses that report theirs."""
    outputs = [output for prediction in predictions for output in prediction.outputs]
    return Usage(
        responses=sum(output.input_tokens > 0 for output in outputs),
        input=sum(output.input_tokens for output in outputs),
        output=sum(output.output_tokens for output in outputs),
        reasoning=sum(output.reasoning_tokens for output in outputs),
    )


def _write_results(folder: Path, samples: Iterable[Graded]) -> list[Outcome]:
    """Each line is written as it is scored, so only the small outcomes stay in memory."""
    outcomes = []

    def lines() -> Iterator[str]:
        for sample in samples:
            outcomes.append(sample.outcome)
            yield json_line(result_line(*sample))

    write_whole(folder / RESULTS, lines())
    return outcomes


def _check_replaceable(folder: Path, files: list[Path]) -> None:
    """Only the results of an earlier `score` are overwritten."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out must be a folder, and {folder} is a file")
    if not (folder / RESULTS).exists() and not (folder / SUMMARY).exists():
        return
    is_read = (folder / RESULTS).resolve() in map(Path.resolve, files)
    if is_read or not _was_written_by_score(folder):
        raise InputError(
            f"{folder} holds a {RESULTS} or {SUMMARY} that must not be overwritten; choose another --out"
        )


def _was_written_by_score(folder: Path) -> bool:
    try:
        return "missing" in Results.open(folder).summary  # a run's summary has no such key
    except InputError:
        return False
