"""Compare two models with an exact paired test (McNemar's), or rank more of them in a leaderboard."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from logicbench.cli import options
from logicbench.cli.options import add_row_flags, open_rows
from logicbench.core.errors import InputError, printable
from logicbench.results.comparing import compare_runs
from logicbench.results.leaderboard import Leaderboard
from logicbench.results.predictions import graded, read_predictions
from logicbench.results.scored import Scored
from logicbench.scoring.comparison import Comparison
from logicbench.scoring.outcomes import puzzle_of
from logicbench.scoring.tables import comparison_tables


def configure(parser: argparse.ArgumentParser) -> None:
    for name in "AB":
        parser.add_argument(
            name, type=Path, help="a folder from `score --out` or `run`, or a file of predictions"
        )
    parser.add_argument("more", nargs="*", type=Path, default=[], metavar="C", help="further ones")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print the figures as JSON")
    formats.add_argument(
        "--markdown", action="store_true", help="print the leaderboard as Markdown, even for two"
    )
    add_row_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    paths = [arguments.A, arguments.B, *arguments.more]
    are_scored = all(path.is_dir() for path in paths)
    if are_scored and (arguments.rows or options.asks_for_generation(arguments)):
        raise InputError(
            "the folders are already scored, so --rows and the generation flags do not apply"
        )
    runs = [_scored(path, arguments) for path in paths]
    if arguments.json:
        print(json.dumps(compare_runs(runs)))
    elif arguments.markdown:
        print(Leaderboard(runs).as_markdown())
    elif arguments.more:
        print(Leaderboard(runs).as_text())
    else:
        _print_pair(*runs)


def _print_pair(a: Scored, b: Scored) -> None:
    result = compare_runs([a, b])
    print(comparison_tables(a.kind, result, a.summary, b.summary), end="\n\n")
    print("\n".join(_legend(result, a, b)))
    print(printable(f"A: {a.path}  {a.signature}"))
    print(printable(f"B: {b.path}  {b.signature}"))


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
    return Scored(path, outcomes, {}, model=path.stem)
