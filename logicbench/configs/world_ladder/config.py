"""The config `world-ladder`, and its parameters, checked and put in one canonical form."""

import math
import numbers
import re
import warnings
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, Self

from logicbench.configs.ladder import MAX_CELLS, SHARED, Ladder, one_or_more, rungs
from logicbench.configs.source import Source
from logicbench.configs.world_ladder.families import DEFAULT_FAMILIES, FAMILIES
from logicbench.configs.world_ladder.generator import (
    COLUMNS,
    CONFIG,
    VERSION,
    WorldCell,
    make_row,
)
from logicbench.configs.world_ladder.style import BUILT_IN, Style
from logicbench.configs.world_ladder.style_checks import check_covers
from logicbench.configs.world_ladder.style_files import DEFINITION, locate_styles, open_styles
from logicbench.core.checks import listed, shown, some_of
from logicbench.core.errors import InputError
from logicbench.core.parameters import SPLITS, TRAIN, Parameter, with_defaults

MAX_DEPTH = 16_384
MAX_CONTEXT = 1_000_000

_TOKENS_IN_MEMORY = 3_000_000  # a world's row takes about ten bytes for each token of its prompt

PARAMETERS = {
    "depth": Parameter(
        tuple(2**power for power in range(11)),
        f"events in a proof, 1 to {MAX_DEPTH} (default: 1,2,4 and so on to 1024)",
    ),
    "context": Parameter(None, "tokens in a prompt, such as 8k,32k (default: as few as fit)"),
    "families": Parameter(
        DEFAULT_FAMILIES, "question families, with commas between (default: all)"
    ),
    "style": Parameter(
        None,
        f"the words, with commas between: {listed(BUILT_IN)} or a TOML file (default: plain)",
        locate=locate_styles,
    ),
}

_CONTEXT = re.compile(
    r"""
    (?P<number> [0-9]{1,12} (?: \.[0-9]{1,6} )? )   # 8000, 8 or 1.5
    (?P<unit> [km]? )
    """,
    re.VERBOSE,
)
_CELL_LABEL = re.compile(
    r"""
    (?P<family> [a-z_]+ ) -d (?P<depth> [0-9]{1,9} )    # number-d16
    (?: -c (?P<context> [0-9]{1,9} ) )?                 # -c8000
    (?: - (?P<style> [\w-]+ ) )?                        # -brief
    """,
    re.VERBOSE,
)
_UNITS = {"": 1, "k": 1_000, "m": 1_000_000}
_CONTEXTS_ACCEPTED = f'a number of tokens from 1 to {MAX_CONTEXT:,}, such as 8000, "8k" or "1m"'


@dataclass(frozen=True)
class WorldLadderParameters:
    depth: tuple[int, ...]
    context: tuple[int | None, ...] | None
    families: tuple[str, ...]
    style: tuple[Style, ...] | None

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> "WorldLadderParameters":
        values = with_defaults(given, PARAMETERS)
        parameters = cls(
            rungs("depth", values["depth"], 1, MAX_DEPTH),
            _contexts(values["context"]),
            _families(values["families"]),
            None if values["style"] is None else open_styles(values["style"]),
        )
        for style in parameters.style or ():
            for family in parameters.families:
                check_covers(style, family)
        parameters._check_fit()
        return parameters

    def cells(self) -> list[WorldCell]:
        """The cells whose depth fits their context, lowest rung first."""
        return [cell for cell in self._combinations() if cell.fits]

    def _combinations(self) -> list[WorldCell]:
        count = math.prod(len(values) for values in vars(self).values() if values)
        if count > MAX_CELLS:
            raise InputError(
                f"these depths, contexts, families and styles make {count:,} cells, and a ladder "
                f"may have {MAX_CELLS:,}; choose fewer"
            )
        return [
            WorldCell(family, depth, context, style)
            for depth in self.depth
            for context in self.context or [None]
            for style in self.style or [None]
            for family in self.families
        ]

    def _check_fit(self) -> None:
        combinations = self._combinations()
        left_out = [cell for cell in combinations if not cell.fits]
        if len(left_out) == len(combinations):
            raise _nothing_fits(left_out)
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


def _nothing_fits(cells: list[WorldCell]) -> InputError:
    context = max(cell.context or 0 for cell in cells)
    nearest = min(cells, key=lambda cell: (cell.depth, cell.min_context))
    needed = nearest.min_context
    remedies = [f"a context of {needed:,} or more"] if needed <= MAX_CONTEXT else ["no context"]
    depths = range(1, MAX_DEPTH + 1)
    deepest = bisect_right(depths, context, key=lambda at: replace(nearest, depth=at).min_context)
    if deepest:
        remedies.append(f"a depth of at most {deepest:,}")
    style = f" in the style {nearest.style.name}" if nearest.style else ""
    return InputError(
        f"depth {nearest.depth:,} cannot fit a context of {context:,} tokens; "
        f"accepted for the family {nearest.family}{style}: {', or '.join(remedies)}"
    )


def _contexts(value: object) -> tuple[int | None, ...] | None:
    """Among several contexts, None stands for rows that are as short as their depth allows."""
    contexts = one_or_more("context", value, _context, _CONTEXTS_ACCEPTED)
    return tuple(context or None for context in contexts) if any(contexts) else None


def _context(value: object) -> int:
    """0 is for no context."""
    if value is None or str(value).strip().lower() == "none":
        return 0
    tokens = Decimal(0)
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        tokens = Decimal(int(value))
    elif isinstance(value, str) and (match := _CONTEXT.fullmatch(value.strip().lower())):
        tokens = Decimal(match["number"]) * _UNITS[match["unit"]]
    if not 1 <= tokens <= MAX_CONTEXT or tokens != int(tokens):
        raise InputError(f"context must be {_CONTEXTS_ACCEPTED}; got {shown(value)}")
    return int(tokens)


class WorldLadderSource(Ladder):
    name = id_prefix = CONFIG
    kind_name = "world_ladder"
    rung_name = "depth"
    columns = COLUMNS
    accepted = SHARED | PARAMETERS
    version = VERSION
    limits = (1, MAX_DEPTH)

    def read(self, given: Mapping[str, Any]) -> None:
        self.parameters = WorldLadderParameters.read(given)
        max_tokens = max(cell.context or cell.min_context for cell in self.parameters.cells())
        self.rows_in_memory = max(1, min(Source.rows_in_memory, _TOKENS_IN_MEMORY // max_tokens))

        self._styles: tuple[Style, ...] = self.parameters.style or ()
        if self._styles:
            self.columns = COLUMNS | {"style": "string"}
        if self.files():
            self.columns = self.columns | {DEFINITION: "string"}
        self._held_out = [style.name for style in self._styles if style.definition.get("held_out")]
        if self._held_out:
            self.splits = [split for split in SPLITS if split != TRAIN]
        self._check_split(self.split)

    def identity(self) -> dict[str, Any]:
        """With no style it is as released. A user's style is given as its name in `files`."""
        identity = super().identity()
        del identity["style"]
        if self._styles:
            identity["style"] = tuple(map(_stored_as, self._styles))
        return identity

    def files(self) -> dict[str, bytes]:
        return {_stored_as(style): style.file for style in self._styles if not style.is_built_in}

    @classmethod
    def cell_parameters(cls, label: str, folder: Path) -> dict[str, Any] | None:
        if not (found := _CELL_LABEL.fullmatch(label)):
            return None
        style = found["style"]
        if style and style not in BUILT_IN:
            style = folder / f"{style}.toml"
        context = found["context"] and int(found["context"])
        depth = int(found["depth"])
        return {"families": found["family"], "depth": depth, "context": context, "style": style}

    def in_split(self, split: str) -> Self:
        self._check_split(split)
        return super().in_split(split)

    def row_in(self, cell: WorldCell, index: int) -> dict[str, Any]:
        # Beside a user's style, a built-in one has a null definition.
        return dict.fromkeys(self.columns) | make_row(cell, self.seed, self.split, index)

    def _check_split(self, split: str) -> None:
        if split not in self.splits:
            raise InputError(
                f"the style {self._held_out[0]} is held out, so that no model trains on it; "
                f"choose another style, or the split {' or '.join(self.splits)}"
            )


def _stored_as(style: Style) -> str:
    return style.name if style.is_built_in else f"{style.name}.toml"
