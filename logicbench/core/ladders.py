"""What both ladders share: their splits, their lists of rungs and their ids."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from logicbench.core.checks import integer, shown
from logicbench.core.errors import InputError

TEST, VALIDATION, TRAIN = SPLITS = ("test", "validation", "train")
ROWS_PER_CELL = 4
"""What the default `count` gives to each cell."""

_WHOLE_NUMBER = re.compile(r"\s*[0-9]{1,18}\s*")


class Address(NamedTuple):
    """All that decides one row of a ladder."""

    config: str
    split: str
    cell: str  # the cell's label, such as "number-d16"
    seed: int
    number: int  # the row's `index` within its cell

    def row_id(self, prompt: str) -> str:
        digest = hashlib.sha256(prompt.encode()).hexdigest()[:12]
        return f"{self.config}-{self.split}-{self.cell}-{self.seed}-{self.number}-{digest}"


def one_or_more(
    name: str, value: object, read: Callable[[object], int], accepted: str
) -> tuple[int, ...]:
    """One value, a list or text with commas, in rising order and with no repeats."""
    if isinstance(value, str) and re.search(r",0[0-9]{2}\b", value):
        raise InputError(
            f"in {name}, commas separate values, so write 1024 and not 1,024; got {shown(value)}"
        )
    if isinstance(value, str):
        items: list[object] = list(value.split(","))
    elif isinstance(value, Iterable) and not isinstance(value, Mapping | bytes):
        items = list(value)
    else:
        items = [value]
    if not items:
        raise InputError(f"{name} must be {accepted}, or a list of one or more; got {shown(value)}")
    return tuple(sorted({read(item) for item in items}))


def rungs(name: str, value: object, low: int, high: int) -> tuple[int, ...]:
    def read(item: object) -> int:
        if isinstance(item, str) and _WHOLE_NUMBER.fullmatch(item):
            item = int(item)
        return integer(name, item, low, high)

    return one_or_more(name, value, read, f"an integer from {low:,} to {high:,}")
