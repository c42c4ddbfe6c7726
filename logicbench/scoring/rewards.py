"""Scores as rewards, for reinforcement learning."""

from collections.abc import Mapping, Sequence
from typing import Any

from logicbench.core.checks import shown
from logicbench.core.errors import InputError
from logicbench.scoring.benchmarks import WORLDS, benchmark_of
from logicbench.scoring.responses import content_text
from logicbench.scoring.scores import score

LABEL_ONLY = 0.1
"""Small, because a guess gets the label half the time, and "unknown" needs no proof."""

_COLUMNS = (
    *("id", "answer", "statements", "query", "generator_version"),
    *("variables", "domains", "constraints", "objective", "feasible", "optimal_value"),
)


def reward(completions: Sequence[Any], **columns: Any) -> list[float]:
    """A TRL reward function: 1 for a fully right answer, 0.1 for a world's label with no valid proof, else 0.

    Each completion is text, or a list of chat messages. `columns` holds the dataset's columns; others are ignored.
    """
    if isinstance(completions, str | Mapping):
        raise InputError(f"completions must be a list; got {shown(completions)}")
    ours = {name: columns[name] for name in _COLUMNS if name in columns}
    if "statements" not in ours and "constraints" not in ours:
        raise InputError(
            "reward needs the dataset's columns as keyword arguments; set remove_unused_columns=False"
        )
    for name, values in ours.items():
        if (
            isinstance(values, str)
            or not hasattr(values, "__len__")
            or len(values) != len(completions)
        ):
            raise InputError(
                f"the column {name} must be a list with one value for each of {len(completions)} completions"
            )
    rewards = []
    for completion, *values in zip(completions, *ours.values(), strict=True):
        row = dict(zip(ours, values, strict=True))
        verdict = score(row, _reply(completion))
        unproved = benchmark_of(row) == WORLDS and not verdict.proof_valid
        rewards.append(0.0 if not verdict.correct else LABEL_ONLY if unproved else 1.0)
    return rewards


def _reply(completion: object) -> object:
    messages = completion if isinstance(completion, list) else [completion]
    if not any(isinstance(message, Mapping) and "content" in message for message in messages):
        return completion
    spoken = [
        m for m in messages if isinstance(m, Mapping) and m.get("role", "assistant") == "assistant"
    ]
    return content_text(spoken[-1].get("content")) if spoken else None
