"""The configs `default` and `generated-constraints`."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from logicbench.configs.problems.default_set import all_instances, labelled_instances
from logicbench.configs.problems.generator import (
    PARAMETERS,
    PROBLEM_GENERATOR_VERSION,
    ProblemParameters,
    generate_problem,
)
from logicbench.configs.source import Source
from logicbench.constraints.folder import problem_files, read_folder
from logicbench.constraints.rows import COLUMNS, to_row
from logicbench.core.checks import suggestion
from logicbench.core.errors import InputError
from logicbench.core.parameters import SPLITS, Parameter


def _locate(problems: object, folder: Path) -> object:
    return folder / Path(problems).expanduser() if isinstance(problems, str) else problems


class Problems(Source):
    name = "default"
    kind_name = "minimal_core"
    columns = COLUMNS
    accepted = {
        "problems": Parameter(None, "a folder of problem files, in place of the 77", locate=_locate)
    }

    def __init__(self, given: Mapping[str, Any]) -> None:
        for key in given:
            if key != "problems":
                elsewhere = " (logic-skeleton and generated-constraints generate rows)"
                hint = suggestion(key, ["problems"]) or elsewhere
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
        return to_row(self._specs[position])

    def index_of(self, id_: str) -> int | None:
        self.prepare()
        return next((index for index, spec in enumerate(self._specs) if spec["id"] == id_), None)

    def prepare(self) -> None:
        if self._specs:
            return
        if self._files:
            self._specs = read_folder(self._folder, solve=True)
        else:
            self._specs = labelled_instances()


class GeneratedProblems(Source):
    name = "generated-constraints"
    kind_name = "minimal_core"
    columns = COLUMNS
    accepted = PARAMETERS
    version = PROBLEM_GENERATOR_VERSION
    splits = SPLITS

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.parameters = ProblemParameters.read(given)
        self.count, self.split = self.parameters.count, self.parameters.split

    def identity(self) -> dict[str, Any]:
        return vars(self.parameters)

    def row(self, position: int) -> dict[str, Any]:
        return generate_problem(self.parameters, position)
