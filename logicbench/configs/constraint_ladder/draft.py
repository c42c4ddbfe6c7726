"""What each domain's generator hands over, and the few helpers that they share."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

COLOURS = ("red", "green", "blue")


class Draft(NamedTuple):
    """A problem with its English. It has a witness, or else a conflict and a limit."""

    description: str
    domains: Mapping[str, Sequence[str]]
    constraints: list[dict[str, Any]]
    witness: dict[str, str] | None = None
    conflict: list[int] | None = None  # indexes into `constraints`
    most_rules: int | None = None


def rule_id(index: int) -> str:
    return f"R{index + 1}"


def numbered(letter: str, count: int) -> list[str]:
    return [f"{letter}{number}" for number in range(1, count + 1)]


def series(words: Sequence[str], conjunction: str = "and") -> str:
    """As in "N1, N2 and N3"."""
    if len(words) == 1:
        return words[0]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def colouring_task(size: int) -> str:
    return (
        f"A network has {size} nodes, N1 to N{size}. "
        f"Each node must be painted in exactly one colour: {series(COLOURS, 'or')}."
    )
