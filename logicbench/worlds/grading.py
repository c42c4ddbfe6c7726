"""Whether some cited statements prove an answer; if not, why, and how close they come."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from logicbench.core.checks import listed
from logicbench.worlds.history import Facts, facts_stated, writes_to
from logicbench.worlds.ir import Statement
from logicbench.worlds.proofs import Proof, only, prove
from logicbench.worlds.queries import QUERIES, UNKNOWN, owners
from logicbench.worlds.reading import Record
from logicbench.worlds.slices import slice_of


class ProofFault(NamedTuple):
    kind: str  # a few fixed words
    reason: str


class Review(NamedTuple):
    """What some cited ids amount to."""

    fault: ProofFault | None  # None if they are a valid proof
    missing: list[str]  # of the gold proof, in its order; none if some whole proof is cited
    withdrawn: list[str]
    first_missed_step: int | None  # from 1


def review(record: Record, label: str, cited: Sequence[str]) -> Review:
    """Judges `cited` as a proof of `label`, which is the right answer as `prove` gives it."""
    ids, gold = dict.fromkeys(cited), record.gold
    gold_ids = record.ids_in_order(gold.steps)
    missing = [id_ for id_ in gold_ids if id_ not in ids]
    # No statement of the gold proof is withdrawn or overwritten.
    others = record.statements(ids.keys() - gold_ids)
    withdrawn = record.ids(_withdrawn(record, others))

    found = gold if gold.label == label and not missing else _another_proof(record, label, ids)
    if found is not None:
        fault = _unusable(record, ids) or _padding(len(found.steps), len(ids))
        return Review(fault, [], withdrawn, None)

    if gold.label != label:
        reason = f"the row is damaged: its answer is {label}, but its statements give {gold.label}"
        return Review(ProofFault("damaged row", reason), [], withdrawn, None)
    fault = _unusable(record, ids) or _gap(missing, withdrawn, overwritten(record, others))
    first_missed_step = gold_ids.index(missing[0]) + 1 if missing else None
    return Review(fault, missing, withdrawn, first_missed_step)


def proof_fault(record: Record, label: str, cited: Sequence[str]) -> str | None:
    """Why `cited` does not prove `label`, in words, or None if it does."""
    fault = review(record, label, cited).fault
    return fault.reason if fault else None


def overwritten(record: Record, others: set[Statement]) -> list[str]:
    """Of statements outside the gold proof, those that wrote an asked value to no lasting effect."""
    cell, asked = QUERIES[record.query.op].cell, owners(record.query)
    if cell is None or not others:
        return []
    history = record.history
    stale = {statement for statement in others if writes_to(statement, cell, asked)}
    if record.gold.label == UNKNOWN:  # for any other label, the gold proof holds these slices
        for owner in history.cells[cell].keys() & asked:
            stale -= slice_of(history.cells[cell][owner])
    return record.ids(stale)


def _another_proof(record: Record, label: str, ids: Collection[str]) -> Proof | None:
    """A shortest proof of `label` among the cited statements, where the gold one will not do."""
    if QUERIES[record.query.op].walk is None:  # a value has only one slice
        return None
    history, cited = record.history, record.statements(ids)
    # Slices come from the whole history, so an overwritten value never passes for the current one.
    found = prove(history, record.query, only(history.in_force, cited))
    return found if found.label == label and found.statements <= cited else None


def _withdrawn(record: Record, cited: set[Statement]) -> set[Statement]:
    history = record.history
    return {
        statement
        for statement in cited
        for relation, pair in facts_stated(statement)
        if statement not in history.in_force[relation].get(pair, ())
    }


def _unusable(record: Record, ids: Collection[str]) -> ProofFault | None:
    if not ids:
        return ProofFault("no proof", "no proof is cited")
    if invented := [ascii(id_[:20]) for id_ in ids if id_ not in record.by_id]:
        return ProofFault(
            "invented id", f"the proof cites ids that do not exist: {listed(invented)}"
        )
    return None


def _padding(needed: int, cited: int) -> ProofFault | None:
    if 2 * needed >= cited:
        return None
    reason = f"the proof is padded: it cites {cited} ids, and needs only {needed} of them"
    return ProofFault("padded proof", reason)


def _gap(missing: list[str], withdrawn: list[str], stale: list[str]) -> ProofFault:
    reasons = [f"the proof is incomplete: adding {listed(missing)} would complete it"]
    if withdrawn:
        reasons.append(f"it cites facts that were withdrawn: {listed(withdrawn)}")
    if stale:
        reasons.append(f"it cites values that were overwritten: {listed(stale)}")
    return ProofFault("withdrawn fact" if withdrawn else "incomplete proof", "; ".join(reasons))


def find_slip(record: Record, ids: Sequence[str]) -> str | None:
    """The id of the gold step at which an incomplete proof goes wrong, if one can be named.

    All that lies beyond a slip is missed too, or cited only by luck. So it is the first step that
    is missed, counting from the end at which the reply set out.
    """
    cited, gold, query = record.statements(ids), record.gold.statements, record.query
    if cited.isdisjoint(gold):
        return None

    # Slices come first, as a wrong place spoils the path from it. A value is traced back, unless
    # the reply has its origin and never arrives at its owner.
    if cell := QUERIES[query.op].cell:
        for owner in owners(query):
            steps = slice_of(record.history.cells[cell][owner])
            if missed := steps - cited:
                arrives = max(steps) in cited or writes_to(max(cited), cell, [owner])
                forwards = min(steps) in cited and not arrives
                return record.id_of(min(missed) if forwards else max(missed))

    # A chain is followed forwards, unless the reply never touches its start. A sound detour is no
    # slip, so the reply is held against the proof that it comes nearest to.
    gaps = [step for step in _nearest_proof(record, cited).steps if step not in cited]
    forwards = any(query.args[0] in arguments for _, _, arguments in cited)
    slip = gaps[0] if forwards else gaps[-1]
    return record.id_of(slip) if slip in gold else None


def closeness(record: Record, cited: Sequence[str]) -> float:
    """For rewards: the share of a proof that is cited, times the share of the cited ids in it.

    That proof is the nearest one. So another id raises the result if it brings some proof nearer
    to being whole, and otherwise it never does. Only a whole proof with nothing else gives 1.
    """
    ids = set(cited)
    statements = record.statements(ids)
    nearest = _nearest_proof(record, statements)
    right = len(nearest.statements & statements)
    if right == 0:
        return 0.0
    return (right / len(nearest.steps)) * (right / len(ids))


def _nearest_proof(record: Record, cited: set[Statement]) -> Proof:
    """The proof that needs the fewest more statements, and of those the shortest."""
    return prove(
        record.history,
        record.query,
        _cited_first(record.history.in_force, cited),
        search=lambda chains, start: chains.nearest_from(start, cited),
    )


def _cited_first(facts: Facts, cited: set[Statement]) -> Facts:
    """Where two statements put one fact in force, a chain takes the first."""
    result: Facts = defaultdict(dict)
    for relation, pairs in facts.items():
        for pair, sources in pairs.items():
            result[relation][pair] = [source for source in sources if source in cited] or sources
    return result
