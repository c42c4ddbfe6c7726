"""Adapters for harnesses and trainers. They call our scorer, and nothing else decides a point."""

import math
from collections.abc import Sequence

from logicbench.configs import kind_named
from logicbench.core.errors import require
from logicbench.scoring.outcomes import Outcome
from logicbench.scoring.summary import summarize


def register_reasoning_gym() -> None:
    """Add the datasets `world_ladder` and `constraint_ladder` to Reasoning Gym, each with a curriculum."""
    require("reasoning_gym", extra="gym")
    from logicbench.integrations import gym

    gym.register()


def every_rate(outcome: Outcome) -> dict[str, float]:
    """Harnesses hold only numbers, so a rate that the row does not count towards is NaN."""
    rates = kind_named(outcome.kind).rates
    return {rate.key: outcome.values.get(rate.key, math.nan) for rate in rates}


def horizon_or_nan(outcomes: Sequence[Outcome]) -> float:
    horizon = summarize(kind_named(outcomes[0].kind), outcomes)["horizon"] if outcomes else None
    return math.nan if horizon is None else float(horizon)
