"""Certifies a `logic-skeleton` row: its label, its proof, its history and its English."""

from logicbench.certify.certificate import OTHER_WORDING, Certificate
from logicbench.certify.worlds import skeleton_english
from logicbench.certify.worlds.derivation import Derivation
from logicbench.certify.worlds.encoding import roles
from logicbench.certify.worlds.read_back import ReadBack, first_difference, is_retold
from logicbench.certify.worlds.stored import (
    StoredWorld,
    check_counts,
    count_events,
    proof_fault,
    read_world,
    whole_number,
)
from logicbench.core.checks import one_of
from logicbench.core.collector import collector_paused
from logicbench.core.columns import Row, json_column
from logicbench.worlds.ir import Vocabulary
from logicbench.worlds.vocabulary import VOCABULARY

FAMILY_OF_QUERY = {
    "above": "order",
    "below": "order",
    "member": "sets",
    "connected": "connectivity",
    "at": "location",
    "holds": "number",
    "on": "switch",
    "reach": "route",
}
"""But a question whose proof holds a conditional statement is of the family `conditional`."""


@collector_paused()
def certify_world(row: Row, certificate: Certificate, vocabulary: Vocabulary = VOCABULARY) -> None:
    world = read_world(row)
    family = FAMILY_OF_QUERY[one_of("query", world.query.get("op"), FAMILY_OF_QUERY)]
    derivation = Derivation(vocabulary, world.statements, world.query, world.proof)
    certificate.faults += derivation.faults()

    # Only an inconsistent history proves both labels.
    labels = derivation.answers()
    shortest = derivation.shortest_proof(labels[0]) if labels else []
    label = " and ".join(labels) or "unknown"
    if str(row["answer"]).lower() != label:
        certificate.faults.append(f"the answer is {row['answer']}, but clingo derives {label}")
    elif not labels:
        certificate.expect("the proof", world.proof, [])
    elif fault := proof_fault(world, derivation, shortest) or _length_fault(row, world):
        certificate.faults.append(fault)

    if world.ops_of(shortest) & roles(vocabulary).conditional:
        family = "conditional"
    certificate.expect("family", row.get("family", family), family)
    check_counts(row, world, certificate)
    _check_english(row, world, certificate)


def _length_fault(row: Row, world: StoredWorld) -> str | None:
    if "length" not in row:
        return None
    length, events = whole_number(row, "length", 0), count_events(world.proof)
    if events in (length, length + 1):
        return None
    return f"the proof holds {events} events, but length is {length}"


def _check_english(row: Row, world: StoredWorld, certificate: Certificate) -> None:
    prompt, names = row.get("prompt"), json_column(row, "names")
    if not isinstance(prompt, str) or not isinstance(names, dict):
        certificate.skipped = "the row has no prompt, or no names"
        return
    english = ReadBack(prompt, skeleton_english.GRAMMAR)
    if is_retold(row) or not english.is_mostly_readable():
        certificate.skipped = OTHER_WORDING
        return

    question = str(row.get("question"))
    certificate.faults += english.faults(world, names, question)
    expected = skeleton_english.prompt(
        english.lines_of("O"),
        english.lines_of("E"),
        question,
        offers_unknown=bool(row.get("unknown_fraction")) or row["answer"] == "unknown",
    )
    if difference := first_difference(prompt, expected):
        certificate.faults.append(difference)
