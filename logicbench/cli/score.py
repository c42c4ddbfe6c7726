"""Score replies: JSON Lines, JSON, CSV, TSV, Parquet, a batch's output, or a harness's log."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from logicbench.cli.options import Parser, add_row_flags
from logicbench.cli.rows import rows_for
from logicbench.core.errors import InputError, printable
from logicbench.core.files import write_whole
from logicbench.results.folder import RESULTS, SUMMARY, read_summary, write_samples, write_summary
from logicbench.results.grading import explained
from logicbench.results.predictions import graded, read_predictions
from logicbench.results.result import Result
from logicbench.results.tables import describe_results, describe_usage


def configure(parser: Parser) -> None:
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
    if arguments.out:
        _check_replaceable(arguments.out, arguments.predictions)
    result = score_files(arguments.predictions, arguments, arguments.out)
    summary = result.summary
    if arguments.json:
        print(json.dumps(summary))
        for warning in summary["warnings"]:
            print(printable(f"warning: {warning}"), file=sys.stderr)
        return
    notes = [describe_usage("The model", used) for used in summary.get("tokens", {}).values()]
    print(describe_results([result], [*notes, f"Signature: {summary['signature']}"]))


def score_files(
    files: list[Path], arguments: argparse.Namespace, out: Path | None = None
) -> Result:
    predictions = read_predictions(*files)
    rows, source = rows_for(predictions, arguments, files[0].parent)
    pairs = graded(rows, predictions)
    if out:
        keeps_prompts = bool(arguments.rows) or not (source is None or source.kind.rung)
        whole = (explained(row, sample, with_prompt=keeps_prompts) for row, sample in pairs)
        samples = write_samples(out, whole)
    else:
        samples = [sample.abridged() for _, sample in pairs]

    result = Result(out or files[0], samples, {"config": source and source.name}, out)
    if responses := sum(sample.reply.usage.input > 0 for sample in samples):
        usage = replace(result.usage, responses=responses)
        spent = {"tokens": {"solver": usage.as_summary()}, "cost_usd": usage.cost}
        result = replace(result, recorded={**result.recorded, **spent})
    if out:
        write_summary(out, result.summary)
        for name, content in source.files().items() if source else ():
            write_whole(out / name, [content])
    return result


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
        return "solver" not in read_summary(folder)  # a run's summary names its solver
    except (InputError, OSError):
        return False
