"""The configs by name, and which kind of row a row is. Each benchmark has a package here."""

import pkgutil
import warnings
from collections import UserDict
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from logicbench.core.checks import listed, one_of, shown, suggestion
from logicbench.core.columns import Row, describe, optional
from logicbench.core.errors import InputError

if TYPE_CHECKING:
    from logicbench.configs.source import Source
    from logicbench.scoring.kind import Kind

T = TypeVar("T")


class _ImportedOnUse(UserDict[str, T]):
    """Each value is given as "module:name", so that a command imports only the configs it uses."""

    def __getitem__(self, key: str) -> T:
        value = self.data[key]
        if isinstance(value, str):
            value = self.data[key] = pkgutil.resolve_name(f"{__name__}.{value}")
        return value


_CONFIGS: dict[str, Any] = {
    "default": "problems.config:Problems",
    "logic-skeleton": "skeleton.config:Worlds",
    "logic-skeleton-medium": "skeleton.config:MediumWorlds",
    "logic-skeleton-long": "skeleton.config:LongWorlds",
    "generated-constraints": "problems.config:GeneratedProblems",
    "world-ladder": "world_ladder.config:WorldLadderSource",
    "constraint-ladder": "constraint_ladder.config:ConstraintLadderSource",
    "constraint-ladder-explain": "constraint_ladder.config:ExplainLadderSource",
}
_KINDS: dict[str, Any] = {
    "logic_skeleton": "skeleton.grading:SKELETON_KIND",
    "world_ladder": "world_ladder.grading:WORLD_LADDER_KIND",
    "minimal_core": "problems.grading:PROBLEM_KIND",
    "constraint_ladder": "constraint_ladder.grading:SOLVE_KIND",
    "constraint_ladder_explain": "constraint_ladder.grading:EXPLAIN_KIND",
}
CONFIGS: Mapping[str, "type[Source]"] = _ImportedOnUse(_CONFIGS)
KINDS: Mapping[str, "Kind"] = _ImportedOnUse(_KINDS)


def config_named(name: object) -> "type[Source]":
    return CONFIGS[one_of("config", name, CONFIGS)]


def open_config(name: object, parameters: Mapping[str, Any]) -> "Source":
    """Every config takes `split`, though on `default` it can only be "train"."""
    config, given = config_named(name), dict(parameters)
    if len(config.splits) == 1 and (split := given.pop("split", config.split)) != config.split:
        raise InputError(
            f"unknown split {shown(split)}; accepted: {config.split}, as the default config is one fixed set"
        )
    return config(given)


def generate_worlds(**parameters: Any) -> Iterator[dict[str, Any]]:
    """The rows of `logic-skeleton`, as dicts.

    Takes `seed`, `count` (None is endless), `split` (by default, train), `length`, `entity_count`,
    `simulation_steps`, `families` and `unknown_fraction`.
    """
    return open_config("logic-skeleton", parameters).rows()


def kind_of(row: Row) -> "Kind":
    if any(isinstance(row.get(column), Mapping) for column in ("answer", "feasible")):
        raise InputError(
            'this holds whole columns and not one row; from pandas, save with orient="records", lines=True'
        )
    named = optional(row, "benchmark")  # null in a table that mixes configs
    if named is not None:
        for kind in KINDS.values():
            if kind.marks and all(row.get(column) == mark for column, mark in kind.marks.items()):
                return kind
        if not _is_from_first_release(row):
            raise _unknown_kind(row)
    for kind in KINDS.values():
        if kind.holds_unmarked(row):
            if named is not None:
                warnings.warn(
                    f"benchmark={shown(named)} is no kind of row that logicbench knows, so the column is "
                    f"taken for your own, and these rows are scored as {kind.name}",
                    stacklevel=1,
                )
            return kind
    if named is not None:
        raise _unknown_kind(row)
    columns = listed([str(column) for column in row]) or "none"
    raise InputError(f"{describe(row)} is not from a logicbench dataset; its columns are {columns}")


def kind_named(name: str) -> "Kind":
    """The kind of a stored result."""
    if name not in KINDS:
        raise InputError(
            f"unknown kind of row {shown(name)}; this logicbench knows {listed(KINDS)}, so upgrade it"
        )
    return KINDS[name]


def _is_from_first_release(row: Row) -> bool:
    """Those rows have no `benchmark` column, so their users were free to add one.

    Every later row has a `generator_version`. Of the first ones, only worlds do.
    """
    is_world = optional(row, "entity_count") is not None
    return is_world or optional(row, "generator_version") is None


def _unknown_kind(row: Row) -> InputError:
    known = [kind.marks for kind in KINDS.values() if kind.marks]
    columns = dict.fromkeys(["benchmark", *(column for marks in known for column in marks)])
    given = {column: row[column] for column in columns if optional(row, column) is not None}

    def spelt(marks: Row) -> str:
        return " with ".join(f"{column}={shown(value)}" for column, value in marks.items())

    others = [marks["benchmark"] for marks in known if marks["benchmark"] != row["benchmark"]]
    hint = suggestion(row["benchmark"], others)
    return InputError(
        f"{describe(row)} is of an unknown kind, {spelt(given)}{hint}; accepted: "
        f"{', '.join(map(spelt, known))}. If a newer logicbench made it, upgrade"
    )
