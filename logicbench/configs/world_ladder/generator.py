"""From a cell, a seed, a split and an index to a dataset row."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from logicbench.configs.ladder import Address
from logicbench.configs.world_ladder.families import FAMILIES
from logicbench.configs.world_ladder.family import LadderWorld
from logicbench.configs.world_ladder.style import PLAIN, Style, built_in
from logicbench.configs.world_ladder.style_files import style_columns
from logicbench.configs.world_ladder.tokens import line_tokens, outline_tokens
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


@dataclass(frozen=True, slots=True)
class WorldCell:
    family: str
    depth: int
    context: int | None
    style: Style | None = None  # with none, its rows are told in `plain` and have no such column

    @property
    def rung(self) -> int:
        return self.depth

    @property
    def label(self) -> str:
        label = f"{self.family}-d{self.depth}"
        if self.context is not None:
            label += f"-c{self.context}"
        return f"{label}-{self.style.name}" if self.style else label

    @property
    def told_in(self) -> Style:
        return self.style or built_in(PLAIN)

    @property
    def min_context(self) -> int:
        """The `tokens` that its rows would have with no context."""
        return _min_context(self.family, self.depth, self.told_in)

    @property
    def fits(self) -> bool:
        return self.context is None or self.min_context <= self.context

    @property
    def track(self) -> tuple[tuple[str, str], ...]:
        context = [("context", str(self.context))] if self.context else []
        style = [("style", self.style.name)] if self.style else []
        return (*context, *style)


@cache
def _min_context(family: str, depth: int, style: Style) -> int:
    return outline_tokens(style, FAMILIES[family].outline(depth), FAMILIES[family].names)


@collector_paused()
def make_row(cell: WorldCell, seed: int, split: str, index: int) -> dict[str, Any]:
    def row_stream(purpose: str) -> RandomStream:
        # Neither a context nor a style changes the world, and a context changes none of its words.
        return stream(CONFIG, VERSION, purpose, seed, split, cell.family, cell.depth, index)

    family, style = FAMILIES[cell.family], cell.told_in
    world = family.build(cell.depth, row_stream("world"))
    tokens = _fill(world, cell)
    names = style.draw_names(row_stream("names"), world.sorts, family.names)

    # Sentences are drawn in the order of making, so that filler changes no other's.
    sentences = style.wording.sentences(world.statements, names, row_stream("english"))
    order = sorted(range(len(sentences)), key=lambda at: time_of(world.statements[at]))
    statements = [world.statements[at] for at in order]
    ids = statement_ids(statements)
    sentence_of = {id_: sentences[at] for id_, at in zip(ids, order, strict=True)}

    question = style.wording.question(world.query, names)
    prompt = style.prompt(family.outline(cell.depth), sentence_of, question)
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
        **(style_columns(cell.style) if cell.style else {}),
    }


def _fill(world: LadderWorld, cell: WorldCell) -> int:
    """Adds all the filler that the context has room for, and returns the prompt's tokens."""
    tokens = cell.min_context
    if cell.context is None:
        return tokens
    if tokens > cell.context:
        raise InputError(f"the cell {cell.label} needs a context of {tokens:,} tokens or more")

    style, source = cell.told_in, FAMILIES[cell.family].names
    n_events = events_in(world.statements)
    # It stops at the first filler that does not fit, so a larger context holds all of a smaller.
    for events, newcomers in world.fillers:
        needed = 0
        for number, (_, op, _) in enumerate(events, n_events + 1):
            needed += line_tokens(style, op, source) + len(str(number))
        if tokens + needed > cell.context:
            break
        tokens += needed
        n_events += len(events)
        world.statements.extend(events)
        world.sorts.extend(newcomers)
    return tokens
