"""The configs that each sit in one band of difficulty, and have one split."""

import hashlib
from collections.abc import Mapping
from typing import Any

from logicbench.configs.source import Source
from logicbench.constraints import rows as problem_rows
from logicbench.constraints.default_set import all_instances, labelled_instances
from logicbench.constraints.folder import problem_files, read_folder
from logicbench.constraints.generated import (
    PROBLEM_GENERATOR_VERSION,
    ProblemParameters,
    generate_problem,
)
from logicbench.core.checks import suggestion
from logicbench.core.collector import collector_paused
from logicbench.core.errors import InputError
from logicbench.scoring.kinds import KINDS
from logicbench.worlds import forecast
from logicbench.worlds import rows as world_rows
from logicbench.worlds.generator import GENERATOR_VERSION, generate
from logicbench.worlds.parameters import Parameters
from logicbench.worlds.skeleton import make_skeleton


class Problems(Source):
    name = "default"
    kind = KINDS["minimal_core"]
    columns = problem_rows.COLUMNS
    parameter_names = ("problems",)

    def __init__(self, given: Mapping[str, Any]) -> None:
        for key in given:
            if key != "problems":
                hint = (
                    suggestion(key, ["problems"])
                    or " (logic-skeleton and generated-constraints generate rows)"
                )
                raise InputError(
                    f"the default config is a fixed set, and takes no {key!r}{hint}; accepted: problems"
                )
        self._folder = given.get("problems")
        self._files = [] if self._folder is None else problem_files(self._folder)
        self.count = len(self._files or all_instances())
        self._specs: list[dict[str, Any]] = []

    def identity(self) -> dict[str, Any]:
        return {
            "problems": {
                path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in self._files
            }
        }

    def row(self, position: int) -> dict[str, Any]:
        self.prepare()
        return problem_rows.to_row(self._specs[position])

    def index_of(self, id_: str) -> int | None:
        self.prepare()
        return next((index for index, spec in enumerate(self._specs) if spec["id"] == id_), None)

    def prepare(self) -> None:
        if not self._specs:
            self._specs = (
                read_folder(self._folder, solve=True) if self._files else labelled_instances()
            )


class Worlds(Source):
    name = "logic-skeleton"
    kind = KINDS["logic_skeleton"]
    columns = world_rows.COLUMNS
    parameter_names = tuple(vars(Parameters({})))
    version = GENERATOR_VERSION

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.parameters = Parameters(given)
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


class GeneratedProblems(Source):
    name = "generated-constraints"
    kind = KINDS["minimal_core"]
    columns = problem_rows.COLUMNS
    parameter_names = tuple(vars(ProblemParameters()))
    version = PROBLEM_GENERATOR_VERSION

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.parameters = ProblemParameters.read(given)
        self.count = self.parameters.count

    def identity(self) -> dict[str, Any]:
        return vars(self.parameters)

    def row(self, position: int) -> dict[str, Any]:
        return generate_problem(self.parameters, position)
