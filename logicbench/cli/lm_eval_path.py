"""Print the folder of our lm-evaluation-harness tasks, for its --include_path."""

import argparse
from pathlib import Path

from logicbench.cli.options import Parser
from logicbench.integrations import lm_eval_tasks


def configure(parser: Parser) -> None:
    """It takes no arguments."""


def run(arguments: argparse.Namespace) -> None:
    print(Path(lm_eval_tasks.__file__).parent)
