"""Compare two models on the same rows, with an exact paired test (McNemar's)."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from logicbench.cli import options
from logicbench.cli.options import add_row_flags, open_rows
from logicbench.configs import kind_named
from logicbench.core.errors import InputError, printable
from logicbench.core.terminal import table
from logicbench.results.folder import Results
from logicbench.results.predictions import graded, read_predictions
from logicbench.scoring.comparison import compare_outcomes
from logicbench.scoring.horizon import describe_horizon, describe_ratio
from logicbench.scoring.outcomes import Outcome, puzzle_of
from logicbench.scoring.tables import rate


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
    a, b = _outcomes(arguments.A, arguments), _outcomes(arguments.B, arguments)
    kind = kind_named(a[0].kind)
    result = compare_outcomes(kind, a, b)
    if arguments.json:
        print(json.dumps(result))
        return

    lines = [["", "n", "A", "B", "only A", "only B", "B - A, in points", "p"]]
    lines += [_line(each.label, result[each.key]) for each in kind.compared if each.key in result]
    print(f"{table(lines)}\n")
    if horizons := result.get("horizon"):
        print(f"Horizon of A: {describe_horizon(horizons['a'])}")
        print(f"Horizon of B: {describe_horizon(horizons['b'])}")
        print(f"B's horizon over A's: {describe_ratio(horizons)}\n")
    print("Brackets hold 95% intervals. p is from McNemar's exact two-sided test.")
    if any(len({puzzle_of([each]) for each in side}) < len(side) for side in (a, b)):
        print(
            'A question with several samples or contexts counts once: "only A" if A has the larger share right.'
        )
    print(printable(f"A: {arguments.A}  {result['signature_a']}"))
    print(printable(f"B: {arguments.B}  {result['signature_b']}"))


def _line(label: str, paired: dict[str, Any]) -> list[str]:
    lead, low, high = (100 * paired[f"difference{end}"] for end in ("", "_low", "_high"))
    return [
        label,
        f"{paired['n']:,}",
        rate(paired, "a"),
        rate(paired, "b"),
        f"{paired['only_a']:,}",
        f"{paired['only_b']:,}",
        f"{lead:+.1f} ({low:+.1f} to {high:+.1f})",
        f"{paired['p_value']:.3g}",
    ]


def _outcomes(path: Path, arguments: argparse.Namespace) -> list[Outcome]:
    if path.is_dir():
        return Results.open(path).outcomes()
    predictions = read_predictions(path)
    outcomes = [sample.outcome for sample in graded(open_rows(arguments, predictions), predictions)]
    rows = len({outcome.id for outcome in outcomes})
    if missing := rows - len(predictions):
        print(
            f"{path}: {missing:,} of {rows:,} ids are missing, and count as wrong", file=sys.stderr
        )
    return outcomes
