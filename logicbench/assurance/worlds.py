"""Certifies a world: its label, its proof, its history and its English."""

import re
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from logicbench.assurance.certificate import OTHER_WORDING, Certificate
from logicbench.assurance.derivation import WITHDRAWALS, Derivation, Written
from logicbench.assurance.world_text import Read, read_question, read_sentence
from logicbench.core.checks import integer, listed, shown
from logicbench.core.errors import InputError
from logicbench.core.rows import Row, json_column, need_columns
from logicbench.worlds.ir import Vocabulary
from logicbench.worlds.prompt import assemble
from logicbench.worlds.vocabulary import VOCABULARY

_LINE = re.compile(r"\[([OE]\d+)\] (.*)")
_FACTS = ("above", "below", "member", "subset", "disjoint", "link", "apart")


def certify_world(row: Row, certificate: Certificate, vocabulary: Vocabulary = VOCABULARY) -> None:
    need_columns(row, ("statements", "query", "answer", "proof"))
    statements, query = json_column(row, "statements"), json_column(row, "query")
    if not isinstance(statements, list) or not all(
        isinstance(entry, dict) for entry in [*statements, query]
    ):
        raise InputError("statements must be a list of objects, and query an object")
    ids = [statement.get("id") for statement in statements]
    opening = sum(str(id_).startswith("O") for id_ in ids)
    if ids != [f"O{n + 1}" for n in range(opening)] + [
        f"E{n + 1}" for n in range(len(ids) - opening)
    ]:
        raise InputError("the ids of the statements must run O1, O2, ... and then E1, E2, ...")
    if not isinstance(proof := row["proof"], list) or not all(
        isinstance(id_, str) for id_ in proof
    ):
        raise InputError(f"proof must be a list of ids; got {shown(proof)}")

    derivation = Derivation(vocabulary, statements, query, len(proof))
    certificate.faults += derivation.faults()
    certificate.faults += [
        f"the history is inconsistent: {why}" for why in _clashes(vocabulary, statements)
    ]
    _check_label_and_proof(row, derivation, ids, certificate)
    counts = {"proof_length": len(proof), "n_observations": opening, "n_events": len(ids) - opening}
    for column, count in counts.items():
        certificate.expect(column, row.get(column, count), count)
    _read_back(row, statements, query, certificate)


def _clashes(vocabulary: Vocabulary, statements: list[Written]) -> list[str]:
    """What contradicts at any moment. If all the facts ever stated agree, then so do those of each moment."""
    if not Derivation(vocabulary, [s for s in statements if s["op"] in _FACTS], None).clashes():
        return []
    moments = [
        position for position, statement in enumerate(statements) if statement["op"] in WITHDRAWALS
    ]
    for moment in [*moments, len(statements)]:
        if clashes := Derivation(vocabulary, statements[:moment], None).clashes():
            return clashes
    return []


def _check_label_and_proof(
    row: Row, derivation: Derivation, ids: list[str], certificate: Certificate
) -> None:
    label, proof, faults = (
        " and ".join(derivation.labels()) or "unknown",
        row["proof"],
        certificate.faults,
    )
    if str(row["answer"]).lower() != label:
        faults.append(f"the answer is {row['answer']}, but clingo derives {label}")
    elif label == "unknown":
        certificate.expect("the proof", proof, [])
    elif proof != [id_ for id_ in ids if id_ in proof]:
        faults.append("the proof must list ids that exist, once each and in history order")
    elif not derivation.accepts(proof):
        faults.append("the proof does not prove the answer")
    elif (shorter := derivation.shorter_proof()) is not None:
        faults.append(f"the proof is not a shortest one: {listed(shorter)} is enough")
    elif "length" in row:
        events = sum(id_.startswith("E") for id_ in proof)
        if events - integer("length", row["length"], 0) not in (0, 1):
            faults.append(f"the proof holds {events} events, but length is {row['length']}")


def _read_back(
    row: Row, statements: list[Written], query: Written, certificate: Certificate
) -> None:
    names = json_column(row, "names")
    if not isinstance(row.get("prompt"), str) or not isinstance(names, dict):
        certificate.skipped = "the row has no prompt, or no names"
        return
    lines = [match for line in row["prompt"].split("\n") if (match := _LINE.fullmatch(line))]
    said = [(line[1], read_sentence(line[2])) for line in lines]
    if row.get("renderer", "template") != "template" or 2 * sum(
        read is not None for _, read in said
    ) <= len(said):
        certificate.skipped = OTHER_WORDING
        return

    faults = certificate.faults
    if len(set(map(str, names.values()))) < len(names):
        faults.append("two entities have the same name")
    for statement, found, line in zip_longest(statements, said, lines):
        if not statement or not found or found[0] != statement["id"]:
            faults.append(
                f"the English lacks {statement['id']}"
                if statement
                else f"the English adds {line[1]}"
            )
            return
        if found[1] != _named(statement, names):
            faults.append(
                f"the English of {statement['id']} does not say {_named(statement, names)}: {line[2]!r}"
            )
            return
    question = str(row.get("question"))
    if read_question(question) != _named(query, names):
        faults.append(f"the question does not ask {_named(query, names)}: {question!r}")
    observations, events = ([line[0] for line in lines if line[1][0] == letter] for letter in "OE")
    offers_unknown = bool(row.get("unknown_fraction")) or row["answer"] == "unknown"
    if row["prompt"] != assemble(observations, events, question, offer_unknown=offers_unknown):
        faults.append(
            "the prompt is not just the rules, the history, the question and the reply format"
        )


def _named(written: Written, names: Mapping[str, Any]) -> Read:
    return written["op"], [
        names.get(argument) if isinstance(argument, str) else argument
        for argument in written["args"]
    ]
