"""Times `ground_truth` on hard instances, beside the plain encoding with the same 10 s limit."""

import argparse
import sys
import time
from pathlib import Path

import logicbench
from benchmarks.instances import pigeonholes, published
from logicbench.constraints.encoding import spec_to_asp
from logicbench.constraints.solver import run_clingo

LIMIT = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, help="published instances, listed in its index.json"
    )
    folder, wrong = parser.parse_args().folder, 0
    print(f"{'instance':34}{'answer':>8}{'seconds':>9}{'plain':>9}{'ratio':>9}")
    for name, spec, feasible, optimum in [*pigeonholes(), *(published(folder) if folder else [])]:
        start = time.process_time()
        truth = logicbench.ground_truth(spec, time_limit=LIMIT)
        middle = time.process_time()
        stopped = run_clingo(spec_to_asp(spec), LIMIT).error is not None
        ours, plain = middle - start, time.process_time() - middle
        right = (truth["feasible"], truth["optimal_value"]) == (feasible, optimum)
        wrong += not right
        beside = (
            f"{'time-out':>9}{f'<{ours / plain:.3f}':>9}"
            if stopped
            else f"{plain:9.2f}{ours / plain:9.2f}"
        )
        print(f"{name:34}{'right' if right else 'WRONG':>8}{ours:9.2f}{beside}", flush=True)
    sys.exit(wrong > 0)


if __name__ == "__main__":
    main()
