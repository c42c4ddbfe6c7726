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
SPLIT_OR_TRAIN = Parameter(
    TRAIN, "test, validation or train (default: test for a run or a batch, and otherwise train)"
)


def with_defaults(given: Mapping[str, Any], accepted: Mapping[str, Parameter]) -> dict[str, Any]:
    for name in given:
        one_of("parameter", name, accepted)
    return {name: given.get(name, parameter.default) for name, parameter in accepted.items()}


def checked_seed(seed: object) -> int:
    return integer("seed", seed, 0, 2**63 - 1)


def checked_count(count: object, split: str) -> int | None:
    if count is None and split != TRAIN:
        raise InputError(
            f"count=None has no end, and only the train split can be endless; got split={split!r}"
        )
    return None if count is None else integer("count", count, 1)


def split_key(split: str) -> tuple[str, ...]:
    """What a split adds to the ids and random streams of a config whose first rows were all `train`."""
    return () if split == TRAIN else (split,)


def split_in(id_: str) -> str:
    """The split of the generated row with this id."""
    return next((split for split in (TEST, VALIDATION) if f"-{split}-" in id_), TRAIN)
