"""A world as a dataset row."""

import hashlib
import json
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from logicbench.configs.skeleton.generator import GENERATOR_VERSION, World, row_stream
from logicbench.configs.skeleton.prompt import assemble
from logicbench.worlds import english
from logicbench.worlds.ir import Statement

COLUMNS = {
    "id": "string",
    "prompt": "string",
    "question": "string",
    "answer": "string",
    "proof": "list",
    "proof_length": "int64",
    "family": "string",
    "seed": "int64",
    "index": "int64",
    "length": "int64",
    "entity_count": "int64",
    "simulation_steps": "int64",
    "n_observations": "int64",
    "n_events": "int64",
    "generator_version": "int64",
    "families": "list",
    "unknown_fraction": "float64",
    "statements": "string",
    "query": "string",
    "names": "string",
}


def to_row(world: World) -> dict[str, Any]:
    parameters, names, query = world.parameters, world.names, world.question.query
    statements, opening = [*world.observations, *world.events], len(world.observations)
    ids = list(islice(statement_ids(opening), len(statements)))
    random = row_stream("english", parameters, world.row_index)
    sentences = english.sentences(statements, english.Words(names.items()).__getitem__, random)
    lines = [f"[{id_}] {text}" for id_, text in zip(ids, sentences, strict=True)]
    question = english.question(query, names)
    prompt = assemble(
        lines[:opening], lines[opening:], question, offer_unknown=parameters.unknown_fraction > 0
    )
    proof = [ids[position] for position in sorted(map(statements.index, world.question.proof))]
    digest = hashlib.sha256(prompt.encode()).hexdigest()[:12]
    return {
        "id": f"world-{parameters.seed}-{world.row_index}-{digest}",
        "prompt": prompt,
        "question": question,
        "answer": world.label,
        "proof": proof,
        "proof_length": len(proof),
        "family": world.family,
        "seed": parameters.seed,
        "index": world.row_index,
        "length": parameters.length,
        "entity_count": parameters.entity_count,
        "simulation_steps": parameters.simulation_steps,
        "n_observations": opening,
        "n_events": len(world.events),
        "generator_version": GENERATOR_VERSION,
        "families": list(parameters.families),
        "unknown_fraction": parameters.unknown_fraction,
        "statements": f"[{json_entries(ids, statements)}]",
        "query": json.dumps({"op": query.op, "args": query.args}),
        "names": json.dumps(names),
    }


def statement_ids(n_observations: int) -> Iterator[str]:
    """Those of the observations, and then those of events without end."""
    for number in range(1, n_observations + 1):
        yield f"O{number}"
    for number in count(1):
        yield f"E{number}"


def json_entries(ids: list[str], statements: list[Statement]) -> str:
    """What `json.dumps` puts between the brackets, in a third of the time.

    No id, operator or symbol needs escaping.
    """
    text = ", ".join(
        [
            f'{{"id": "{id_}", "op": "{op}", "args": {list(arguments)}}}'
            for id_, (_, op, arguments) in zip(ids, statements, strict=True)
        ]
    )
    return text.replace("'", '"').replace("True", "true").replace("False", "false")
