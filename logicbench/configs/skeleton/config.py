"""The config `logic-skeleton`, and its two longer forms."""

from collections.abc import Mapping
from typing import Any

from logicbench.configs.skeleton import forecast
from logicbench.configs.skeleton import rows as world_rows
from logicbench.configs.skeleton.generator import GENERATOR_VERSION, generate
from logicbench.configs.skeleton.grading import SKELETON_KIND
from logicbench.configs.skeleton.parameters import PARAMETERS, SkeletonParameters
from logicbench.configs.skeleton.skeleton import make_skeleton
from logicbench.configs.source import Source
from logicbench.core.collector import collector_paused


class Worlds(Source):
    name = "logic-skeleton"
    kind = SKELETON_KIND
    columns = world_rows.COLUMNS
    accepted = PARAMETERS
    version = GENERATOR_VERSION

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.parameters = SkeletonParameters(given)
        self.count = self.parameters.count
        forecast.warn_of_late_proofs(self.parameters)

    def check_ahead(self) -> None:
        forecast.check_ahead(self.parameters)

    def identity(self) -> dict[str, Any]:
        return vars(self.parameters)

    def row(self, position: int) -> dict[str, Any]:
        with collector_paused():
            return world_rows.to_row(generate(self.parameters, position))

    def skeleton(self, position: int) -> dict[str, Any]:
        return make_skeleton(self.parameters, position)

    def most_rows_in_a_shard(self) -> int:
        """As many steps and entities as a thousand default worlds have."""
        bulk = self.parameters.simulation_steps + self.parameters.entity_count
        return max(1, min(1000, 1_200_000 // bulk))


class MediumWorlds(Worlds):
    """The Hub package has static configs of this name and the next, so a registered repo must know them too."""

    name = "logic-skeleton-medium"

    def __init__(self, given: Mapping[str, Any]) -> None:
        super().__init__({"length": self.name.rpartition("-")[2], **given})


class LongWorlds(MediumWorlds):
    name = "logic-skeleton-long"
