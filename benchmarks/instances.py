"""Hard constraint problems with known answers: pigeonhole cases, and published graphs and knapsacks."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Spec = dict[str, Any]
Instance = tuple[str, Spec, bool, float | None]
"""A name, the spec, whether it is feasible, and its optimum."""


def pigeonholes() -> Iterator[Instance]:
    for holes in (10, 11):
        spec = _spec(11, holes)
        spec["constraints"] = [{"type": "all_different", "vars": spec["variables"]}]
        yield f"11 different values of {holes}", spec, holes == 11, None
    for guests, tables, seats in [(21, 5, 4), (20, 5, 4), (31, 6, 5), (30, 6, 5)]:
        spec = _spec(guests, tables)
        spec["constraints"] = [
            {"type": "capacity", "value": table, "max": seats} for table in range(tables)
        ]
        yield f"{guests} guests at {tables} tables of {seats}", spec, guests <= tables * seats, None


def published(folder: Path) -> Iterator[Instance]:
    """`index.json` lists each `file`, its `kind` and its `answer`: a DIMACS graph's chromatic number, or an optimum."""
    for entry in json.loads((folder / "index.json").read_text()):
        lines = [
            line.split()
            for line in (folder / entry["file"]).read_text().splitlines()
            if line.strip()
        ]
        name, answer = Path(entry["file"]).name, entry["answer"]
        if entry["kind"] == "colouring":
            for colours in (answer, answer - 1):
                yield (
                    f"{name}, {colours} colours",
                    _colouring(lines, colours),
                    colours == answer,
                    None,
                )
        else:
            yield name, _knapsack(lines), True, answer


def _spec(variables: int, values: int) -> Spec:
    names = [f"x{n + 1}" for n in range(variables)]
    return {"variables": names, "domains": {name: list(range(values)) for name in names}}


def _colouring(lines: list[list[str]], colours: int) -> Spec:
    order = next(int(line[2]) for line in lines if line[0] == "p")
    edges = [
        {"type": "not_equal", "a": f"x{line[1]}", "b": f"x{line[2]}"}
        for line in lines
        if line[0] == "e"
    ]
    return _spec(order, colours) | {"constraints": edges}


def _knapsack(lines: list[list[str]]) -> Spec:
    size, capacity = map(int, lines[0])
    spec = _spec(size, 2)
    items = dict(zip(spec["variables"], lines[1:], strict=False))
    weights = {name: int(weight) for name, (_, weight) in items.items()}
    return spec | {
        "constraints": [
            {
                "type": "weighted_capacity",
                "weights": weights,
                "selected_value": 1,
                "bound": capacity,
            }
        ],
        "objective": {
            "sense": "max",
            "weights": {name: {"1": int(gain)} for name, (gain, _) in items.items()},
        },
    }
