"""What each guesser may see of a row. The kind of clue decides how it is learnt from."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Key:
    """One observation. The guess is the commonest label with it, so a reversed rule shows too."""

    value: Hashable


@dataclass(frozen=True)
class Words:
    """Counts of words, for logistic regression."""

    counts: Mapping[str, float]


@dataclass(frozen=True)
class Figures:
    """Named numbers, for gradient-boosted trees."""

    values: Mapping[str, float]


Clue = Key | Words | Figures


@dataclass(frozen=True)
class Clues:
    label: str
    by_guesser: Mapping[str, Clue]
