"""A world as a dataset row."""

import hashlib
from typing import Any

from logicbench.configs.skeleton.generator import GENERATOR_VERSION, World, row_stream
from logicbench.configs.skeleton.prompt import WORDING, assemble
from logicbench.worlds.writing import json_columns, statement_ids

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
    statements = [*world.observations, *world.events]
    ids = statement_ids(statements)
    random = row_stream("english", parameters, world.row_index)
    sentences = dict(zip(ids, WORDING.sentences(statements, names, random), strict=True))
    question = WORDING.question(query, names)
    prompt = assemble(sentences, question, offer_unknown=parameters.unknown_fraction > 0)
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
        "n_observations": len(world.observations),
        "n_events": len(world.events),
        "generator_version": GENERATOR_VERSION,
        "families": list(parameters.families),
        "unknown_fraction": parameters.unknown_fraction,
        **json_columns(ids, statements, query, names),
    }
