"""What a config takes. Each parameter is a keyword, a task file's key and a flag."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from logicbench.core.checks import integer, one_of
from logicbench.core.errors import InputError

DEFAULT_SEED = 20260922

TEST, VALIDATION, TRAIN = SPLITS = ("test", "validation", "train")


class Parameter(NamedTuple):
    default: Any
    help: str  # for its flag, with the default in words
    parse: Callable[[str], object] = str  # from a flag's text; the config checks the value
    locate: Callable[[Any, Path], object] | None = None  # finds its files from a task file's folder


SEED = Parameter(DEFAULT_SEED, f"default: {DEFAULT_SEED}", int)
COUNT = Parameter(100, "the number of rows (default: 100; on a ladder, 4 for each cell)", int)
SPLIT = Parameter(TEST, "test, validation or train (default: test)")


def with_defaults(given: Mapping[str, Any], accepted: Mapping[str, Parameter]) -> dict[str, Any]:
    for name in given:
        one_of("parameter", name, accepted)
    return {name: given.get(name, parameter.default) for name, parameter in accepted.items()}


def checked_seed(seed: object) -> int:
    return integer("seed", seed, 0, 2**63 - 1)


def seed_and_count(seed: object, count: object) -> tuple[int, int | None]:
    """For a config with one split, whose default seed gives the test set."""
    checked = checked_seed(seed)
    if count is None and checked == DEFAULT_SEED:
        raise InputError(
            f"count=None streams without end, and the default seed {DEFAULT_SEED} is the test set; pass another seed"
        )
    return checked, None if count is None else integer("count", count, 1)
