"""A world's row together with all that the row hides."""

from typing import Any

from logicbench.configs.skeleton.fairness import fairness_checks
from logicbench.configs.skeleton.generator import World, generate
from logicbench.configs.skeleton.parameters import SkeletonParameters
from logicbench.configs.skeleton.rows import to_row
from logicbench.core.collector import collector_paused
from logicbench.worlds.history import History, replay
from logicbench.worlds.reading import read_record

SKELETON_VERSION = 1


def make_skeleton(parameters: SkeletonParameters, index: int) -> dict[str, Any]:
    with collector_paused():
        return _skeleton(generate(parameters, index))


def _skeleton(world: World) -> dict[str, Any]:
    row = to_row(world)
    record = read_record(row)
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
