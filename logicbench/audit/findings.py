"""What an audit reports, and when a rate is more than luck."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from logicbench.scoring.statistics import wilson

FEWEST_ROWS = 20
"""On fewer rows than this, nothing is fitted or scored."""

# One audit makes some hundreds of findings, so each may raise a false alarm only very seldom.
# At this level, 30% of 1,000 rows just counts as more than a chance of 25%.
_FALSE_ALARM = 2.5e-4


class Group(NamedTuple):
    """The rows that are judged together."""

    name: str  # a family or a domain
    rung: int | None = None
    context: int | None = None


@dataclass(frozen=True)
class Finding:
    group: str
    task: str
    guesser: str
    n: int
    accuracy: float
    low: float
    high: float
    leaks: bool
    chance: float | None = None
    limit: float | None = None  # the accuracy that is a leak; None where no promise is made
    rung: int | None = None
    context: int | None = None
    setting: str | None = None  # the form of the guesser that did best, such as "k = 8"


class Tally(NamedTuple):
    """How one guesser did. A guess that is shared among tied candidates earns part of a hit."""

    guesser: str
    hits: float
    n: int
    setting: str | None = None


def judge(
    group: Group, task: str, tally: Tally, limit: float | None, chance: float | None = None
) -> Finding:
    """A leak reaches `limit`, and is too high to be luck at `chance`.

    A method with no chance level is compared with half of its limit. Comparing it with the limit
    itself would pass a rate just above the limit on any sample of a usual size.
    """
    accuracy = tally.hits / tally.n
    leaks = False
    if limit is not None and accuracy >= limit:
        fair_rate = limit / 2 if chance is None else chance
        leaks = _chance_of_at_least(math.floor(tally.hits), tally.n, fair_rate) < _FALSE_ALARM
    low, high = wilson(accuracy, tally.n)
    return Finding(
        group=group.name,
        task=task,
        guesser=tally.guesser,
        n=tally.n,
        accuracy=accuracy,
        low=low,
        high=high,
        leaks=leaks,
        chance=chance,
        limit=limit,
        rung=group.rung,
        context=group.context,
        setting=tally.setting,
    )


def _chance_of_at_least(hits: int, n: int, rate: float) -> float:
    """The exact binomial tail. A normal approximation raises false alarms at rates near 1%."""

    def chance_of(k: int) -> float:
        log_ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
        return math.exp(log_ways + k * math.log(rate) + (n - k) * math.log1p(-rate))

    return math.fsum(map(chance_of, range(hits, n + 1)))
