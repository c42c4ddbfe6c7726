"""Make a run's rows again, grade its saved responses again, and check its stored results.

It exits 1 if they do not agree, and changes nothing. It shows that a score follows from its
replies, and not who wrote them.
"""

import argparse
from pathlib import Path

from logicbench.cli.options import Parser
from logicbench.runs.rescoring import rescore


def configure(parser: Parser) -> None:
    parser.add_argument("folder", type=Path, help="with at least run.json and solver-outputs.jsonl")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write a whole folder here")


def run(arguments: argparse.Namespace) -> int:
    agrees, report = rescore(arguments.folder, arguments.out)
    print(report)
    return 0 if agrees else 1
