"""The rules of a fair question, checked from a row's public statements.

The finders are built to keep them.
"""

from logicbench.worlds.history import History, Value, events_in
from logicbench.worlds.proofs import prove
from logicbench.worlds.queries import QUERIES, UNKNOWN, Query, claimed_value, owners
from logicbench.worlds.reading import Record
from logicbench.worlds.slices import lowest_counts, origin, tree_slice
from logicbench.worlds.vocabulary import RESETS


def fairness_checks(record: Record, label: str, length: int) -> dict[str, bool]:
    """Each rule, and whether this question keeps it. A rule that does not apply is kept."""
    history, query = record.history, record.query
    proof = record.gold
    shortcut = prove(history, query, history.ever)  # as if nothing had been withdrawn
    if label == UNKNOWN:
        length_is_met = len(shortcut.steps) >= length
    else:
        length_is_met = length <= events_in(proof.steps) <= length + 1

    cell = QUERIES[query.op].cell
    values = [history.cells[cell][owner] for owner in owners(query)] if cell else []
    contents = [content for content, _, _ in values]
    stated_last = read_twice = turns_negative = False
    if cell and len(values) == 1:
        stated_last = _stated_last(history, query, cell)
        read_twice = tree_slice(values[0], len(history.statements)) is None
        turns_negative = cell == "count" and _turns_negative(history, query, values[0])

    return {
        "label_is_proved": proof.label == label,
        "length_is_met": length_is_met,
        "not_stated_directly": len(shortcut.steps) > 1 and not stated_last,
        "no_shortcut_through_withdrawn_facts": len(shortcut.steps) >= len(proof.steps),
        "not_at_the_same_place": len(set(contents)) == len(contents),
        "no_value_read_twice": not read_twice,
        "not_refuted_by_a_negative_count": not turns_negative,
    }


def _stated_last(history: History, query: Query, cell: str) -> bool:
    """Whether the query repeats the last statement that gave its owner a value outright.

    A query about a light names no value, so it never does.
    """
    asked = query.args[0]
    for owner, (_, (_, op, arguments), _) in reversed(history.logs[cell]):
        if owner == asked and op in RESETS:
            return arguments == query.args
    return False


def _turns_negative(history: History, query: Query, value: Value) -> bool:
    """Whether some count would have been negative, had the claimed one been right."""
    count, _, _ = value
    error: int = claimed_value(query) - count
    return lowest_counts(history)[origin(value)] + error < 0
