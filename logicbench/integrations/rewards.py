"""Scores as rewards, for reinforcement learning."""

import warnings
from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import replace
from typing import Any

from logicbench.configs import KINDS, kind_of
from logicbench.core.checks import fraction, shown
from logicbench.core.columns import Row, optional
from logicbench.core.errors import InputError
from logicbench.replies.reply import Reply
from logicbench.replies.responses import read_replies
from logicbench.replies.text import ends_in_reasoning, starts_in_reasoning
from logicbench.results.grading import score
from logicbench.scoring.kind import Kind, RewardTerms

LABEL_ONLY = 0.1
"""Small, because a guess gets the label half the time."""

UNKNOWN = 0.1
"""As small, because "unknown" needs no proof, and a model would learn to say nothing else."""

RewardFunction = Callable[..., list[float | None]]

# Other tasks use these names too, so a value in one does not show that a row is ours.
_COMMON_COLUMNS = "id benchmark task answer query names domains constraints objective".split()


def reward(completions: Sequence[Any], **columns: Any) -> list[float | None]:
    """A TRL reward function: 1 for a fully right answer, 0.1 for a world's answer with no valid proof, else 0.

    Each completion is text, or a list of chat messages. `columns` holds the dataset's columns, and TRL's
    `prompts`; others are ignored. A row of another task gets None.
    """
    return _Reward(reward_terms(), thinking=False)(completions, **columns)


def make_reward(
    *,
    partial: bool = False,
    label_only: float = LABEL_ONLY,
    unknown: float = UNKNOWN,
    thinking: bool = False,
) -> RewardFunction:
    """A function like `reward`, for every kind of row.

    With `partial`, a reply earns more the further it is right and the less it is padded. `label_only` is what a
    world's right answer earns with no proof, and `unknown` what a right "unknown" earns. `thinking` says that
    the chat template opens a reasoning block, so a reply earns nothing unless it closes that.
    """
    terms = reward_terms(partial=partial, label_only=label_only, unknown=unknown)
    return _Reward(terms, switch("thinking", thinking))


def reward_terms(
    *, partial: bool = False, label_only: float = LABEL_ONLY, unknown: float = UNKNOWN
) -> RewardTerms:
    terms = RewardTerms(
        switch("partial", partial), fraction("label_only", label_only), fraction("unknown", unknown)
    )
    if partial and terms.label_only == 1:
        raise InputError(
            "with partial=True only a solved reply earns 1, so label_only must be below 1"
        )
    return terms


def switch(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be True or False; got {shown(value)}")
    return value


def as_generated(completion: object, thinking: bool) -> list[Reply]:
    """With the tag that the prompt opened, so that a truncated thought cannot pass for a reply."""
    outputs = read_replies(completion)
    for number, output in enumerate(outputs):
        if not isinstance(output.text, str) or output.reasoning:  # a parser took the thought out
            continue
        if thinking:
            outputs[number] = replace(output, text=f"<think>{output.text}")
        elif starts_in_reasoning(output.text):
            warnings.warn(
                "a completion closes a reasoning block that it did not open; if the chat template "
                "opens one, give the reward thinking=True, or a truncated thought can earn it",
                stacklevel=1,
            )
    return outputs


def reward_of(row: Row, completion: object, terms: RewardTerms) -> float:
    return kind_of(row).reward(row, score(row, completion), terms)


def columns_to_carry(kind: Kind) -> tuple[str, ...]:
    """All that a trainer must keep of a row, for its reward."""
    return ("id", *kind.marks, *kind.graded_columns)


class _Reward:
    """A class and not a closure, so that a trainer can send it to another process."""

    def __init__(self, terms: RewardTerms, thinking: bool) -> None:
        self._terms, self._thinking = terms, thinking
        self.__name__ = "partial_reward" if terms.partial else "reward"  # TRL logs it by this name

    def __call__(self, completions: Sequence[Any], **columns: Any) -> list[float | None]:
        if isinstance(completions, str | Mapping):
            raise InputError(f"completions must be a list; got {shown(completions)}")
        rewards: list[float | None] = []
        for row, completion in zip(_rows(columns, len(completions)), completions, strict=True):
            if not _is_ours(row):
                rewards.append(None)
                continue
            thinking = self._thinking or _opens_reasoning(row.get("prompts"))
            rewards.append(reward_of(row, as_generated(completion, thinking), self._terms))
        return rewards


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
    if _has_length(columns.get("prompts"), count):
        kept["prompts"] = columns["prompts"]
    return [dict(zip(kept, values, strict=True)) for values in zip(*kept.values(), strict=True)]


def _has_length(values: object, count: int) -> bool:
    return isinstance(values, Sized) and not isinstance(values, str) and len(values) == count


def _is_ours(row: Row) -> bool:
    """In a dataset that mixes tasks, the others' rows leave our columns empty."""
    if row.get("benchmark") in [kind.marks["benchmark"] for kind in KINDS.values() if kind.marks]:
        return True
    own_columns = row.keys() - {*_COMMON_COLUMNS, "prompts"}
    return any(optional(row, name) is not None for name in own_columns)


def _opens_reasoning(prompt: object) -> bool:
    """Of chat messages, only the model's own can: the trainer applies the template out of our sight."""
    text = read_replies(prompt)[0].text
    return isinstance(text, str) and ends_in_reasoning(text)
