"""Write one self-contained HTML page with the rates and every failure of some scored folders."""

import argparse
from pathlib import Path

from logicbench.cli.options import Parser
from logicbench.runs.comparing import write_report


def configure(parser: Parser) -> None:
    parser.add_argument(
        "folders", nargs="+", type=Path, metavar="DIR", help="a folder from `score --out` or `run`"
    )
    parser.add_argument(
        "--out", type=Path, default=Path("report.html"), metavar="FILE", help="default: report.html"
    )


def run(arguments: argparse.Namespace) -> None:
    write_report(arguments.folders, arguments.out)
    print(f"wrote {arguments.out}")
