"""Whether the statements that a reply cites prove its label."""

from collections.abc import Sequence

from logicbench.core.checks import listed
from logicbench.worlds.proofs import only, prove
from logicbench.worlds.queries import QUERIES, owners
from logicbench.worlds.reading import Record
from logicbench.worlds.slices import slice_of


def proof_fault(record: Record, label: str, cited: Sequence[str]) -> str | None:
    """Why `cited` does not prove `label`, in words, or None if it does."""
    ids = dict.fromkeys(cited)
    if not ids:
        return "no proof is cited"
    if invented := [id_ for id_ in ids if id_ not in record.by_id]:
        return f"the proof cites ids that do not exist: {listed([ascii(id_[:20]) for id_ in invented])}"

    history, statements = record.history, {record.by_id[id_] for id_ in ids}
    # Slices come from the whole history, so an overwritten value is never accepted in place of the current one.
    found = prove(history, record.query, only(history.in_force, statements))
    if found.label == label and found.statements <= statements:
        if 2 * len(found.statements) >= len(ids):
            return None
        return f"the proof is padded: it cites {len(ids)} ids, and needs only {len(found.statements)} of them"

    gold = prove(history, record.query)
    if gold.label != label:
        return f"the row is damaged: its answer is {label}, but its statements give {gold.label}"
    missing = record.ids(gold.statements - statements)
    faults = [f"the proof is incomplete: adding {listed(missing)} would complete it"]
    in_force = {
        source
        for pairs in history.in_force.values()
        for sources in pairs.values()
        for source in sources
    }
    stated = {
        source
        for pairs in history.ever.values()
        for sources in pairs.values()
        for source in sources
    }
    if withdrawn := record.ids((statements & stated) - in_force):
        faults.append(f"it cites facts that were withdrawn: {listed(withdrawn)}")
    if cell := QUERIES[record.query.op].cell:
        asked = owners(record.query)
        current = {
            statement for owner in asked for statement in slice_of(history.cells[cell][owner])
        }
        written = {value[1] for owner, value in history.logs[cell] if owner in asked}
        if stale := record.ids((statements & written) - current):
            faults.append(f"it cites values that were overwritten: {listed(stale)}")
    return "; ".join(faults)
