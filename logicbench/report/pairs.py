"""The runs that the page compares two at a time."""

from itertools import combinations
from typing import NamedTuple

from logicbench.results.comparing import compare_pair
from logicbench.results.leaderboard import Benchmark
from logicbench.results.scored import Scored
from logicbench.scoring.comparison import Comparison, compare_outcomes

_MOST_FOR_ALL_PAIRS = 4  # more runs than this are each compared with the leader


class RunPair(NamedTuple):
    a: Scored
    b: Scored
    overall: Comparison  # as `compare` gives it
    by_group: dict[str, Comparison]  # the same for each family or domain, if there are several


def paired(benchmark: Benchmark) -> list[RunPair]:
    if len(benchmark.runs) <= _MOST_FOR_ALL_PAIRS:
        return [_pair(a, b) for a, b in combinations(benchmark.runs, 2)]
    leader = (benchmark.ranked or benchmark.runs)[0]
    return [_pair(run, leader) for run in benchmark.runs if run is not leader]


def _pair(a: Scored, b: Scored) -> RunPair:
    by_group = {}
    for group in a.kind.groups[:1]:
        # A's groups serve for the rows of both, as B's may have lost that column.
        value_of = {outcome.id: outcome.groups[group] for outcome in (*b.outcomes, *a.outcomes)}
        for value in a.summary[f"by_{group}"]:
            parts = [[o for o in side.outcomes if value_of[o.id] == value] for side in (a, b)]
            by_group[value] = compare_outcomes(a.kind, *parts)
    return RunPair(a, b, compare_pair(a, b), by_group if len(by_group) > 1 else {})
