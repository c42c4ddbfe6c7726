"""Prints clingo's conflicts on `constraint-ladder`, for docs/constraint-ladder.md.

The rows are seeded and nothing is timed, so `make bench` leaves this out. Run it with
`python -m benchmarks.hardness`.
"""

from statistics import median_low
from typing import Any

import clingo

import logicbench
from raw.benchmark.reference import spec_to_asp

DOMAINS = ("graph_coloring", "latin_square", "history")
SIZES = (10, 20, 40, 80, 160, 320)
ROWS = 21
MAX_CONFLICTS = 20_000


def conflicts(row: dict[str, Any]) -> int:
    control = clingo.Control(["--warn=none", f"--solve-limit={MAX_CONFLICTS}"])
    control.add("base", [], spec_to_asp(logicbench.to_spec(row)))
    control.ground([("base", [])])
    control.solve()
    return int(control.statistics["solving"]["solvers"]["conflicts"])


def median_conflicts(domain: str, size: int) -> str:
    """It stops once over half of the rows have reached the limit, as that settles the median."""
    rows = logicbench.load_dataset(
        "constraint-ladder", domains=domain, size=size, count=ROWS, split="test", streaming=True
    )
    counts = []
    for row in rows:
        counts.append(conflicts(row))
        if 2 * sum(count >= MAX_CONFLICTS for count in counts) > ROWS:
            return f"over {MAX_CONFLICTS:,}"
    return f"{median_low(counts):,}"


def main() -> None:
    print("| Size |", " | ".join(map(str, SIZES)), "|")
    for domain in DOMAINS:
        medians = [median_conflicts(domain, size) for size in SIZES]
        print(f"| `{domain}` |", " | ".join(medians), "|", flush=True)


if __name__ == "__main__":
    main()
