"""A world's proof as people are shown it: in `show`, and beside a failure in the report."""

from collections.abc import Sequence

from logicbench.core.errors import InputError
from logicbench.core.rows import Row
from logicbench.scoring.explanations import MOST_LINES, sentences
from logicbench.scoring.kinds.base import Explanation
from logicbench.worlds.grading import overwritten
from logicbench.worlds.history import withdrawals
from logicbench.worlds.proofs import prove
from logicbench.worlds.queries import UNKNOWN
from logicbench.worlds.reading import Record, read_names
from logicbench.worlds.solutions import findings


def proof_paragraph(row: Row, ids: Sequence[str]) -> str:
    if not ids:
        return "The statements in force prove neither yes nor no."
    lines = [f"  [{id_}] {text}" for id_, text in sentences(row, ids[:MOST_LINES])]
    if len(ids) > MOST_LINES:
        lines.append(f"  and {len(ids) - MOST_LINES:,} more")
    return "\n".join(["Proof:", *lines])


def explain_proof(row: Row, record: Record, cited: Sequence[str]) -> Explanation:
    gold = record.gold
    gold_ids, cited = record.ids_in_order(gold.steps), list(dict.fromkeys(cited))
    withdrawn_by = {
        record.id_of(fact): record.id_of(withdrawal)
        for fact, withdrawal in withdrawals(record.history).items()
    }
    kept = _most_telling(cited, set(gold_ids), set(withdrawn_by))

    notes = _findings(row, record)
    for id_ in overwritten(record, record.statements(kept) - gold.statements):
        notes[id_] = "Overwritten: the value at the end does not depend on it."
    withdrawn = [id_ for id_ in kept if id_ in withdrawn_by]
    for id_ in withdrawn:
        notes[id_] = f"Withdrawn by {withdrawn_by[id_]}."
        notes[withdrawn_by[id_]] = f"It withdraws {id_}."

    explanation: Explanation = {
        "gold": sentences(row, gold_ids),
        "cited": sentences(row, kept),
        "more": len(cited) - len(kept),
        "notes": notes,
        "withdrawals": sentences(row, list(dict.fromkeys(withdrawn_by[id_] for id_ in withdrawn))),
    }
    if gold.label == UNKNOWN and (near_miss := _near_miss(row, record, withdrawn_by)):
        explanation["sections"] = [("The chain that a withdrawal breaks", near_miss)]
    return explanation


def _most_telling(cited: list[str], gold: set[str], withdrawn: set[str]) -> list[str]:
    """All of them, in their order. Very many are cut, sparing the gold and then the withdrawn."""
    ranked = sorted(cited, key=lambda id_: (id_ not in gold, id_ not in withdrawn))
    kept = set(ranked[: 2 * len(gold) + MOST_LINES])
    return [id_ for id_ in cited if id_ in kept]


def _findings(row: Row, record: Record) -> dict[str, str]:
    try:
        return findings(record, read_names(row))
    except (InputError, KeyError):
        # A `logic-skeleton` row can be scored without its names, or with only some of them.
        return {}


def _near_miss(row: Row, record: Record, withdrawn_by: dict[str, str]) -> str:
    """The proof that there would be with no withdrawals, and under each withdrawn fact, its own."""
    history = record.history
    steps = record.ids_in_order(prove(history, record.query, history.ever).steps)
    undoing = [withdrawn_by[id_] for id_ in steps if id_ in withdrawn_by]
    said = {id_: f"[{id_}] {text or ''}".strip() for id_, text in sentences(row, steps + undoing)}
    lines = []
    for id_ in steps:
        lines.append(said[id_])
        if id_ in withdrawn_by:
            lines.append(f"    but then {said[withdrawn_by[id_]]}")
    return "\n".join(lines)
