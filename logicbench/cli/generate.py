"""Print one JSON line for each world: its row, hidden program, entities, hidden states and fairness checks."""

import argparse
import sys
from pathlib import Path

from logicbench.cli.options import add_generation_flags, generation_parameters
from logicbench.core.files import json_line, write_whole
from logicbench.worlds.generator import worlds
from logicbench.worlds.parameters import Parameters
from logicbench.worlds.skeleton import to_skeleton


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE", help="write this file instead of printing")
    add_generation_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    parameters = Parameters.read(generation_parameters(arguments))
    lines = (json_line(to_skeleton(world)) for world in worlds(parameters))
    if arguments.out:
        write_whole(arguments.out, lines)
    else:
        sys.stdout.writelines(lines)
