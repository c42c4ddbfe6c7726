"""The config `world-ladder`."""

from collections.abc import Mapping
from typing import Any

from logicbench.configs import world_ladder
from logicbench.configs.ladder import SHARED, Ladder
from logicbench.configs.source import Source
from logicbench.configs.world_ladder.families import least_context
from logicbench.configs.world_ladder.grading import WORLD_LADDER_KIND

_TOKENS_IN_MEMORY = 3_000_000  # a world's row takes about ten bytes for each token of its prompt


class WorldLadder(Ladder):
    name = "world-ladder"
    kind = WORLD_LADDER_KIND
    columns = world_ladder.COLUMNS
    accepted = SHARED | world_ladder.PARAMETERS
    version = world_ladder.VERSION

    def read(self, given: Mapping[str, Any]) -> None:
        self.parameters = world_ladder.WorldLadderParameters.read(given)
        most_tokens = max(
            cell.context or least_context(cell.family, cell.depth)
            for cell in self.parameters.cells()
        )
        self.rows_in_memory = max(1, min(Source.rows_in_memory, _TOKENS_IN_MEMORY // most_tokens))

    def row_in(self, cell: world_ladder.WorldCell, index: int) -> dict[str, Any]:
        return world_ladder.make_row(cell, self.seed, self.split, index)
