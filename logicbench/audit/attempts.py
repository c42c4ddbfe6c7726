"""How often lazy methods succeed. They learn nothing, so they need no rows to fit on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from logicbench.audit.findings import FEWEST_ROWS, Finding, Group, Tally, judge


class Attempt(NamedTuple):
    """One lazy method on one row."""

    task: str
    method: str
    limit: float | None  # the rate at which the method is a leak, if any
    succeeded: bool
    good_ks: range = range(0)  # for a method with a parameter k, the values that succeed


def attempt_findings(group: Group, attempts: Sequence[Attempt]) -> Iterator[Finding]:
    by_method: dict[tuple[str, str, float | None], list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        by_method[attempt.task, attempt.method, attempt.limit].append(attempt)
    for (task, method, limit), tried in by_method.items():
        if len(tried) >= FEWEST_ROWS:
            yield judge(group, task, _tally(method, tried), limit)


def _tally(method: str, tried: list[Attempt]) -> Tally:
    ranges = [attempt.good_ks for attempt in tried if attempt.good_ks]
    if not ranges:
        return Tally(method, sum(attempt.succeeded for attempt in tried), len(tried))

    def hits(k: int) -> int:
        return sum(k in good_ks for good_ks in ranges)

    # One k must serve every row. The hits rise only where a range starts, so the best k is there.
    best = max(sorted({good_ks.start for good_ks in ranges}), key=hits)
    return Tally(method, hits(best), len(tried), f"k = {best}")
