"""What the ladders share: their rungs, their ids, and how rows are dealt over their cells."""

import copy
import hashlib
import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from logicbench.configs import CONFIGS
from logicbench.configs.source import ENDLESS, Source
from logicbench.core.checks import integer, one_of, shown
from logicbench.core.errors import InputError
from logicbench.core.parameters import (
    COUNT,
    DEFAULT_SEED,
    SEED,
    SPLIT,
    SPLITS,
    TEST,
    checked_count,
    checked_seed,
)

ROWS_PER_CELL = 4
"""What the default `count` gives to each cell."""

MAX_CELLS = 100_000
"""Enough for every depth of every family."""

_ID = re.compile(
    r"""
    ([a-z]+-ladder) - (test|validation|train)    # world-ladder-test
    - (.+) - ([0-9]{1,19}) - ([0-9]{1,19})       # the cell, the seed and the index
    - [0-9a-f]+                                  # a hash of the prompt
    """,
    re.VERBOSE,
)
_WHOLE_NUMBER = re.compile(r"\s*[0-9]{1,18}\s*")


class Address(NamedTuple):
    """All that decides one row of a ladder."""

    config: str
    split: str
    cell: str  # the cell's label, such as "number-d16"
    seed: int
    number: int  # the row's `index` within its cell

    def __str__(self) -> str:
        return f"{self.config}-{self.split}-{self.cell}-{self.seed}-{self.number}"

    def row_id(self, prompt: str) -> str:
        return f"{self}-{hashlib.sha256(prompt.encode()).hexdigest()[:12]}"


def address_in(id_: str) -> Address | None:
    """Parses the id of a ladder's row. Returns None for any other id."""
    found = _ID.fullmatch(id_)
    if not found:
        return None
    config, split, cell, seed, index = found.groups()
    return Address(config, split, cell, int(seed), int(index))


def row_with_id(id_: str, folder: Path) -> dict[str, Any] | None:
    """Makes a ladder's row from its id alone, if it is one. A user's style must be in `folder`."""
    address = address_in(id_)
    config = address and CONFIGS.get(address.config)
    if not (address and config and issubclass(config, Ladder)):
        return None
    parameters = config.cell_parameters(address.cell, folder)
    if parameters is None:
        return None
    ladder = config(parameters | {"seed": address.seed, "split": address.split})
    row = ladder.row_in(ladder.cells[0], address.number)
    return row if row["id"] == id_ else None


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
        items = list(islice(value, MAX_CELLS + 1))
    else:
        items = [value]
    if not items:
        raise InputError(f"{name} must be {accepted}, or a list of one or more; got {shown(value)}")
    if len(items) > MAX_CELLS:
        raise InputError(
            f"{name} has over {MAX_CELLS:,} values, the most cells that a ladder may have"
        )
    return tuple(sorted({read(item) for item in items}))


def rungs(name: str, value: object, low: int, high: int) -> tuple[int, ...]:
    def read(item: object) -> int:
        if isinstance(item, str) and _WHOLE_NUMBER.fullmatch(item):
            item = int(item)
        return integer(name, item, low, high)

    return one_or_more(name, value, read, f"an integer from {low:,} to {high:,}")


SHARED = {"seed": SEED, "count": COUNT, "split": SPLIT}
"""The parameters of every ladder. The default `count` follows from the cells."""


class LadderCell(Protocol):
    @property
    def rung(self) -> int: ...

    @property
    def label(self) -> str: ...

    @property
    def track(self) -> tuple[tuple[str, str], ...]:
        """Its context and style, if it has them. Each track has a horizon of its own."""


class Ladder(Source):
    """Rows go to the cells in turn, so a row is the same whichever other cells are chosen."""

    splits: Sequence[str] = SPLITS

    id_prefix: ClassVar[str]
    rung_name: ClassVar[str]
    """The parameter that lists the rungs, and the column that holds a row's rung."""
    limits: ClassVar[tuple[int, int]]
    """The lowest and the highest rung that it has."""
    parameters: Any
    cells: Sequence[LadderCell]

    def __init__(self, given: Mapping[str, Any]) -> None:
        for name in given:
            one_of(f"parameter for {self.name}:", name, self.accepted)
        self.seed = checked_seed(given.get("seed", DEFAULT_SEED))
        self.split = one_of("split", given.get("split", TEST), SPLITS)
        self.read({name: value for name, value in given.items() if name not in SHARED})
        self.cells = self.parameters.cells()
        self.count = checked_count(given.get("count", ROWS_PER_CELL * len(self.cells)), self.split)
        self._numbers = {cell.label: number for number, cell in enumerate(self.cells)}

    @property
    def rungs(self) -> tuple[int, ...]:
        return tuple(vars(self.parameters)[self.rung_name])

    @classmethod
    @abstractmethod
    def cell_parameters(cls, label: str, folder: Path) -> dict[str, Any] | None:
        """The parameters that choose just the cell with this label, or None if no cell can have it."""

    @abstractmethod
    def read(self, given: Mapping[str, Any]) -> None:
        """Sets `parameters` from the ladder's own, and all that follows from them."""

    @abstractmethod
    def row_in(self, cell: Any, index: int) -> dict[str, Any]: ...

    def identity(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "count": self.count,
            "split": self.split,
            **vars(self.parameters),
        }

    def in_split(self, split: str) -> Self:
        other = copy.copy(self)
        other.split = split
        return other

    def cells_at(self, rung: int) -> Sequence[LadderCell]:
        """The cells that these parameters would have at any rung."""
        return list(replace(self.parameters, **{self.rung_name: (rung,)}).cells())

    def cell_labelled(self, label: str) -> LadderCell | None:
        """The cell with this label, at any rung, if these parameters have it."""
        rung = (self.cell_parameters(label, Path()) or {}).get(self.rung_name, 0)
        lowest, highest = self.limits
        cells = self.cells_at(rung) if lowest <= rung <= highest else []
        return next((cell for cell in cells if cell.label == label), None)

    def place_of(self, position: int) -> tuple[LadderCell, int]:
        """The cell of the row at `position`, and its index there."""
        index, number = divmod(position, len(self.cells))
        return self.cells[number], index

    def row(self, position: int) -> dict[str, Any]:
        return self.row_in(*self.place_of(position))

    def index_of(self, id_: str) -> int | None:
        address = address_in(id_)
        if not address or address.cell not in self._numbers:
            return None
        if (address.config, address.split, address.seed) != (self.id_prefix, self.split, self.seed):
            return None
        position = address.number * len(self.cells) + self._numbers[address.cell]
        return position if position < (self.count or ENDLESS) else None
