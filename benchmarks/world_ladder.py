"""What `world-ladder` costs to generate and score: `python -m benchmarks.world_ladder`."""

import json
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

import logicbench
from benchmarks.measuring import Figure, Work, duel, show
from logicbench.configs.world_ladder import WorldCell, WorldLadderParameters, make_row

FAMILIES = WorldLadderParameters.read({}).families
SEED = 1


def statement_cost() -> Iterator[Figure]:
    """Each family's default depths, and a long context, beside default `logic-skeleton` worlds."""

    def skeleton() -> list[dict[str, Any]]:
        return list(logicbench.generate_worlds(seed=SEED, count=32))

    in_skeleton = _statements_in(skeleton())
    for family in FAMILIES:
        for name, cells in (
            ("default depths", WorldLadderParameters.read({"families": family}).cells()),
            ("context 128k", [WorldCell(family, 16, 128_000)]),
        ):
            ladder = partial(_rows, cells)
            ours, beside = duel(ladder, skeleton, rounds=7)
            ours /= _statements_in(ladder())
            beside /= in_skeleton
            yield f"a statement: {family}, {name}", ours * 1e6, beside * 1e6, "µs", "<= 1.5"


def growth() -> Iterator[Figure]:
    """Up to the default depths, and at the top of each range, where a row outgrows the caches."""
    for family in FAMILIES:
        for name, large, small in (
            ("depth 1,000 / 100", WorldCell(family, 1_000, None), WorldCell(family, 100, None)),
            ("context 100k / 10k", WorldCell(family, 16, 100_000), WorldCell(family, 16, 10_000)),
            (
                "depth 16,000 / 1,600",
                WorldCell(family, 16_000, None),
                WorldCell(family, 1_600, None),
            ),
            ("context 1m / 100k", WorldCell(family, 16, 1_000_000), WorldCell(family, 16, 100_000)),
        ):
            for verb, work in (
                ("generate", _generating),
                ("score", partial(_scoring, astray=False)),
                ("score a wrong proof", partial(_scoring, astray=True)),
            ):
                # Ten small rows take as long as a large one, so a busy machine slows both alike.
                ours, ten = duel(work([large]), work([small] * 10), rounds=15)
                yield f"{verb}: {family}, {name}", ours * 1e3, ten * 1e2, "ms", "<= 12"


def _rows(cells: Sequence[WorldCell]) -> list[dict[str, Any]]:
    return [make_row(cell, SEED, "test", index) for index, cell in enumerate(cells)]


def _statements_in(rows: Sequence[dict[str, Any]]) -> int:
    return sum(len(json.loads(row["statements"])) for row in rows)


def _generating(cells: Sequence[WorldCell]) -> Work:
    return partial(_rows, cells)


def _scoring(cells: Sequence[WorldCell], astray: bool) -> Work:
    rows, replies = _rows(cells), []
    for row in rows:
        cited = _gone_astray(row) if astray else row["proof"]
        replies.append(json.dumps({"answer": row["answer"], "proof": cited}))
        score = logicbench.score(row, replies[-1])
        if not score.correct or score.solved == astray:
            raise RuntimeError(f"a reply to {row['id']} is graded wrongly")
    return lambda: deque(map(logicbench.score, rows, replies), 0)


def _gone_astray(row: dict[str, Any]) -> list[str]:
    """The first half of the proof, and in place of each later step, the event before it."""
    half = row["proof_length"] // 2
    return [*row["proof"][:half], *(f"E{int(id_[1:]) - 1}" for id_ in row["proof"][half:])]


if __name__ == "__main__":
    sys.exit(show(chain(statement_cost(), growth())))
