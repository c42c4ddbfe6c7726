"""What a guesser may see of a question whose answer is open: a name or a count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Measures = Mapping[str, Sequence[float]]
"""For each thing that can be measured, its value for each candidate."""


@dataclass(frozen=True)
class Choice:
    """A question whose answer is one of some candidates."""

    size: int  # the number of candidates
    right: int | None  # the position of the answer; None if the candidates miss it
    by_guesser: Mapping[str, Measures]

    @property
    def chance(self) -> float:
        return 1 / self.size


@dataclass(frozen=True)
class Amount:
    """A question whose answer is an integer."""

    answer: int
    chance: float
    by_guesser: Mapping[str, Mapping[str, int]]  # each guesser's estimates, by name


Hunches = Choice | Amount
