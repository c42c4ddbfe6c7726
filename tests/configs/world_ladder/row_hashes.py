"""Prints a hash of each family's pinned rows. It needs only the standard library.

With the argument `styles`, it prints style_hashes.json.
"""

import hashlib
import json
import sys

from logicbench.configs.world_ladder.families import DEFAULT_FAMILIES
from logicbench.configs.world_ladder.generator import WorldCell, make_row
from logicbench.configs.world_ladder.style import BUILT_IN, built_in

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


def style_hashes():
    """Depth 32 has every kind of statement, and every rule."""
    by_style = {}
    for name in BUILT_IN:
        rows = [
            make_row(WorldCell(family, depth, context, built_in(name)), 20260922, "test", 0)
            for family in DEFAULT_FAMILIES
            for depth, context in [(1, None), (2, None), (8, 4000), (32, None)]
        ]
        by_style[name] = hashlib.sha256(json.dumps(rows).encode()).hexdigest()
    return by_style


if __name__ == "__main__":
    print(json.dumps(style_hashes() if sys.argv[1:] == ["styles"] else hashes(), indent=4))
