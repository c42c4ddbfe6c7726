"""Compare two models on the same rows, with an exact paired test (McNemar's)."""

import argparse
import json
import sys
from pathlib import Path

from logicbench.cli import options
from logicbench.cli.rows import add_row_flags, open_rows
from logicbench.cli.summaries import rate
from logicbench.cli.tables import printable, table
from logicbench.core.errors import InputError
from logicbench.scoring.comparison import compare
from logicbench.scoring.outcomes import Outcome, outcome
from logicbench.scoring.predictions import joined, read_predictions
from logicbench.scoring.results import Results
from logicbench.scoring.scores import score
from logicbench.scoring.summary import RATES


def configure(parser: argparse.ArgumentParser) -> None:
    for name in "AB":
        parser.add_argument(
            name, type=Path, help="a folder from `score --out` or `run`, or a file of predictions"
        )
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    add_row_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    if (
        arguments.A.is_dir()
        and arguments.B.is_dir()
        and (arguments.rows or options.asks_for_generation(arguments))
    ):
        raise InputError(
            "both folders are already scored, so --rows and the generation flags do not apply"
        )
    result = compare(_outcomes(arguments.A, arguments), _outcomes(arguments.B, arguments))
    if arguments.json:
        print(json.dumps(result))
        return
    rows = [["", "n", "A", "B", "only A", "only B", "B - A, in points", "p"]]
    for key, paired in ((key, result[key]) for key in RATES if key in result):
        lead = "{:+.1f} ({:+.1f} to {:+.1f})".format(
            *(100 * paired[f"difference{end}"] for end in ("", "_low", "_high"))
        )
        n, only_a, only_b = (f"{paired[name]:,}" for name in ("n", "only_a", "only_b"))
        rows.append(
            [
                RATES[key],
                n,
                rate(paired, "a"),
                rate(paired, "b"),
                only_a,
                only_b,
                lead,
                f"{paired['p_value']:.3g}",
            ]
        )
    print(
        f"{table(rows)}\n\nBrackets hold 95% intervals. p is from McNemar's exact two-sided test."
    )
    print(
        printable(
            f"A: {arguments.A}  {result['signature_a']}\nB: {arguments.B}  {result['signature_b']}"
        )
    )


def _outcomes(path: Path, arguments: argparse.Namespace) -> dict[str, Outcome]:
    if path.is_dir():
        return {line["id"]: scored for line, scored in Results.open(path).lines()}
    predictions = read_predictions(path)
    pairs = joined(open_rows(arguments, predictions), predictions)
    outcomes = {
        str(row["id"]): outcome(row, score(row, given and given.reply)) for row, given in pairs
    }
    if missing := len(outcomes) - len(predictions):
        print(
            f"{path}: {missing:,} of {len(outcomes):,} ids are missing, and count as wrong",
            file=sys.stderr,
        )
    return outcomes
