"""The anti-leakage checks, recomputed from a row's public statements. The finders are built to pass them."""

from logicbench.worlds.history import events_in
from logicbench.worlds.proofs import prove
from logicbench.worlds.queries import QUERIES, UNKNOWN, owners
from logicbench.worlds.reading import Record
from logicbench.worlds.slices import lineage, lowest_counts, tree_slice


def fairness_checks(record: Record, label: str, length: int) -> dict[str, bool]:
    """Each rule of a fair question, and whether this one keeps it. A rule that does not apply is kept."""
    history, query = record.history, record.query
    proof, ignoring = prove(history, query), prove(history, query, history.ever)
    cell = QUERIES[query.op].cell
    values = [history.cells[cell][owner] for owner in owners(query)] if cell else []
    value = values[0] if len(values) == 1 else None
    places = {place for place, _, _ in values} if len(values) == 2 else None
    lowest = 0
    if value and query.op == "holds":
        lowest = lowest_counts(history)[lineage(value)[-1][1]] + query.args[1] - value[0]
    return {
        "label_is_proved": proof.label == label,
        "length_is_met": (
            len(ignoring.statements) >= length
            if label == UNKNOWN
            else length <= events_in(proof.statements) <= length + 1
        ),
        "not_stated_directly": len(ignoring.statements) > 1 and not _stated_last(record),
        "no_shortcut_through_withdrawn_facts": len(ignoring.statements) >= len(proof.statements),
        "not_at_the_same_place": places is None or len(places) == 2,
        "no_value_read_twice": value is None
        or tree_slice(value, len(history.statements)) is not None,
        "not_refuted_by_a_negative_count": lowest >= 0,
    }


def _stated_last(record: Record) -> bool:
    """Whether the claimed place or count is the last one that was stated outright for its owner."""
    op = {"at": "move", "holds": "set"}.get(record.query.op)
    stated = [
        args
        for _, name, args in record.history.statements
        if name == op and args[0] == record.query.args[0]
    ]
    return stated[-1:] == [record.query.args]
