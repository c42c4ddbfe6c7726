"""Print one row with its answer, the proof or reason for it, and a worked reply."""

import argparse
from pathlib import Path

from logicbench.cli.options import (
    Parser,
    add_row_flags,
    asks_for_generation,
    open_source,
    refuse_generation_flags,
)
from logicbench.configs import kind_of
from logicbench.configs.ladder import row_with_id
from logicbench.core.checks import integer, suggestion
from logicbench.core.columns import Row
from logicbench.core.errors import InputError, printable
from logicbench.core.records import read_records


def configure(parser: Parser) -> None:
    parser.add_argument(
        "row", nargs="?", default="0", help="the row's id, or its position (default: 0)"
    )
    parser.add_argument("--prompt", action="store_true", help="print the whole model input first")
    add_row_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    row = _find(arguments.row, arguments)
    kind = kind_of(row)
    paragraphs = [kind.prompt(row)] if arguments.prompt else []
    paragraphs += kind.describe(row)
    paragraphs.append(f"A reply that scores full marks:\n{kind.solution(row)}")
    print(printable("\n\n".join(paragraphs)))


def _find(wanted: str, arguments: argparse.Namespace) -> Row:
    if arguments.rows:
        refuse_generation_flags(arguments, "the rows come from --rows")
        ids = []
        for position, (_, row) in enumerate(read_records(arguments.rows)):
            ids.append(str(row.get("id")))
            if wanted in (ids[-1], str(position)):
                return row
        raise InputError(
            f"none of the {len(ids)} rows in {arguments.rows} is {wanted!r}{suggestion(wanted, ids)}"
        )
    if not asks_for_generation(arguments) and (rebuilt := row_with_id(wanted, Path())):
        return rebuilt
    source = open_source(arguments, [] if wanted.isdecimal() else [wanted])
    if wanted.isdecimal():
        return source.row(
            integer("the position (see --count)", int(wanted), 0, (source.count or 1) - 1)
        )
    if (index := source.index_of(wanted)) is None or (found := source.row(index))["id"] != wanted:
        raise InputError(
            f"no {source.name} row has the id {wanted!r}; give the --name and the flags that made it"
        )
    return found
