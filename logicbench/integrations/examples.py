"""Rows as trainers take them."""

from collections.abc import Mapping
from typing import Any

from logicbench.configs import kind_of, open_config
from logicbench.configs.problems.config import Problems
from logicbench.configs.source import Source
from logicbench.core.columns import Row, as_row, optional
from logicbench.core.errors import InputError
from logicbench.core.parameters import TRAIN
from logicbench.integrations.rewards import columns_to_carry
from logicbench.results.grading import prompt, well_formed_solution

Message = dict[str, str]


def chat_prompt(row: Row, system: str | None = None) -> list[Message]:
    """The prompt as chat messages. TRL applies a model's chat template only to these, and not to text."""
    messages = [] if system is None else [{"role": "system", "content": system}]
    return [*messages, {"role": "user", "content": prompt(row)}]


def chat_solution(row: Row) -> list[Message]:
    return [{"role": "assistant", "content": well_formed_solution(row)}]


def reward_columns(row: Row) -> dict[str, Any]:
    """All that a reward reads of the row."""
    row = as_row(row)
    return {name: optional(row, name) for name in columns_to_carry(kind_of(row)) if name in row}


def open_for_training(name: str, parameters: Mapping[str, Any]) -> Source:
    source = open_config(name, {"split": TRAIN, **parameters})
    if isinstance(source, Problems) and not source.identity()["problems"]:
        raise InputError(
            "the problems of the default config are a test set; give --problems of your own, "
            "or train on another config's train split"
        )
    source.prepare()
    source.check_ahead()
    return source
