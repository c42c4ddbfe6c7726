"""From a cell, a seed, a split and an index to a dataset row."""

from functools import cache
from typing import Any, NamedTuple

from logicbench.configs.ladder import Address
from logicbench.configs.world_ladder.families import FAMILIES
from logicbench.configs.world_ladder.family import LadderWorld
from logicbench.configs.world_ladder.tokens import line_tokens, outline_tokens
from logicbench.configs.world_ladder.wording import WORDING, assemble, draw_names
from logicbench.core.collector import collector_paused
from logicbench.core.errors import InputError
from logicbench.core.randomness import RandomStream, stream
from logicbench.worlds.history import events_in, time_of
from logicbench.worlds.writing import json_columns, statement_ids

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


class WorldCell(NamedTuple):
    family: str
    depth: int
    context: int | None

    @property
    def rung(self) -> int:
        return self.depth

    @property
    def label(self) -> str:
        if self.context is None:
            return f"{self.family}-d{self.depth}"
        return f"{self.family}-d{self.depth}-c{self.context}"

    @property
    def fits(self) -> bool:
        return self.context is None or least_context(self.family, self.depth) <= self.context


@cache
def least_context(family: str, depth: int) -> int:
    """The `tokens` of every row of this family and depth that has no context."""
    return outline_tokens(FAMILIES[family].outline(depth), FAMILIES[family].names.most_tokens)


@collector_paused()
def make_row(cell: WorldCell, seed: int, split: str, index: int) -> dict[str, Any]:
    def row_stream(purpose: str) -> RandomStream:
        # The context is left out, so that it changes neither the world, its names nor its wording.
        return stream(CONFIG, VERSION, purpose, seed, split, cell.family, cell.depth, index)

    family = FAMILIES[cell.family]
    world = family.build(cell.depth, row_stream("world"))
    tokens = _fill(world, cell)
    names = draw_names(row_stream("names"), world.sorts, family.names)

    # Sentences are drawn in the order of making, so that filler changes no other's.
    sentences = WORDING.sentences(world.statements, names, row_stream("english"))
    order = sorted(range(len(sentences)), key=lambda at: time_of(world.statements[at]))
    statements = [world.statements[at] for at in order]
    ids = statement_ids(statements)
    sentence_of = {id_: sentences[at] for id_, at in zip(ids, order, strict=True)}

    question = WORDING.question(world.query, names)
    prompt = assemble(family.outline(cell.depth), sentence_of, question)
    answer = names[world.answer] if isinstance(world.answer, str) else str(world.answer)
    proving = set(world.proof)
    proof = [id_ for id_, statement in zip(ids, statements, strict=True) if statement in proving]
    return {
        "id": Address(CONFIG, split, cell.label, seed, index).row_id(prompt),
        "prompt": prompt,
        "question": question,
        "answer": answer,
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
        **json_columns(ids, statements, world.query, names),
    }


def _fill(world: LadderWorld, cell: WorldCell) -> int:
    """Adds all the filler that the context has room for, and returns the prompt's tokens."""
    tokens = least_context(cell.family, cell.depth)
    if cell.context is None:
        return tokens
    if tokens > cell.context:
        raise InputError(f"the cell {cell.label} needs a context of {tokens:,} tokens or more")

    name_tokens = FAMILIES[cell.family].names.most_tokens
    n_events = events_in(world.statements)
    # It stops at the first filler that does not fit, so a larger context holds all of a smaller.
    for events, newcomers in world.fillers:
        needed = 0
        for number, (_, op, _) in enumerate(events, n_events + 1):
            needed += line_tokens(op, name_tokens) + len(str(number))
        if tokens + needed > cell.context:
            break
        tokens += needed
        n_events += len(events)
        world.statements.extend(events)
        world.sorts.extend(newcomers)
    return tokens
