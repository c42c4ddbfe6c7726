"""Scores as rewards, for reinforcement learning."""

from collections.abc import Callable, Mapping, Sequence, Sized
from typing import Any

from logicbench.configs import KINDS, kind_of
from logicbench.core.checks import fraction, shown
from logicbench.core.columns import Row, optional
from logicbench.core.errors import InputError
from logicbench.core.status import Status
from logicbench.replies.endings import Ending
from logicbench.results.grading import no_answer, score
from logicbench.scoring.kind import Kind, RewardTerms
from logicbench.scoring.scores import Score

LABEL_ONLY = 0.1
"""Small, because a guess gets the label half the time."""

UNKNOWN = 0.1
"""As small, because "unknown" needs no proof, and a model would learn to say nothing else."""

RewardFunction = Callable[..., list[float | None]]

# Other tasks use these names too, so a value in one does not show that a row is ours.
_COMMON_COLUMNS = "id benchmark task answer query names domains constraints objective".split()


def reward(completions: Sequence[Any], **columns: Any) -> list[float | None]:
    """A TRL reward function: 1 for a fully right answer, 0.1 for a world's answer with no valid proof, else 0.

    Each completion is text, or a list of chat messages, and must end with its answer. `columns` holds the
    dataset's columns, and TRL's `completion_ids`; others are ignored. A row of another task gets None.
    """
    return _Reward(reward_terms())(completions, **columns)


def make_reward(
    *,
    partial: bool = False,
    label_only: float = LABEL_ONLY,
    unknown: float = UNKNOWN,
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


def score_completion(row: Row, completion: object, *, is_truncated: bool = False) -> Score:
    """Trainers give no finish reason, so a completion counts only if it ends with its answer.

    Otherwise a draft in a thought that was cut off would be paid.
    """
    verdict = score(row, completion)
    if is_truncated or verdict.ending not in (None, Ending.ANSWER):
        return no_answer(row, Status.TRUNCATED, "the completion does not end with its answer")
    return verdict


def reward_of(
    row: Row, completion: object, terms: RewardTerms, *, is_truncated: bool = False
) -> float:
    verdict = score_completion(row, completion, is_truncated=is_truncated)
    return kind_of(row).reward(row, verdict, terms)


def columns_to_carry(kind: Kind) -> tuple[str, ...]:
    """All that a trainer must keep of a row, for its reward."""
    return ("id", *kind.marks, *kind.graded_columns)


class _Reward:
    """A class and not a closure, so that a trainer can send it to another process."""

    def __init__(self, terms: RewardTerms) -> None:
        self._terms = terms
        self.__name__ = "partial_reward" if terms.partial else "reward"  # TRL logs it by this name

    def __call__(self, completions: Sequence[Any], **columns: Any) -> list[float | None]:
        if isinstance(completions, str | Mapping):
            raise InputError(f"completions must be a list; got {shown(completions)}")
        rows = _rows(columns, len(completions))
        truncated = _truncated(columns.get("completion_ids"), len(completions))
        return [
            reward_of(row, completion, self._terms, is_truncated=number in truncated)
            if _is_ours(row)
            else None
            for number, (row, completion) in enumerate(zip(rows, completions, strict=True))
        ]


def _truncated(token_ids: Any, count: int) -> set[int]:
    """The completions whose last token is not the end token, by TRL's `completion_ids`.

    Only the longest can have met the limit, so the shorter ones show which token that is.
    """
    if not _has_length(token_ids, count) or not all(map(len, token_ids)):
        return set()
    longest = max(map(len, token_ids), default=0)
    last_tokens = [int(ids[-1]) for ids in token_ids if len(ids) < longest]
    if len(last_tokens) < 2 or len(set(last_tokens)) > 1:
        return set()
    return {number for number, ids in enumerate(token_ids) if ids[-1] != last_tokens[0]}


def _rows(columns: Mapping[str, Any], count: int) -> list[Row]:
    wanted = {name for kind in KINDS.values() for name in columns_to_carry(kind)}
    kept = {name: columns[name] for name in columns if name in wanted}
    if kept.keys() <= set(_COMMON_COLUMNS):
        raise InputError(
            "reward needs the dataset's columns as keyword arguments; set remove_unused_columns=False"
        )
    for name, values in kept.items():
        if not _has_length(values, count):
            raise InputError(
                f"the column {name} must be a list with one value for each of {count} completions"
            )
    return [dict(zip(kept, values, strict=True)) for values in zip(*kept.values(), strict=True)]


def _has_length(values: object, count: int) -> bool:
    return isinstance(values, Sized) and not isinstance(values, str) and len(values) == count


def _is_ours(row: Row) -> bool:
    """In a dataset that mixes tasks, the others' rows leave our columns empty."""
    if row.get("benchmark") in [kind.marks["benchmark"] for kind in KINDS.values() if kind.marks]:
        return True
    own_columns = row.keys() - set(_COMMON_COLUMNS)
    return any(optional(row, name) is not None for name in own_columns)
