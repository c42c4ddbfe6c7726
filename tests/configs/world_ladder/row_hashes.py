"""Prints a hash of each family's pinned rows. It needs only the standard library."""

import hashlib
import json

from logicbench.configs.world_ladder.families import DEFAULT_FAMILIES
from logicbench.configs.world_ladder.generator import WorldCell, make_row

# A depth, a context, a seed, a split and an index.
PINNED = [
    *[(depth, None, 20260922, "test", 0) for depth in (*range(1, 25), 32, 64, 256)],
    (1, 600, 20260922, "test", 3),
    (2, 4000, 7, "validation", 1),
    (33, 16_000, 2**63 - 1, "train", 10**9),
]


def hashes():
    """Covers every column."""
    by_family = {}
    for family in DEFAULT_FAMILIES:
        rows = [
            make_row(WorldCell(family, depth, context), *rest) for depth, context, *rest in PINNED
        ]
        by_family[family] = hashlib.sha256(json.dumps(rows).encode()).hexdigest()
    return by_family


if __name__ == "__main__":
    print(json.dumps(hashes(), indent=4))
