"""Test whether two models differ by more than chance, or rank more of them in a leaderboard."""

import argparse
import json
from pathlib import Path

from logicbench.cli import options
from logicbench.cli.options import Parser
from logicbench.cli.score import score_files
from logicbench.core.errors import InputError
from logicbench.results import tables
from logicbench.results.leaderboard import Leaderboard
from logicbench.results.result import Result
from logicbench.runs.comparing import compare_two, describe_two
from logicbench.runs.stored import open_results

_FORMATS = {
    "json": "print the figures as JSON",
    "markdown": "print a leaderboard as Markdown",
    "csv": "print a line of numbers for each model and benchmark",
    "latex": "print a leaderboard as a LaTeX table, for booktabs",
}


def configure(parser: Parser) -> None:
    parser.add_argument(
        "paths",
        type=Path,
        nargs="+",
        metavar="RUN",
        help="a folder from `run` or `score --out`, or a file of replies",
    )
    formats = parser.add_mutually_exclusive_group()
    for name, meaning in _FORMATS.items():
        formats.add_argument(
            f"--{name}", dest="format", action="store_const", const=name, help=meaning
        )
    options.add_row_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    paths, form = arguments.paths, arguments.format
    if len(paths) < 2 and form in (None, "json"):
        raise InputError("give two or more runs to compare")
    are_scored = all(path.is_dir() for path in paths)
    if are_scored and (arguments.rows or options.asks_for_generation(arguments)):
        raise InputError(
            "the folders are already scored, so --rows and the generation flags do not apply"
        )

    def results_in(path: Path) -> list[Result]:
        return open_results(path) if path.is_dir() else [score_files([path], arguments)]

    if len(paths) == 2 and form in (None, "json"):
        a, b = map(results_in, paths)
        print(json.dumps(compare_two(a, b)) if form else describe_two(a, b))
    else:
        distinct = {path.resolve(): path for path in paths}.values()
        print(
            _leaderboard(
                Leaderboard([each for path in distinct for each in results_in(path)]), form
            )
        )


def _leaderboard(board: Leaderboard, form: str | None) -> str:
    if form == "json":
        return json.dumps(board.as_dict())
    if form == "csv":
        return tables.as_csv(board)
    lines, notes = tables.leaderboard_table(board), list(tables.leaderboard_notes(board))
    if form == "markdown":
        return "\n\n".join([tables.as_markdown(lines), *map(tables.markdown_text, notes)])
    if form == "latex":
        return "\n".join(
            [tables.as_latex(lines), *(f"% {tables.one_line(note)}" for note in notes)]
        )
    return "\n".join([tables.as_text(lines), "", *map(tables.one_line, notes)])
