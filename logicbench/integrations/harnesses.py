"""What the lm-eval and Inspect tasks share. Both get their figures from `summarize`."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from logicbench.configs import kind_named
from logicbench.scoring.sample import Sample
from logicbench.scoring.summary import summarize


def every_rate(sample: Sample) -> dict[str, float]:
    """Harnesses hold only numbers, so a rate that the row does not count towards is NaN."""
    rates = kind_named(sample.row.kind).rates
    return {rate.key: sample.values.get(rate.key, math.nan) for rate in rates}


def figure_of(key: str, lines: Iterable[Mapping[str, Any]]) -> float:
    """One figure of the samples that a harness has kept as JSON. It is NaN if it has no value."""
    samples = list(map(Sample.from_json, lines))
    figure = summarize(kind_named(samples[0].row.kind), samples)[key] if samples else None
    return math.nan if figure is None else float(figure)
