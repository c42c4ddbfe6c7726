"""The ladders. Rows are dealt over the cells in turn, so a row is the same whichever other cells are chosen."""

import copy
import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, Self

from logicbench.configs.source import ENDLESS, Source
from logicbench.constraints import ladder as constraint_ladder
from logicbench.core.checks import integer, one_of
from logicbench.core.errors import InputError
from logicbench.core.ladders import ROWS_PER_CELL, SPLITS, TEST, TRAIN
from logicbench.core.seeds import DEFAULT_SEED, checked_seed
from logicbench.scoring.kinds import KINDS
from logicbench.worlds import ladder as world_ladder
from logicbench.worlds.ladder.families import least_context

_SHARED = ("seed", "count", "split")

_TOKENS_IN_MEMORY = 3_000_000  # a world's row takes about ten bytes for each token of its prompt


class Cell(Protocol):
    @property
    def rung(self) -> int: ...

    @property
    def label(self) -> str: ...


class Ladder(Source):
    splits = SPLITS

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

    @property
    def rung_name(self) -> str:
        """The parameter that lists the rungs, and the column that holds a row's."""
        return str(self.kind.rung)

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

    def place_of(self, position: int) -> tuple[Cell, int]:
        """The cell of the row at `position`, and its index there."""
        index, number = divmod(position, len(self.cells))
        return self.cells[number], index

    def row(self, position: int) -> dict[str, Any]:
        return self.row_in(*self.place_of(position))

    def index_of(self, id_: str) -> int | None:
        prefix = f"{self.kind.marks['benchmark']}-{self.split}"
        pattern = rf"{prefix}-(?P<cell>.+)-{self.seed}-(?P<index>[0-9]{{1,19}})-[0-9a-f]+"
        found = re.fullmatch(pattern, id_)
        if not found or found["cell"] not in self._numbers:
            return None
        position = int(found["index"]) * len(self.cells) + self._numbers[found["cell"]]
        return position if position < (self.count or ENDLESS) else None


class WorldLadder(Ladder):
    name = "world-ladder"
    kind = KINDS["world_ladder"]
    columns = world_ladder.COLUMNS
    parameter_names = (*_SHARED, *world_ladder.DEFAULTS)
    version = world_ladder.VERSION

    def read(self, given: Mapping[str, Any]) -> None:
        self.parameters = world_ladder.Parameters.read(given)
        most_tokens = max(
            cell.context or least_context(cell.family, cell.depth)
            for cell in self.parameters.cells()
        )
        self.rows_in_memory = max(1, min(Source.rows_in_memory, _TOKENS_IN_MEMORY // most_tokens))

    def row_in(self, cell: world_ladder.Cell, index: int) -> dict[str, Any]:
        return world_ladder.make_row(cell, self.seed, self.split, index)


class ConstraintLadder(Ladder):
    name = "constraint-ladder"
    kind = KINDS["constraint_ladder"]
    columns = constraint_ladder.COLUMNS
    parameter_names = (*_SHARED, *constraint_ladder.DEFAULTS)
    version = constraint_ladder.VERSION

    def read(self, given: Mapping[str, Any]) -> None:
        self.parameters = constraint_ladder.Parameters.read(given)
        if self.parameters.task == constraint_ladder.EXPLAIN:
            self.kind = KINDS["constraint_ladder_explain"]

    def row_in(self, cell: constraint_ladder.Cell, index: int) -> dict[str, Any]:
        return constraint_ladder.make_row(cell, self.seed, self.split, index)


class ExplainLadder(ConstraintLadder):
    """The Hub package has a static config of this name, so a registered repo must know it too."""

    name = "constraint-ladder-explain"

    def read(self, given: Mapping[str, Any]) -> None:
        super().read({"task": constraint_ladder.EXPLAIN, **given})
