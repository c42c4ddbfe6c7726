"""The seed and the count, which every generated config takes."""

from logicbench.core.checks import integer
from logicbench.core.errors import InputError

DEFAULT_SEED = 20260922
DEFAULT_COUNT = 100


def checked_seed(seed: object) -> int:
    return integer("seed", seed, 0, 2**63 - 1)


def seed_and_count(seed: object, count: object) -> tuple[int, int | None]:
    checked = checked_seed(seed)
    if count is None and checked == DEFAULT_SEED:
        raise InputError(
            f"count=None streams without end, and the default seed {DEFAULT_SEED} is the test set; pass another seed"
        )
    return checked, None if count is None else integer("count", count, 1)
