"""Try to guess the labels without reasoning, and print each guesser's accuracy. Exits 1 if one succeeds."""

import argparse
import json
from dataclasses import asdict

from logicbench.assurance.audit import BAND, audit, sampling
from logicbench.cli import options
from logicbench.cli.rows import add_config_or_file, config_or_file
from logicbench.cli.tables import printable, table
from logicbench.core.errors import InputError, require
from logicbench.core.records import read_records


def configure(parser: argparse.ArgumentParser) -> None:
    add_config_or_file(parser)
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    parser.add_argument(
        "--workers", type=int, metavar="N", help="processes that generate rows (default: 1)"
    )
    count = f"rows for each family or domain (default: {sampling.DEFAULT_COUNT}); as many of the next seed are fitted on"
    options.add_generation_flags(parser, count=count)


def run(arguments: argparse.Namespace) -> int:
    require("sklearn", extra="audit")
    if isinstance(origin := config_or_file(arguments), str):
        samples = sampling.generated(
            origin, options.generation_parameters(arguments), arguments.workers
        )
    else:
        samples = sampling.halved(read_records(origin))
    findings = [finding for sample in samples for finding in audit(*sample)]
    if not findings:
        raise InputError(
            "too few rows to audit: a family or domain needs about 30 with each of two labels"
        )
    leaks = sum(finding.leaks for finding in findings)
    if arguments.json:
        print(json.dumps([asdict(finding) for finding in findings]))
        return 1 if leaks else 0

    rows = [["group", "task", "guesser", "n", "accuracy", "95% interval", ""]]
    for f in findings:
        figures = [f"{f.n:,}", f"{f.accuracy:.1%}", f"{f.low:.1%} to {f.high:.1%}"]
        rows.append([printable(f.group), f.task, f.guesser, *figures, "LEAK" if f.leaks else ""])
    print(table(rows, left=3))
    print(
        f"\n{leaks} of {len(findings)} guessers are outside {BAND[0]:.0%} to {BAND[1]:.0%}, beyond chance."
    )
    if any(finding.task != "true or false" for finding in findings):
        print('Accuracy is balanced over the two labels, except for "true or false".')
    return 1 if leaks else 0
