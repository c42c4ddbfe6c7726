"""Certifies a `world-ladder` row: its answer, its proof, its history and its English."""

from collections.abc import Iterator, Mapping

from logicbench.certify.certificate import OTHER_WORDING, Certificate
from logicbench.certify.worlds import ladder_english
from logicbench.certify.worlds.derivation import Derivation
from logicbench.certify.worlds.encoding import roles
from logicbench.certify.worlds.ladder_columns import check_columns, read_columns, read_names
from logicbench.certify.worlds.ladder_promises import broken_promises, confusable_names
from logicbench.certify.worlds.read_back import ReadBack, first_difference, is_retold
from logicbench.certify.worlds.stored import StoredWorld, check_counts, proof_fault, read_world
from logicbench.core.checks import listed, one_of
from logicbench.core.collector import collector_paused
from logicbench.core.columns import Row
from logicbench.worlds.vocabulary import VOCABULARY

FAMILY_OF_QUERY = {
    "where": "location",
    "count": "number",
    "joined": "connectivity",
    "under": "order",
}
"""But a count whose proof holds a conditional statement is of the family `conditional`."""


@collector_paused()
def certify_ladder_world(row: Row, certificate: Certificate) -> None:
    columns, world = read_columns(row), read_world(row)
    family = FAMILY_OF_QUERY[one_of("query", world.query.get("op"), FAMILY_OF_QUERY)]
    derivation = Derivation(VOCABULARY, world.statements, world.query, world.proof)
    names = read_names(row, derivation.symbols)
    certificate.faults += derivation.faults()

    answers = derivation.answers()
    spelt = answers if family == "number" else [names[symbol] for symbol in answers]
    if spelt != [str(row["answer"])]:
        derived = " and ".join(spelt) or "none"
        certificate.faults.append(f"the answer is {row['answer']}, but clingo derives {derived}")

    if len(answers) == 1:
        [answer] = answers
        shortest = derivation.shortest_proof(answer)
        if fault := proof_fault(world, derivation, shortest):
            certificate.faults.append(fault)
        if world.ops_of(shortest) & roles(VOCABULARY).conditional:
            family = "conditional"
        certificate.expect("family", row["family"], family)
        # The derived proof stands in for the row's, so that a wrong one is a single fault.
        proved = world._replace(proof=shortest)
        certificate.faults += broken_promises(proved, derivation, answer, family, columns.depth)

    certificate.faults += _english_faults(row, columns.prompt, world, names)
    if is_retold(row):
        certificate.skipped = OTHER_WORDING
    check_counts(row, world, certificate)
    check_columns(row, columns, certificate)


def _english_faults(
    row: Row, prompt: str, world: StoredWorld, names: Mapping[str, str]
) -> Iterator[str]:
    if pair := confusable_names(names.values()):
        yield f"the names {' and '.join(pair)} are too much alike"

    ops = {event["op"] for event in world.events}
    if unexplained := sorted(ops - ladder_english.EXPLAINED_EVENTS):
        yield f"no rule of the prompt explains the events {listed(unexplained)}"

    # A model retells only the statements, so all around them is still checked.
    english, question = ReadBack(prompt, ladder_english.GRAMMAR), str(row["question"])
    yield from english.faults(world, names, question, retold=is_retold(row))
    expected = ladder_english.prompt(
        english.lines_of("O"), english.lines_of("E"), question, query=world.query["op"], ops=ops
    )
    if difference := first_difference(prompt, expected):
        yield difference
