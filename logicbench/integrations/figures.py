"""Our figures as the plain numbers that harnesses hold. NaN stands for None."""

import math
from collections.abc import Sequence

from logicbench.configs import kind_named
from logicbench.scoring.outcomes import Outcome
from logicbench.scoring.summary import summarize


def every_rate(outcome: Outcome) -> dict[str, float]:
    """NaN for each rate that the row does not count towards."""
    rates = kind_named(outcome.kind).rates
    return {rate.key: outcome.values.get(rate.key, math.nan) for rate in rates}


def horizon_or_nan(outcomes: Sequence[Outcome]) -> float:
    horizon = summarize(kind_named(outcomes[0].kind), outcomes)["horizon"] if outcomes else None
    return math.nan if horizon is None else float(horizon)
