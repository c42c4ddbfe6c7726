"""The ladders. Rows are dealt over the cells in turn, so a row is the same whichever other cells are chosen."""

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Protocol

from logicbench.configs.source import ENDLESS, Source
from logicbench.core.checks import integer, one_of
from logicbench.core.errors import InputError
from logicbench.core.ladders import ROWS_PER_CELL, SPLITS, TEST, TRAIN
from logicbench.core.seeds import DEFAULT_SEED, checked_seed

_SHARED = ("seed", "count", "split")


class Cell(Protocol):
    @property
    def rung(self) -> int: ...

    @property
    def track(self) -> str:
        """All but the rung: a run climbs each track on its own."""

    @property
    def label(self) -> str: ...


class Ladder(Source):
    splits = SPLITS
    rung_name: ClassVar[str]
    """The parameter that lists the rungs."""

    parameters: Any
    cells: Sequence[Cell]

    def __init__(self, given: Mapping[str, Any]) -> None:
        for name in given:
            one_of(f"parameter for {self.name}:", name, self.parameter_names)
        self.seed = checked_seed(given.get("seed", DEFAULT_SEED))
        self.split = one_of("split", given.get("split", TEST), SPLITS)
        self.read({name: value for name, value in given.items() if name not in _SHARED})
        self.cells = self.parameters.cells()
        count = given.get("count", ROWS_PER_CELL * len(self.cells))
        if count is None and self.split != TRAIN:
            raise InputError(
                f"count=None has no end, and only the train split can be endless; got split={self.split!r}"
            )
        self.count = None if count is None else integer("count", count, 1)
        self._numbers = {cell.label: number for number, cell in enumerate(self.cells)}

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

    def place_of(self, position: int) -> tuple[Cell, int]:
        """The cell of the row at `position`, and its index there."""
        index, number = divmod(position, len(self.cells))
        return self.cells[number], index

    def row(self, position: int) -> dict[str, Any]:
        return self.row_in(*self.place_of(position))

    def index_of(self, id_: str) -> int | None:
        pattern = (
            rf"{self.name}-{self.split}-(?P<cell>.+)-{self.seed}-(?P<index>[0-9]{{1,19}})-[0-9a-f]+"
        )
        found = re.fullmatch(pattern, id_)
        if not found or found["cell"] not in self._numbers:
            return None
        position = int(found["index"]) * len(self.cells) + self._numbers[found["cell"]]
        return position if position < (self.count or ENDLESS) else None
