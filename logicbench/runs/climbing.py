"""Where a row stands on a ladder, and when a climb should stop."""

from dataclasses import dataclass
from typing import NamedTuple

from logicbench.core.checks import shown
from logicbench.core.columns import Row, describe, optional
from logicbench.core.errors import InputError
from logicbench.scoring.kind import Kind


class Place(NamedTuple):
    """Rows that are on no ladder all share one place."""

    track: str  # all but the rung, such as "number" or "number, context 8000"
    rung: int


class Stop(NamedTuple):
    rung: int  # the last one that was asked
    reason: str


def place_of(kind: Kind, row: Row) -> Place:
    if kind.rung is None:
        return Place("", 0)
    rung = _spelt(optional(row, kind.rung))
    if not rung.isdecimal() or int(rung) < 1:
        raise InputError(
            f"{describe(row)} needs a {kind.rung} of 1 or more; got {shown(row.get(kind.rung))}"
        )
    names: list[str] = []
    for group in kind.groups:
        if group != kind.rung and (value := optional(row, group)) is not None:
            names.append(f"{group} {_spelt(value)}" if names else _spelt(value))
    return Place(", ".join(names) or "all", int(rung))


def _spelt(value: object) -> str:
    """pandas turns the integers of a column with nulls into floats."""
    return str(value).removesuffix(".0")


@dataclass
class Rung:
    """How the samples at one rung of one track went."""

    samples: int = 0
    solved: int = 0
    too_long: int = 0
    failed: int = 0  # for any other reason


def reason_to_stop(below: Rung | None, latest: Rung) -> str | None:
    if latest.too_long == latest.samples:
        return "the server refused its prompts as too long"
    if below is None or below.solved or latest.solved:
        return None
    if below.failed or latest.failed:  # the next run asks for those, and may then climb on
        return "requests failed and nothing else was solved at two rungs in a row"
    return "nothing was solved at two rungs in a row"
