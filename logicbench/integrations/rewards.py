"""Scores as rewards, for reinforcement learning."""

from collections.abc import Callable, Mapping, Sequence, Sized
from typing import Any

from logicbench.configs import KINDS, kind_of
from logicbench.core.checks import fraction, shown
from logicbench.core.columns import Row
from logicbench.core.errors import InputError
from logicbench.results.grading import score
from logicbench.scoring.kind import Kind, RewardTerms

LABEL_ONLY = 0.1
"""Small, because a guess gets the label half the time."""

UNKNOWN = 0.1
"""As small, because "unknown" needs no proof, and a model would learn to say nothing else."""

RewardFunction = Callable[..., list[float]]


def reward(completions: Sequence[Any], **columns: Any) -> list[float]:
    """A TRL reward function: 1 for a fully right answer, 0.1 for a world's answer with no valid proof, else 0.

    Each completion is text, or a list of chat messages. `columns` holds the dataset's columns; others are ignored.
    """
    return _rewards(completions, columns, reward_terms())


def make_reward(
    *, partial: bool = False, label_only: float = LABEL_ONLY, unknown: float = UNKNOWN
) -> RewardFunction:
    """A function like `reward`, for every kind of row.

    With `partial`, a reply earns more the further it is right and the less it is padded. `label_only` is what a
    world's right answer earns with no proof, and `unknown` what a right "unknown" earns.
    """
    return _Reward(reward_terms(partial=partial, label_only=label_only, unknown=unknown))


def reward_terms(
    *, partial: bool = False, label_only: float = LABEL_ONLY, unknown: float = UNKNOWN
) -> RewardTerms:
    if not isinstance(partial, bool):
        raise InputError(f"partial must be True or False; got {shown(partial)}")
    terms = RewardTerms(partial, fraction("label_only", label_only), fraction("unknown", unknown))
    if partial and terms.label_only == 1:
        raise InputError(
            "with partial=True only a solved reply earns 1, so label_only must be below 1"
        )
    return terms


def reward_of(row: Row, completion: object, terms: RewardTerms) -> float:
    return kind_of(row).reward(row, score(row, completion), terms)


def columns_to_carry(kind: Kind) -> tuple[str, ...]:
    """All that a trainer must keep of a row, for its reward."""
    return ("id", *kind.marks, *kind.graded_columns)


class _Reward:
    """A class and not a closure, so that a trainer can send it to another process."""

    def __init__(self, terms: RewardTerms) -> None:
        self._terms = terms
        self.__name__ = "partial_reward" if terms.partial else "reward"  # TRL logs it by this name

    def __call__(self, completions: Sequence[Any], **columns: Any) -> list[float]:
        return _rewards(completions, columns, self._terms)


def _rewards(
    completions: Sequence[Any], columns: Mapping[str, Any], terms: RewardTerms
) -> list[float]:
    if isinstance(completions, str | Mapping):
        raise InputError(f"completions must be a list; got {shown(completions)}")
    if not any(name in columns for kind in KINDS.values() for name in kind.graded_columns):
        raise InputError(
            "reward needs the dataset's columns as keyword arguments; set remove_unused_columns=False"
        )
    wanted = (name for kind in KINDS.values() for name in columns_to_carry(kind))
    ours = {name: columns[name] for name in wanted if name in columns}
    for name, values in ours.items():
        is_list = isinstance(values, Sized) and not isinstance(values, str)
        if not is_list or len(values) != len(completions):
            raise InputError(
                f"the column {name} must be a list with one value for each of {len(completions)} completions"
            )
    rows = (dict(zip(ours, values, strict=True)) for values in zip(*ours.values(), strict=True))
    return [
        reward_of(row, completion, terms) for row, completion in zip(rows, completions, strict=True)
    ]
