"""How the cost of `certify` grows. Run it with `python -m benchmarks.certifying`."""

import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor

import logicbench
from benchmarks.measuring import Figure, Work, duel, peak, show
from logicbench.certify.batches import certify_row
from logicbench.configs.world_ladder import WorldCell, WorldLadderParameters, make_row
from logicbench.core.columns import Row
from logicbench.core.parameters import DEFAULT_SEED

_ROUNDS = 3
_DEFAULT_WORLDS = 100
_LARGE_WORLD = {"entity_count": 20_000, "simulation_steps": 160_000}  # as dense as a default one
_MOST_MB = 2_000


def certify_all(rows: Iterable[Row]) -> None:
    for row in rows:
        certificate = certify_row(row)
        if certificate.faults or certificate.skipped:
            raise RuntimeError(f"a row was not certified in full: {certificate}")


def _certifying(rounds: list[list[Row]]) -> Work:
    """Each call takes other rows, as clingo is faster on symbols that it has already met."""
    return lambda: certify_all(rounds.pop())


def default_worlds() -> Iterator[Figure]:
    def generate(seed: int = DEFAULT_SEED) -> list[Row]:
        return list(logicbench.generate_worlds(seed=seed, count=_DEFAULT_WORLDS))

    rounds = [generate(seed) for seed in range(_ROUNDS)]
    certifying, generating = duel(_certifying(rounds), generate, _ROUNDS)
    yield "certify / generate 100 default worlds", certifying, generating, "s", "<=10"


def large_world() -> Iterator[Figure]:
    script = (
        "from benchmarks.certifying import certify_all\n"
        f"certify_all(logicbench.generate_worlds(count=1, **{_LARGE_WORLD}))"
    )
    yield "certify 20,000 entities / 2 GB", peak(script), _MOST_MB, "MB", "<=1"


def ladder_growth() -> Iterator[Figure]:
    # clingo never frees a symbol, so each comparison has a process of its own.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for family in WorldLadderParameters.read({}).families:
            comparisons = {
                "depth 16,000 / 1,600": (
                    WorldCell(family, 16_000, None),
                    WorldCell(family, 1_600, None),
                ),
                "context 1m / 100k": (
                    WorldCell(family, 16, 1_000_000),
                    WorldCell(family, 16, 100_000),
                ),
            }
            for name, cells in comparisons.items():
                large, small = pool.submit(_compare, *cells).result()
                yield f"certify {family}, {name}", large, small, "s", "<=15"


def _compare(large: WorldCell, small: WorldCell) -> tuple[float, float]:
    def certifying(cell: WorldCell) -> Work:
        return _certifying([[make_row(cell, DEFAULT_SEED, "test", n)] for n in range(_ROUNDS)])

    return duel(certifying(large), certifying(small), _ROUNDS)


def figures() -> Iterator[Figure]:
    yield from default_worlds()
    yield from large_world()
    yield from ladder_growth()


if __name__ == "__main__":
    sys.exit(show(figures()))
