"""The config `constraint-ladder`."""

from collections.abc import Mapping
from typing import Any

from logicbench.configs import constraint_ladder
from logicbench.configs.constraint_ladder.grading import EXPLAIN_KIND, SOLVE_KIND
from logicbench.configs.ladder import SHARED, Ladder
from logicbench.scoring.kind import Kind


class ConstraintLadder(Ladder):
    name = "constraint-ladder"
    kind: Kind = SOLVE_KIND
    columns = constraint_ladder.COLUMNS
    accepted = SHARED | constraint_ladder.PARAMETERS
    version = constraint_ladder.VERSION

    def read(self, given: Mapping[str, Any]) -> None:
        self.parameters = constraint_ladder.ConstraintLadderParameters.read(given)
        if self.parameters.task == constraint_ladder.EXPLAIN:
            self.kind = EXPLAIN_KIND

    def row_in(self, cell: constraint_ladder.ConstraintCell, index: int) -> dict[str, Any]:
        return constraint_ladder.make_row(cell, self.seed, self.split, index)


class ExplainLadder(ConstraintLadder):
    """The Hub package has a static config of this name, so a registered repo must know it too."""

    name = "constraint-ladder-explain"

    def read(self, given: Mapping[str, Any]) -> None:
        super().read({"task": constraint_ladder.EXPLAIN, **given})
