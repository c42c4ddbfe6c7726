"""What an audit keeps of a `world-ladder` row."""

from collections.abc import Mapping

from logicbench.audit.chain_hunches import chain_hunches
from logicbench.audit.evidence import Evidence
from logicbench.audit.findings import Group
from logicbench.audit.hunches import Hunches
from logicbench.audit.lazy_provers import LazyProvers
from logicbench.audit.value_hunches import count_hunches, place_hunches
from logicbench.configs.world_ladder import VERSION
from logicbench.core.checks import integer, shown
from logicbench.core.columns import Row, describe, json_column, need_columns, optional
from logicbench.core.errors import InputError
from logicbench.worlds.queries import QUERIES
from logicbench.worlds.reading import Record, read_record

PROMISED_FROM_DEPTH = 8
"""Below this a proof is a large part of its history, so laziness is bound to pay at times."""

PROOF_LIMIT = 0.05


def examine_ladder_world(row: Row) -> Evidence:
    need_columns(row, ("answer", "family", "depth", "statements", "query", "names"))
    record, names = read_record(row, VERSION), json_column(row, "names")
    if not isinstance(names, Mapping):
        raise InputError(f"{describe(row)}: names must be a JSON object; got {shown(names)}")
    answer = record.gold.label
    if str(row["answer"]) != names.get(answer, answer):
        raise InputError(
            f"{describe(row)}: its statements do not give its answer, {shown(row['answer'])}; "
            "run logicbench certify"
        )
    depth = _whole_number(row, "depth")
    context = None if optional(row, "context") is None else _whole_number(row, "context")
    promised = depth >= PROMISED_FROM_DEPTH
    return Evidence(
        Group(str(row["family"]), depth, context),
        hunches=_hunches(record, answer, names, conditional=row["family"] == "conditional"),
        attempts=LazyProvers(record).attempts(PROOF_LIMIT if promised else None),
        resists_hunches=promised,
    )


def _whole_number(row: Row, column: str) -> int:
    value = row[column]
    if isinstance(value, float) and value.is_integer():  # pandas, in a column that has nulls
        value = int(value)
    return integer(f"{describe(row)}: {column}", value, 1)


def _hunches(
    record: Record, answer: str, names: Mapping[str, str], *, conditional: bool
) -> Hunches:
    form = QUERIES[record.query.op]
    if form.walk:
        return chain_hunches(record, answer, names)
    if form.cell == "place":
        return place_hunches(record, answer, names)
    return count_hunches(record, int(answer), conditional=conditional)
