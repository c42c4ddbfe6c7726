"""The configs by name. Each is a source of rows that any process can rebuild from its parameters."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from logicbench.constraints import rows as problem_rows
from logicbench.constraints.default_set import all_instances, labelled_instances
from logicbench.constraints.folder import problem_files, read_folder
from logicbench.constraints.generated import (
    PROBLEM_GENERATOR_VERSION,
    ProblemParameters,
    generate_problem,
)
from logicbench.core.checks import one_of, suggestion
from logicbench.core.collector import collector_paused
from logicbench.core.errors import InputError
from logicbench.scoring.benchmarks import CONSTRAINTS, WORLDS
from logicbench.worlds import rows as world_rows
from logicbench.worlds.generator import GENERATOR_VERSION, generate
from logicbench.worlds.parameters import Parameters
from logicbench.worlds.skeleton import make_skeleton

ENDLESS = 2**62


class Source(ABC):
    name: ClassVar[str]
    benchmark: ClassVar[str]
    columns: ClassVar[Mapping[str, str]]
    parameter_names: ClassVar[Sequence[str]]
    version: ClassVar[int] = 1
    count: int | None

    @abstractmethod
    def __init__(self, given: Mapping[str, Any]) -> None: ...

    @abstractmethod
    def identity(self) -> dict[str, Any]:
        """All that decides the rows, apart from the code."""

    @abstractmethod
    def row(self, index: int) -> dict[str, Any]: ...

    def index_of(self, id_: str) -> int | None:
        """The one row that could have this id, if any. A generated id ends in its seed, its index and a hash."""
        found = re.fullmatch(rf".*-{self.identity()['seed']}-([0-9]{{1,19}})-[0-9a-f]+", id_)
        return int(found[1]) if found and int(found[1]) < (self.count or ENDLESS) else None

    def prepare(self) -> None:  # noqa: B027
        """Do the work that all rows share, before they are dealt out to processes."""

    def rows(self) -> Iterator[dict[str, Any]]:
        return map(self.row, range(self.count or ENDLESS))

    def skeletons(self) -> Iterator[dict[str, Any]]:
        return map(self.skeleton, range(self.count or ENDLESS))

    def skeleton(self, index: int) -> dict[str, Any]:
        """The row, with anything that it hides."""
        return self.row(index)


class Problems(Source):
    name, benchmark, columns = "default", CONSTRAINTS, problem_rows.COLUMNS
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

    def row(self, index: int) -> dict[str, Any]:
        self.prepare()
        return problem_rows.to_row(self._specs[index])

    def index_of(self, id_: str) -> int | None:
        self.prepare()
        return next((index for index, spec in enumerate(self._specs) if spec["id"] == id_), None)

    def prepare(self) -> None:
        if not self._specs:
            self._specs = (
                read_folder(self._folder, solve=True) if self._files else labelled_instances()
            )


class Worlds(Source):
    name, benchmark, columns = "logic-skeleton", WORLDS, world_rows.COLUMNS
    parameter_names = tuple(vars(Parameters({})))
    version = GENERATOR_VERSION

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.parameters = Parameters(given)
        self.count = self.parameters.count

    def identity(self) -> dict[str, Any]:
        return vars(self.parameters)

    def row(self, index: int) -> dict[str, Any]:
        with collector_paused():
            return world_rows.to_row(generate(self.parameters, index))

    def skeleton(self, index: int) -> dict[str, Any]:
        return make_skeleton(self.parameters, index)


class MediumWorlds(Worlds):
    """The Hub package has static configs of this name and the next, so a registered repo must know them too."""

    name = "logic-skeleton-medium"

    def __init__(self, given: Mapping[str, Any]) -> None:
        super().__init__({"length": self.name.rpartition("-")[2], **given})


class LongWorlds(MediumWorlds):
    name = "logic-skeleton-long"


class GeneratedProblems(Source):
    name, benchmark, columns = "generated-constraints", CONSTRAINTS, problem_rows.COLUMNS
    parameter_names = tuple(vars(ProblemParameters()))
    version = PROBLEM_GENERATOR_VERSION

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.parameters = ProblemParameters.read(given)
        self.count = self.parameters.count

    def identity(self) -> dict[str, Any]:
        return vars(self.parameters)

    def row(self, index: int) -> dict[str, Any]:
        return generate_problem(self.parameters, index)


CONFIGS: Mapping[str, type[Source]] = {
    source.name: source
    for source in (Problems, Worlds, MediumWorlds, LongWorlds, GeneratedProblems)
}


def open_config(name: object, parameters: Mapping[str, Any]) -> Source:
    return CONFIGS[one_of("config", name, CONFIGS)](parameters)


def generate_worlds(**parameters: Any) -> Iterator[dict[str, Any]]:
    """The rows of `logic-skeleton`, as dicts.

    Takes `seed`, `count` (None is endless), `length`, `entity_count`, `simulation_steps`, `families` and
    `unknown_fraction`.
    """
    return Worlds(parameters).rows()
