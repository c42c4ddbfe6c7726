"""From a cell, a seed, a split and an index to a dataset row."""

import json
from typing import Any, NamedTuple

from logicbench.core.collector import collector_paused
from logicbench.core.errors import InputError
from logicbench.core.ladders import Address
from logicbench.core.streams import Stream, stream
from logicbench.worlds import english
from logicbench.worlds.ir import Statement
from logicbench.worlds.ladder.families import FAMILIES, least_context
from logicbench.worlds.ladder.names import draw_names
from logicbench.worlds.ladder.parameters import Cell
from logicbench.worlds.ladder.prompt import assemble
from logicbench.worlds.ladder.tokens import line_costs
from logicbench.worlds.ladder.wording import WORDING
from logicbench.worlds.ladder.world import World
from logicbench.worlds.rows import statement_ids, statements_json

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


class _Filled(NamedTuple):
    """A world with all the filler that its context has room for."""

    statements: list[Statement]  # in the order in which they were made
    sorts: dict[str, str]
    observations: int
    tokens: int


@collector_paused()
def make_row(cell: Cell, seed: int, split: str, index: int) -> dict[str, Any]:
    def row_stream(purpose: str) -> Stream:
        # The context is left out, so that it changes neither the world, its names nor its wording.
        return stream(CONFIG, VERSION, purpose, seed, split, cell.family, cell.depth, index)

    family = FAMILIES[cell.family]
    world = family.build(cell.depth, row_stream("world"))
    made, sorts, opening, tokens = _fill(world, cell)
    names = draw_names(row_stream("names"), sorts, family.style)
    asked = {symbol: names[symbol] for symbol in world.query.args}
    question = english.question(world.query, asked, WORDING)

    times = [float(time) for time, _, _ in made]  # exact, and faster to sort than large integers
    order = sorted(range(len(made)), key=times.__getitem__)
    ids = statement_ids(opening, len(made) - opening)
    # Sentences are drawn in the order of making, so that filler changes no other's wording.
    lines = list(english.sentences(made, names, row_stream("english"), WORDING))
    lines = [f"[{id_}] {lines[position]}" for id_, position in zip(ids, order, strict=True)]
    prompt = assemble(family.outline(cell.depth), lines[:opening], lines[opening:], question)
    del lines  # so that the columns below reuse their memory

    in_proof = [said in world.proof for said in made]
    proof = [id_ for id_, position in zip(ids, order, strict=True) if in_proof[position]]
    statements = [made[position] for position in order]
    return {
        "id": Address(CONFIG, split, cell.label, seed, index).row_id(prompt),
        "prompt": prompt,
        "question": question,
        "answer": names[world.answer] if isinstance(world.answer, str) else str(world.answer),
        "proof": proof,
        "proof_length": len(proof),
        "family": cell.family,
        "depth": cell.depth,
        "context": cell.context,
        "tokens": tokens,
        "benchmark": CONFIG,
        "seed": seed,
        "index": index,
        "split": split,
        "generator_version": VERSION,
        "statements": statements_json(ids, statements),
        "query": json.dumps({"op": world.query.op, "args": world.query.args}),
        "names": json.dumps(names),
    }


def _fill(world: World, cell: Cell) -> _Filled:
    statements, sorts = list(world.statements), dict(world.sorts)
    opening = sum(time == 0 for time, _, _ in statements)
    tokens = least_context(cell.family, cell.depth)
    if cell.context is None:
        return _Filled(statements, sorts, opening, tokens)
    if tokens > cell.context:
        raise InputError(f"the cell {cell.label} needs a context of {tokens:,} tokens or more")

    costs = line_costs(FAMILIES[cell.family].style.most_tokens).events
    # It stops at the first filler that does not fit, so a larger context holds all of a smaller.
    for events, newcomers in world.fillers:
        longer = tokens
        for number, (_, op, _) in enumerate(events, len(statements) - opening + 1):
            longer += costs[op] + len(str(number))
        if longer > cell.context:
            break
        tokens = longer
        statements += events
        sorts.update(newcomers)
    return _Filled(statements, sorts, opening, tokens)
