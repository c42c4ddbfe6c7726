"""Print one row with its proof, its best solution, or the reason why it has none."""

import argparse

from logicbench.cli.rows import add_row_flags, open_rows, open_source
from logicbench.cli.tables import printable
from logicbench.core.checks import integer, suggestion
from logicbench.core.errors import InputError
from logicbench.core.rows import Row, json_column, need_columns, optional
from logicbench.scoring.benchmarks import WORLDS, benchmark_of, prompt
from logicbench.scoring.explanations import sentences, why_infeasible
from logicbench.scoring.scores import gold_feasible


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "row", nargs="?", default="0", help="the row's id, or its position (default: 0)"
    )
    parser.add_argument("--prompt", action="store_true", help="print the whole model input first")
    add_row_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    row = _find(arguments.row, arguments)
    describe = _world if benchmark_of(row) == WORLDS else _problem
    print(printable("\n\n".join([prompt(row)] * arguments.prompt + describe(row))))


def _find(wanted: str, arguments: argparse.Namespace) -> Row:
    if arguments.rows:
        ids = []
        for position, (_, row) in enumerate(open_rows(arguments)):
            ids.append(str(row.get("id")))
            if wanted in (ids[-1], str(position)):
                return row
        raise InputError(
            f"none of the {len(ids)} rows in {arguments.rows} is {wanted!r}{suggestion(wanted, ids)}"
        )
    source = open_source(arguments)
    if wanted.isdecimal():
        return source.row(
            integer("the position (see --count)", int(wanted), 0, (source.count or 1) - 1)
        )
    if (index := source.index_of(wanted)) is None or (found := source.row(index))["id"] != wanted:
        raise InputError(
            f"no {source.name} row has the id {wanted!r}; give the --name and the flags that made it"
        )
    return found


def _world(row: Row) -> list[str]:
    need_columns(
        row,
        (
            "id",
            "family",
            "length",
            "n_observations",
            "n_events",
            "question",
            "answer",
            "proof",
            "prompt",
        ),
    )
    size = f"{row['n_observations']} observations and {row['n_events']} events"
    proof = [f"  [{id_}] {text}" for id_, text in sentences(row, row["proof"])]
    return [
        f"{row['id']}: {row['family']}, length {row['length']}, {size}",
        f"Question: {row['question']}\nAnswer: {row['answer']}",
        "\n".join(["Proof:", *proof])
        if proof
        else "The statements in force prove neither yes nor no.",
    ]


def _problem(row: Row) -> list[str]:
    need_columns(
        row, ("id", "domain", "variant", "feasible", "nl_description", "reference_witness")
    )
    if gold_feasible(row):
        optimum = optional(row, "optimal_value")
        values = ", ".join(
            f"{name} = {value}"
            for name, value in (json_column(row, "reference_witness") or {}).items()
        )
        answer = (
            f"A solution: {values}"
            if optimum is None
            else f"A best solution, worth {optimum:.15g}: {values}"
        )
    else:
        answer = f"There is no solution.\n{why_infeasible(row)}"
    return [f"{row['id']}: {row['domain']}, {row['variant']}", row["nl_description"], answer]
