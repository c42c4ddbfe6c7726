"""What the constraint ladder's rows cost to generate and, with --conflicts, how hard they are."""

import argparse
import sys
from collections.abc import Iterator
from functools import partial
from statistics import median_low

import clingo

import logicbench
from benchmarks.measuring import Figure, duel, show
from logicbench.configs.constraint_ladder import (
    DOMAINS,
    PARAMETERS,
    SOLVE,
    ConstraintCell,
    make_row,
)
from logicbench.constraints.encoding import spec_to_asp
from logicbench.core.parameters import DEFAULT_SEED, TEST

_TIMED_ROWS = 8  # a round of the default config's families
_ROUNDS = 7


def constraint_ladder() -> Iterator[Figure]:
    for task, domains in DOMAINS.items():
        for domain in domains:
            small, medium, large = (
                partial(_generate, ConstraintCell(task, domain, size)) for size in (100, 320, 1000)
            )
            name = f"{_TIMED_ROWS} {task} {domain} rows"
            seconds = duel(medium, _generate_worlds, _ROUNDS)
            yield f"{name} of size 320, beside default worlds", *seconds, "s", "<= 20"
            seconds = duel(large, small, _ROUNDS)
            yield f"{name} of size 1,000, beside size 100", *seconds, "s", "<= 12"


def _generate(cell: ConstraintCell) -> None:
    for index in range(_TIMED_ROWS):
        make_row(cell, DEFAULT_SEED, TEST, index)


def _generate_worlds() -> None:
    list(logicbench.generate_worlds(count=_TIMED_ROWS))


def median_conflicts(cell: ConstraintCell, rows: int, cap: int) -> str:
    """It stops once over half of the rows have reached the cap, as that settles the median."""
    counts = []
    for index in range(rows):
        control = clingo.Control(["--warn=none", f"--solve-limit={cap}"])
        control.add(
            "base", [], spec_to_asp(logicbench.to_spec(make_row(cell, DEFAULT_SEED, TEST, index)))
        )
        control.ground([("base", [])])
        control.solve()
        counts.append(int(control.statistics["solving"]["solvers"]["conflicts"]))
        if 2 * sum(count >= cap for count in counts) > rows:
            return f"over {cap:,}"
    return f"{median_low(counts):,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conflicts", action="store_true", help="clingo's median for each rung")
    parser.add_argument("--rows", type=int, default=21, help="for each median")
    parser.add_argument("--cap", type=int, default=20_000, help="conflicts at which to give up")
    arguments = parser.parse_args()
    if arguments.conflicts:
        for domain in DOMAINS[SOLVE]:
            for size in PARAMETERS["size"].default:
                median = median_conflicts(
                    ConstraintCell(SOLVE, domain, size), arguments.rows, arguments.cap
                )
                print(f"{domain}, size {size}: {median}", flush=True)
    else:
        sys.exit(show(constraint_ladder()))


if __name__ == "__main__":
    main()
