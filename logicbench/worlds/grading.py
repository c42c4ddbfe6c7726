"""Whether some cited statements prove an answer; if not, why, and how close they come."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import NamedTuple

from logicbench.core.checks import listed
from logicbench.worlds.history import Facts, facts_stated, time_of, writes_to
from logicbench.worlds.ir import Statement
from logicbench.worlds.proofs import Proof, only, prove
from logicbench.worlds.queries import QUERIES, UNKNOWN, owners
from logicbench.worlds.reading import Record
from logicbench.worlds.slices import events_that_produced, slice_of


class ProofFault(NamedTuple):
    kind: str  # a few fixed words
    reason: str


class Review(NamedTuple):
    """The verdict on a cited proof."""

    fault: ProofFault | None  # None if they are a valid proof
    missing: list[str]  # required steps of the gold proof, in order; none if some proof is cited
    withdrawn: list[str]
    first_missed_step: int | None  # from 1


def review(record: Record, label: str, cited: Sequence[str]) -> Review:
    """Judges `cited` as a proof of `label`, which is the right answer as `prove` gives it."""
    ids, gold = dict.fromkeys(cited), record.gold
    statements = record.statements(ids)
    # No statement of the gold proof is withdrawn or overwritten.
    others = statements - gold.statements
    withdrawn = record.ids(_withdrawn(record, others))

    if found := proof_among(record, label, statements):
        fault = _unusable(record, ids) or _padding(len(found.statements & statements), len(ids))
        return Review(fault, [], withdrawn, None)

    if gold.label != label:
        reason = f"the row is damaged: its answer is {label}, but its statements give {gold.label}"
        return Review(ProofFault("damaged row", reason), [], withdrawn, None)
    gaps = [step for step in required_steps(record, gold) if step not in statements]
    missing = record.ids_in_order(gaps)
    fault = _unusable(record, ids) or _gap(missing, withdrawn, overwritten(record, others))
    return Review(fault, missing, withdrawn, gold.steps.index(gaps[0]) + 1)


def required_steps(record: Record, proof: Proof) -> Sequence[Statement]:
    """The steps of `proof` that a reply must cite.

    A yes-or-no answer can be guessed, so it needs them all. An open answer needs only the events
    that produced it: not the observations, an "if" that was false, or what settles a condition.
    """
    definition = QUERIES[record.query.op]
    if definition.claim is None or proof.label == UNKNOWN:
        return proof.steps
    if definition.cell is None:
        return [step for step in proof.steps if time_of(step) > 0]
    [owner] = owners(record.query)
    return events_that_produced(record.history.cells[definition.cell][owner])


def proof_among(record: Record, label: str, cited: set[Statement]) -> Proof | None:
    """A proof of `label` whose required steps are all cited: the gold one, or else a shortest one."""

    def is_cited(proof: Proof) -> bool:
        return proof.label == label and cited.issuperset(required_steps(record, proof))

    if is_cited(record.gold):
        return record.gold
    if QUERIES[record.query.op].walk is None:  # a value has only one slice
        return None
    # Slices come from the whole history, so an overwritten value never passes for the current one.
    facts = only(record.history.in_force, _with_optional(record, cited))
    found = prove(record.history, record.query, facts)
    return found if is_cited(found) else None


def _with_optional(record: Record, cited: set[Statement]) -> set[Statement]:
    """A chain for an open question may use observations without citing them."""
    if QUERIES[record.query.op].claim is None:
        return cited
    return cited.union(takewhile(lambda step: time_of(step) <= 0, record.history.statements))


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
        required = set(required_steps(record, record.gold))
        for owner in owners(query):
            steps = slice_of(record.history.cells[cell][owner])
            if missed := (steps & required) - cited:
                sets_out = min(steps) in cited or min(steps & required) in cited
                arrives = max(steps) in cited or _ends_at(record, max(cited), cell, owner)
                return record.id_of(min(missed) if sets_out and not arrives else max(missed))

    # A chain is followed forwards, unless the reply never touches its start. A sound detour is no
    # slip, so the reply is held against the proof that it comes nearest to.
    nearest = _nearest_proof(record, cited)
    required_in_order = required_steps(record, nearest)
    gaps = [step for step in required_in_order if step not in cited]
    touches_start = any(query.args[0] in arguments for _, _, arguments in cited)
    slip = gaps[0] if touches_start or required_in_order[0] in cited else gaps[-1]
    return record.id_of(slip) if slip in gold else None


def _ends_at(record: Record, last: Statement, cell: str, owner: str) -> bool:
    """Whether a reply whose latest statement is `last` has taken it for the owner's final value.

    A value may pass through its final owner on the way, so a gold step counts only if the reply
    has overlooked just one later write.
    """
    writes = [value[1] for name, value in record.history.logs[cell] if name == owner]
    return last in (writes[-2:] if last in record.gold.steps else writes)


def closeness(record: Record, cited: Sequence[str]) -> float:
    """For rewards: the share of a proof's required steps that are cited, times the share of the
    cited ids that are in that proof.

    That proof is the nearest one, so an id that brings any proof nearer to being whole raises the
    result. Only a whole proof with nothing else gives 1.
    """
    ids = set(cited)
    statements = record.statements(ids)
    nearest = _nearest_proof(record, statements)
    relevant = len(nearest.statements & statements)
    if relevant == 0:
        return 0.0
    required = required_steps(record, nearest)
    recall = len(statements.intersection(required)) / len(required) if required else 1.0
    return recall * (relevant / len(ids))


def _nearest_proof(record: Record, cited: set[Statement]) -> Proof:
    """The proof that needs the fewest more statements, and of those the shortest."""
    given = _with_optional(record, cited)
    return prove(
        record.history,
        record.query,
        _cited_first(record.history.in_force, cited),
        search=lambda chains, start: chains.nearest_from(start, given),
    )


def _cited_first(facts: Facts, cited: set[Statement]) -> Facts:
    """Where two statements put one fact in force, a chain takes the first."""
    result: Facts = defaultdict(dict)
    for relation, pairs in facts.items():
        for pair, sources in pairs.items():
            result[relation][pair] = [source for source in sources if source in cited] or sources
    return result
