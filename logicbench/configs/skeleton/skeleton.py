"""A world's row together with all that the row hides, and the checks that its question is fair."""

from typing import Any

from logicbench.configs.skeleton.generator import GENERATOR_VERSION, generate, to_row
from logicbench.configs.skeleton.parameters import SkeletonParameters
from logicbench.core.collector import collector_paused
from logicbench.worlds.history import History, Value, events_in, replay
from logicbench.worlds.proofs import prove
from logicbench.worlds.queries import QUERIES, UNKNOWN, Query, claimed_value, owners
from logicbench.worlds.reading import Record, read_record
from logicbench.worlds.slices import lowest_counts, origin, tree_slice
from logicbench.worlds.vocabulary import RESETS

SKELETON_VERSION = 1


@collector_paused()
def make_skeleton(parameters: SkeletonParameters, index: int) -> dict[str, Any]:
    world = generate(parameters, index)
    row = to_row(world)
    record = read_record(row, GENERATOR_VERSION)
    checks = fairness_checks(record, world.label, world.parameters.length)
    if failed := [name for name, passed in checks.items() if not passed]:
        raise RuntimeError(
            f"the generator made an unfair question, {row['id']}: it fails {', '.join(failed)}"
        )
    ranks: dict[str, list[list[str]]] = {}
    truths: dict[str, list[tuple[str, str]]] = {}
    for part in world.parts.values():
        ranks |= part.sides
        for relation, facts in part.truths.items():
            truths.setdefault(relation, []).extend(dict.fromkeys(facts))
    hidden = {"ranks": ranks, "truths": truths}
    return row | {
        "skeleton_version": SKELETON_VERSION,
        "program": _as_json(world.program),
        "entities": [
            {"symbol": symbol, "sort": pool.sort, "name": world.names[symbol]}
            for pool in world.program.entities
            for symbol in pool.symbols()
        ],
        "initial_state": hidden | _state(replay(world.observations)),
        "final_state": hidden | _state(record.history),
        "checks": checks,
        "attempts": world.attempts,
    }


def _state(history: History) -> dict[str, Any]:
    return {
        "in_force": {relation: list(pairs) for relation, pairs in history.in_force.items()},
        "cells": {
            cell: {owner: content for owner, (content, _, _) in values.items()}
            for cell, values in history.cells.items()
        },
    }


def _as_json(node: tuple[Any, ...]) -> object:
    """A named tuple as an object with its `kind`, and a plain one as a list."""
    items = [_as_json(item) if isinstance(item, tuple) else item for item in node]
    fields = getattr(node, "_fields", None)
    if fields is None:
        return items
    return {"kind": type(node).__name__} | dict(zip(fields, items, strict=True))


def fairness_checks(record: Record, label: str, length: int) -> dict[str, bool]:
    """Each rule of a fair question, and whether this one keeps it, by the row's statements alone.

    The finders are built to keep them. A rule that does not apply is kept.
    """
    history, query = record.history, record.query
    proof = record.gold
    shortcut = prove(history, query, history.ever)  # as if nothing had been withdrawn
    if label == UNKNOWN:
        length_is_met = len(shortcut.steps) >= length
    else:
        length_is_met = length <= events_in(proof.steps) <= length + 1

    cell = QUERIES[query.op].cell
    values = [history.cells[cell][owner] for owner in owners(query)] if cell else []
    contents = [content for content, _, _ in values]
    stated_last = read_twice = turns_negative = False
    if cell and len(values) == 1:
        stated_last = _stated_last(history, query, cell)
        read_twice = tree_slice(values[0], len(history.statements)) is None
        turns_negative = cell == "count" and _turns_negative(history, query, values[0])

    return {
        "label_is_proved": proof.label == label,
        "length_is_met": length_is_met,
        "not_stated_directly": len(shortcut.steps) > 1 and not stated_last,
        "no_shortcut_through_withdrawn_facts": len(shortcut.steps) >= len(proof.steps),
        "not_at_the_same_place": len(set(contents)) == len(contents),
        "no_value_read_twice": not read_twice,
        "not_refuted_by_a_negative_count": not turns_negative,
    }


def _stated_last(history: History, query: Query, cell: str) -> bool:
    """Whether the query repeats the last statement that gave its owner a value outright.

    A query about a light names no value, so it never does.
    """
    asked = query.args[0]
    for owner, (_, statement, _) in reversed(history.logs[cell]):
        _, op, arguments = statement
        if owner == asked and op in RESETS:
            return arguments == query.args
    return False


def _turns_negative(history: History, query: Query, value: Value) -> bool:
    """Whether some count would have been negative, had the claimed one been right."""
    count, _, _ = value
    error: int = claimed_value(query) - count
    return lowest_counts(history)[origin(value)] + error < 0
