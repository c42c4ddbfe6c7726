"""From a cell, a seed, a split and an index to a dataset row."""

import json
from typing import Any

from logicbench.configs.ladder import Address
from logicbench.configs.world_ladder.families import FAMILIES, least_context
from logicbench.configs.world_ladder.names import Names
from logicbench.configs.world_ladder.parameters import WorldCell
from logicbench.configs.world_ladder.prompt import assemble
from logicbench.configs.world_ladder.telling import tell
from logicbench.configs.world_ladder.tokens import line_costs
from logicbench.configs.world_ladder.wording import WORDING
from logicbench.configs.world_ladder.world import World
from logicbench.core.collector import collector_paused
from logicbench.core.errors import InputError
from logicbench.core.randomness import RandomStream, stream
from logicbench.worlds import english
from logicbench.worlds.ir import Statement

CONFIG = "world-ladder"

VERSION = 1
"""A released seed gives the same rows for good, so version 1 must not change."""

COLUMNS = {
    "id": "string",
    "prompt": "string",
    "question": "string",
    "answer": "string",
    "proof": "list",
    "proof_length": "int64",
    "family": "string",
    "depth": "int64",
    "context": "int64",
    "tokens": "int64",
    "benchmark": "string",
    "seed": "int64",
    "index": "int64",
    "split": "string",
    "generator_version": "int64",
    "statements": "string",
    "query": "string",
    "names": "string",
}


@collector_paused()
def make_row(cell: WorldCell, seed: int, split: str, index: int) -> dict[str, Any]:
    def row_stream(purpose: str) -> RandomStream:
        # The context is left out, so that it changes neither the world, its names nor its wording.
        return stream(CONFIG, VERSION, purpose, seed, split, cell.family, cell.depth, index)

    family = FAMILIES[cell.family]
    world = family.build(cell.depth, row_stream("world"))
    tokens = _fill(world, cell)
    names = Names(row_stream("names"), world.sorts, family.style)
    asked = {symbol: names.of_symbol(symbol) for symbol in world.query.args}
    question = english.question(world.query, asked, WORDING)
    told = tell(world, names, row_stream("english"))
    prompt = assemble(family.outline(cell.depth), told.observations, told.events, question)
    answer = names.of_symbol(world.answer) if isinstance(world.answer, str) else str(world.answer)
    return {
        "id": Address(CONFIG, split, cell.label, seed, index).row_id(prompt),
        "prompt": prompt,
        "question": question,
        "answer": answer,
        "proof": told.proof,
        "proof_length": len(told.proof),
        "family": cell.family,
        "depth": cell.depth,
        "context": cell.context,
        "tokens": tokens,
        "benchmark": CONFIG,
        "seed": seed,
        "index": index,
        "split": split,
        "generator_version": VERSION,
        "statements": told.statements,
        "query": json.dumps({"op": world.query.op, "args": world.query.args}),
        "names": names.as_json(),
    }


def _fill(world: World, cell: WorldCell) -> int:
    """Adds all the filler that the context has room for, and returns the prompt's tokens."""
    tokens = least_context(cell.family, cell.depth)
    if cell.context is None:
        return tokens
    if tokens > cell.context:
        raise InputError(f"the cell {cell.label} needs a context of {tokens:,} tokens or more")

    costs = line_costs(FAMILIES[cell.family].style.most_tokens).events
    n_events = sum(time > 0 for time in world.statements.times)
    added: list[Statement] = []
    # It stops at the first filler that does not fit, so a larger context holds all of a smaller.
    for events, newcomers in world.fillers:
        longer = tokens
        for number, (_, op, _) in enumerate(events, n_events + len(added) + 1):
            longer += costs[op] + len(str(number))
        if longer > cell.context:
            break
        tokens = longer
        added += events
        world.sorts.extend(newcomers)
    world.statements.extend(added)
    return tokens
