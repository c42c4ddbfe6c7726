"""What an audit reports, and when a rate is more than luck."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from logicbench.scoring.statistics import wilson

MIN_ROWS = 20
"""On fewer rows than this, nothing is fitted or scored."""

# One audit makes some hundreds of findings, so each may raise a false alarm only very seldom.
# At this level, 30% of 1,000 rows just counts as more than a chance of 25%.
_FALSE_ALARM = 2.5e-4


class Group(NamedTuple):
    """The rows that are judged together."""

    name: str  # a family or a domain
    rung: int | None = None
    context: int | None = None
    style: str | None = None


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
    style: str | None = None
    setting: str | None = None  # the form of the guesser that did best, such as "k = 8"


class Hits(NamedTuple):
    """How one guesser did. A guess that is shared among tied candidates earns part of a hit."""

    guesser: str
    right: float
    n: int
    setting: str | None = None


def finding_of(
    group: Group, task: str, hits: Hits, limit: float | None, chance: float | None = None
) -> Finding:
    """A leak reaches `limit`, and is too high to be luck at `chance`.

    A method with no chance level is compared with half of its limit. Comparing it with the limit
    itself would pass a rate just above the limit on any sample of a usual size.
    """
    accuracy = hits.right / hits.n
    leaks = False
    if limit is not None and accuracy >= limit:
        fair_rate = limit / 2 if chance is None else chance
        leaks = _chance_of_at_least(math.floor(hits.right), hits.n, fair_rate) < _FALSE_ALARM
    low, high = wilson(accuracy, hits.n)
    return Finding(
        group=group.name,
        task=task,
        guesser=hits.guesser,
        n=hits.n,
        accuracy=accuracy,
        low=low,
        high=high,
        leaks=leaks,
        chance=chance,
        limit=limit,
        rung=group.rung,
        context=group.context,
        style=group.style,
        setting=hits.setting,
    )


def _chance_of_at_least(hits: int, n: int, rate: float) -> float:
    """The exact binomial tail. A normal approximation raises false alarms at rates near 1%."""

    def chance_of(k: int) -> float:
        log_ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
        return math.exp(log_ways + k * math.log(rate) + (n - k) * math.log1p(-rate))

    return math.fsum(map(chance_of, range(hits, n + 1)))


class LazyAttempt(NamedTuple):
    """One lazy method on one row."""

    task: str
    method: str
    limit: float | None  # the rate at which the method is a leak, if any
    succeeded: float  # true or false, or the reward that it earned
    good_ks: range = range(0)  # for a method with a parameter k, the values that succeed


def attempt_findings(group: Group, attempts: Sequence[LazyAttempt]) -> Iterator[Finding]:
    """How often lazy methods succeed. They learn nothing, so they need no rows to fit on."""
    by_method: dict[tuple[str, str, float | None], list[LazyAttempt]] = defaultdict(list)
    for attempt in attempts:
        by_method[attempt.task, attempt.method, attempt.limit].append(attempt)
    for (task, method, limit), tried in by_method.items():
        if len(tried) >= MIN_ROWS:
            yield finding_of(group, task, _hits_of(method, tried), limit)


def _hits_of(method: str, tried: list[LazyAttempt]) -> Hits:
    ranges = [attempt.good_ks for attempt in tried if attempt.good_ks]
    if not ranges:
        return Hits(method, sum(attempt.succeeded for attempt in tried), len(tried))

    def rows_served(k: int) -> int:
        return sum(k in good_ks for good_ks in ranges)

    # One k must serve every row. The hits rise only where a range starts, so the best k is there.
    best = max(sorted({good_ks.start for good_ks in ranges}), key=rows_served)
    return Hits(method, rows_served(best), len(tried), f"k = {best}")
