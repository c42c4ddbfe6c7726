"""The config `world-ladder`, and its parameters, checked and put in one canonical form."""

import numbers
import re
import warnings
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from logicbench.configs.ladder import SHARED, Ladder, one_or_more, rungs
from logicbench.configs.source import Source
from logicbench.configs.world_ladder.families import DEFAULT_FAMILIES, FAMILIES
from logicbench.configs.world_ladder.generator import (
    COLUMNS,
    CONFIG,
    VERSION,
    WorldCell,
    least_context,
    make_row,
)
from logicbench.configs.world_ladder.grading import WORLD_LADDER_KIND
from logicbench.core.checks import listed, shown, some_of
from logicbench.core.errors import InputError
from logicbench.core.parameters import Parameter, with_defaults

MOST_DEPTH = 16_384
MOST_CONTEXT = 1_000_000

_TOKENS_IN_MEMORY = 3_000_000  # a world's row takes about ten bytes for each token of its prompt

PARAMETERS = {
    "depth": Parameter(
        tuple(2**power for power in range(11)),
        f"events in a proof, 1 to {MOST_DEPTH} (default: 1,2,4 and so on to 1024)",
    ),
    "context": Parameter(None, "tokens in a prompt, such as 8k,32k (default: as few as fit)"),
    "families": Parameter(
        DEFAULT_FAMILIES, "question families, with commas between (default: all)"
    ),
}

_CONTEXT = re.compile(
    r"""
    (?P<number> [0-9]{1,12} (?: \.[0-9]{1,6} )? )   # 8000, 8 or 1.5
    (?P<unit> [km]? )
    """,
    re.VERBOSE,
)
_UNITS = {"": 1, "k": 1_000, "m": 1_000_000}
_CONTEXTS_ACCEPTED = f'a number of tokens from 1 to {MOST_CONTEXT:,}, such as 8000, "8k" or "1m"'


@dataclass(frozen=True)
class WorldLadderParameters:
    depth: tuple[int, ...]
    context: tuple[int, ...] | None
    families: tuple[str, ...]

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> "WorldLadderParameters":
        values = with_defaults(given, PARAMETERS)
        parameters = cls(
            rungs("depth", values["depth"], 1, MOST_DEPTH),
            _contexts(values["context"]),
            _families(values["families"]),
        )
        parameters._check_fit()
        return parameters

    def cells(self) -> list[WorldCell]:
        """The cells whose depth fits their context, lowest rung first."""
        return [cell for cell in self._combinations() if cell.fits]

    def _combinations(self) -> list[WorldCell]:
        return [
            WorldCell(family, depth, context)
            for depth in self.depth
            for context in self.context or [None]
            for family in self.families
        ]

    def _check_fit(self) -> None:
        combinations = self._combinations()
        left_out = [cell for cell in combinations if not cell.fits]
        if len(left_out) == len(combinations):
            raise _nothing_fits(self)
        if left_out:
            warnings.warn(
                f"left out {len(left_out)} of {len(combinations)} cells, as their depth cannot fit "
                f"their context: {listed([cell.label for cell in left_out])}",
                stacklevel=3,
            )


def _families(value: object) -> tuple[str, ...]:
    if value is None or (isinstance(value, str) and value == "all"):
        return DEFAULT_FAMILIES
    return some_of("families", "family", value, FAMILIES)


def _nothing_fits(parameters: WorldLadderParameters) -> InputError:
    depth, context = parameters.depth[0], max(parameters.context or ())
    family = min(parameters.families, key=lambda name: least_context(name, depth))
    needed = least_context(family, depth)
    remedies = [f"a context of {needed:,} or more"] if needed <= MOST_CONTEXT else ["no context"]
    if deepest := _deepest(family, context):
        remedies.append(f"a depth of at most {deepest:,}")
    return InputError(
        f"depth {depth:,} cannot fit a context of {context:,} tokens; "
        f"accepted for the family {family}: {', or '.join(remedies)}"
    )


def _deepest(family: str, context: int) -> int:
    """The greatest depth that fits, or 0."""
    depths = range(1, MOST_DEPTH + 1)
    return bisect_right(depths, context, key=lambda depth: least_context(family, depth))


def _contexts(value: object) -> tuple[int, ...] | None:
    return None if value is None else one_or_more("context", value, _context, _CONTEXTS_ACCEPTED)


def _context(value: object) -> int:
    tokens = Decimal(0)
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        tokens = Decimal(int(value))
    elif isinstance(value, str) and (match := _CONTEXT.fullmatch(value.strip().lower())):
        tokens = Decimal(match["number"]) * _UNITS[match["unit"]]
    if not 1 <= tokens <= MOST_CONTEXT or tokens != int(tokens):
        raise InputError(f"context must be {_CONTEXTS_ACCEPTED}; got {shown(value)}")
    return int(tokens)


class WorldLadderSource(Ladder):
    name = CONFIG
    kind = WORLD_LADDER_KIND
    columns = COLUMNS
    accepted = SHARED | PARAMETERS
    version = VERSION
    limits = (1, MOST_DEPTH)

    def read(self, given: Mapping[str, Any]) -> None:
        self.parameters = WorldLadderParameters.read(given)
        most_tokens = max(
            cell.context or least_context(cell.family, cell.depth)
            for cell in self.parameters.cells()
        )
        self.rows_in_memory = max(1, min(Source.rows_in_memory, _TOKENS_IN_MEMORY // most_tokens))

    def row_in(self, cell: WorldCell, index: int) -> dict[str, Any]:
        return make_row(cell, self.seed, self.split, index)
