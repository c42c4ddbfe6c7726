"""The config `constraint-ladder`: its parameters, its cells and its rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from logicbench.configs.constraint_ladder.domains import DEFAULT_DOMAINS, DOMAINS
from logicbench.configs.constraint_ladder.puzzle import CONFIG, EXPLAIN, SOLVE, Puzzle, rule_id
from logicbench.configs.ladder import SHARED, Address, Ladder, address_in, rungs
from logicbench.constraints.labels import WITNESS
from logicbench.constraints.rows import COLUMNS as PROBLEM_COLUMNS
from logicbench.constraints.rows import to_row
from logicbench.core.checks import one_of, some_of
from logicbench.core.parameters import SPLITS, Parameter, with_defaults
from logicbench.core.randomness import RandomStream, pick, stream

VERSION = 1
"""A released seed gives the same rows for good, so version 1 must not change."""

COLUMNS = {
    **PROBLEM_COLUMNS,
    "task": "string",
    "most_rules": "int64",
    "conflict": "list",
    "prompt": "string",
    "benchmark": "string",
    "seed": "int64",
    "index": "int64",
    "split": "string",
    "generator_version": "int64",
}

_NEVER_REPEATS_FROM = 20
"""From this size on, the numbering of the unknowns alone keeps any two draws apart."""

MIN_SIZE, MAX_SIZE = 10, 1000
PARAMETERS = {
    "task": Parameter(SOLVE, "solve or explain (default: solve)"),
    "size": Parameter(
        (10, 20, 40, 80, 160, 320),
        f"unknowns in a problem, {MIN_SIZE} to {MAX_SIZE} (default: 10,20,40,80,160,320)",
    ),
    "domains": Parameter(
        None, "problem domains, with commas between (default: all for solve, parity for explain)"
    ),
}


class ConstraintCell(NamedTuple):
    task: str
    domain: str
    size: int

    @property
    def rung(self) -> int:
        return self.size

    @property
    def track(self) -> tuple[tuple[str, str], ...]:
        return ()

    @property
    def label(self) -> str:
        return f"{self.task}-{self.domain}-s{self.size}"


@dataclass(frozen=True)
class ConstraintLadderParameters:
    task: str
    size: tuple[int, ...]
    domains: tuple[str, ...]

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        values = with_defaults(given, PARAMETERS)
        task = one_of("task", values["task"], DOMAINS)
        domains = DEFAULT_DOMAINS[task] if values["domains"] is None else values["domains"]
        return cls(
            task=task,
            size=rungs("size", values["size"], MIN_SIZE, MAX_SIZE),
            domains=some_of("domains", f"{task} domain", domains, DOMAINS[task]),
        )

    def cells(self) -> list[ConstraintCell]:
        return [
            ConstraintCell(self.task, domain, size) for size in self.size for domain in self.domains
        ]


class ConstraintLadderSource(Ladder):
    name = id_prefix = CONFIG
    kind_name = "constraint_ladder"
    rung_name = "size"
    columns = COLUMNS
    accepted = SHARED | PARAMETERS
    version = VERSION
    limits = (MIN_SIZE, MAX_SIZE)

    def read(self, given: Mapping[str, Any]) -> None:
        self.parameters = ConstraintLadderParameters.read(given)
        if self.parameters.task == EXPLAIN:
            self.kind_name = ExplainLadderSource.kind_name

    @classmethod
    def cell_parameters(cls, label: str, folder: Path) -> dict[str, Any] | None:
        found = re.fullmatch(r"(?P<task>[a-z]+)-(?P<domains>[a-z_]+)-s(?P<size>[0-9]{1,9})", label)
        return found.groupdict() | {"size": int(found["size"])} if found else None

    @classmethod
    def parameters_in(cls, ids: Sequence[str]) -> dict[str, Any]:
        addresses = filter(None, map(address_in, ids))
        cells = [cls.cell_parameters(address.cell, Path()) or {} for address in addresses]
        named = {cell["domains"] for cell in cells if cell.get("task") == EXPLAIN}
        implied = super().parameters_in(ids)
        if named.difference(DEFAULT_DOMAINS[EXPLAIN]):
            implied["domains"] = sorted(named)
        return implied

    def row_in(self, cell: ConstraintCell, index: int) -> dict[str, Any]:
        return make_row(cell, self.seed, self.split, index)


class ExplainLadderSource(ConstraintLadderSource):
    """The Hub package has a static config of this name, so a registered repo must know it too."""

    name = "constraint-ladder-explain"
    kind_name = "constraint_ladder_explain"

    def read(self, given: Mapping[str, Any]) -> None:
        super().read({"task": EXPLAIN, **given})


def make_row(cell: ConstraintCell, seed: int, split: str, index: int) -> dict[str, Any]:
    split = one_of("split", split, SPLITS)
    address = Address(CONFIG, split, cell.label, seed, index)
    puzzle = _draw(cell, split, stream(VERSION, *address))
    prompt = f"{puzzle.description}\n\n{puzzle.request}"
    spec = {
        "id": address.row_id(prompt),
        "domain": cell.domain,
        "size": cell.size,
        "nl_description": puzzle.description,
        "variables": list(puzzle.domains),
        "domains": puzzle.domains,
        "constraints": puzzle.constraints,
        "feasible": puzzle.witness is not None,
        WITNESS: puzzle.witness,
    }
    return to_row(spec) | {
        "file": None,
        "task": cell.task,
        "most_rules": puzzle.most_rules,
        "conflict": None if puzzle.conflict is None else list(map(rule_id, puzzle.conflict)),
        "prompt": prompt,
        "benchmark": CONFIG,
        "seed": seed,
        "index": index,
        "split": split,
        "generator_version": VERSION,
    }


def _draw(cell: ConstraintCell, split: str, random: RandomStream) -> Puzzle:
    """The smallest problems can come up twice, so each belongs to the split that its text hashes to.

    That holds for every seed. One draw in three fits, so this takes three on average.
    """
    while True:
        puzzle = DOMAINS[cell.task][cell.domain].draw(cell.size, random)
        if cell.size >= _NEVER_REPEATS_FROM or pick(stream(puzzle.description), SPLITS) == split:
            return puzzle
