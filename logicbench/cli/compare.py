"""Compare two models on the same rows, with an exact paired test (McNemar's)."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from logicbench.cli import options
from logicbench.cli.options import add_row_flags, open_rows
from logicbench.core.errors import InputError, printable
from logicbench.results.comparing import Scored, compare_pair
from logicbench.results.predictions import graded, read_predictions
from logicbench.scoring.comparison import Comparison
from logicbench.scoring.outcomes import puzzle_of
from logicbench.scoring.tables import comparison_tables


def configure(parser: argparse.ArgumentParser) -> None:
    for name in "AB":
        parser.add_argument(
            name, type=Path, help="a folder from `score --out` or `run`, or a file of predictions"
        )
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    add_row_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    are_scored = arguments.A.is_dir() and arguments.B.is_dir()
    if are_scored and (arguments.rows or options.asks_for_generation(arguments)):
        raise InputError(
            "both folders are already scored, so --rows and the generation flags do not apply"
        )
    a, b = _scored(arguments.A, arguments), _scored(arguments.B, arguments)
    result = compare_pair(a, b)
    if arguments.json:
        print(json.dumps(result))
        return
    print(comparison_tables(a.kind, result, a.summary, b.summary), end="\n\n")
    print("\n".join(_legend(result, a, b)))
    print(printable(f"A: {arguments.A}  {a.signature}"))
    print(printable(f"B: {arguments.B}  {b.signature}"))


def _legend(result: Comparison, a: Scored, b: Scored) -> Iterator[str]:
    if a.kind.compared[0].key not in result:
        yield "Brackets hold 95% intervals. A run chose its own rungs, so only horizons are compared."
        return
    yield "Brackets hold 95% intervals. p is from McNemar's exact two-sided test, on n rows."
    if a.summary["n_skipped"] or b.summary["n_skipped"]:
        yield "A skipped row counts as not solved. Other rates are tested on the rows that both asked."
    if any(
        len({puzzle_of([each]) for each in side.outcomes}) < len(side.outcomes) for side in (a, b)
    ):
        yield 'A question with several samples or contexts counts once: "only A" if A has the larger share right.'


def _scored(path: Path, arguments: argparse.Namespace) -> Scored:
    if path.is_dir():
        return Scored.open(path)
    predictions = read_predictions(path)
    outcomes = [sample.outcome for sample in graded(open_rows(arguments, predictions), predictions)]
    rows = len({outcome.id for outcome in outcomes})
    if missing := rows - len(predictions):
        print(
            f"{path}: {missing:,} of {rows:,} ids are missing, and count as wrong", file=sys.stderr
        )
    return Scored(path.stem, outcomes, {})
