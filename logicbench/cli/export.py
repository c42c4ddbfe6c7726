"""Write what to publish of a run or a suite.

That is the files that `rescore` needs, the result as a Markdown table for a model card, and the
result in the Every Eval Ever schema.
"""

import argparse
from pathlib import Path

from logicbench.cli.options import Parser
from logicbench.core.errors import printable
from logicbench.runs.exporting import export


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="RUN", help="the folder of a run or a suite")
    add("--out", type=Path, metavar="DIR", required=True, help="a new or empty folder")
    add("--organization", metavar="NAME", default="unknown", help="who ran it, for Every Eval Ever")
    add("--developer", metavar="NAME", help="who made the model, unless its name is like acme/tiny")


def run(arguments: argparse.Namespace) -> None:
    for line in export(
        arguments.folder, arguments.out, arguments.organization, arguments.developer
    ):
        print(printable(line))
