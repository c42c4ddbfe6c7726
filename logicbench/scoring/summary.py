"""`summarize`: from samples to figures. Every command, metric and harness task goes through it."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, median_high
from typing import Any

from logicbench.core.errors import InputError
from logicbench.core.status import Status
from logicbench.scoring.comparison import compare_within
from logicbench.scoring.kind import Kind
from logicbench.scoring.ladders import horizon_of
from logicbench.scoring.rates import ACCURACY, MAJORITY_ACCURACY, Rate, pass_rate
from logicbench.scoring.sample import (
    RowSamples,
    Sample,
    by_group,
    by_row,
    count_statuses,
    has_reply,
    row_value,
)
from logicbench.scoring.signature import signature
from logicbench.scoring.statistics import mean, proportion

Summary = dict[str, Any]

SET_UP_STATUSES = (Status.TRUNCATED, Status.REFUSED, Status.FAILED, Status.MISSING)
"""These often say more about the set-up than about the model, so every group counts them."""


def summarize(kind: Kind, samples: Iterable[Sample]) -> Summary:
    """The figures overall, and for each value of each of the kind's groups. Intervals are over rows."""
    rows = by_row(samples)
    for row in rows:
        if (other := row[0].row.kind) != kind.name:
            raise InputError(f"{kind.name} and {other} rows are mixed; score each kind on its own")
    usual_samples = None
    if any(len(row) > 1 for row in rows):
        usual_samples = median_high(_sample_counts(rows) or [1])

    def figures(some: Sequence[RowSamples], group: str | None = None) -> Summary:
        part = _rates(kind, some, usual_samples)
        if kind.rung and group != kind.rung:
            part |= horizon_of(kind, some).as_summary()
            part |= horizon_of(kind, some, ACCURACY).main_keys("horizon_answer")
        return part

    def breakdown(some: Sequence[RowSamples], group: str, within: Sequence[str]) -> Summary:
        """Each part is split again by the groups `within`, as horizons are not pooled over them."""
        parts = {}
        for name, members in by_group(some, group).items():
            parts[name] = figures(members, group)
            for inner in within:
                parts[name][f"by_{inner}"] = breakdown(members, inner, [])
        return parts

    counts = count_statuses(rows)
    summary = figures(rows) | {"counts": {status.value: counts[status] for status in Status}}
    varying = [group for group in kind.paired_groups if len(by_group(rows, group)) > 1]
    for group in kind.groups:
        others = [] if group == kind.rung else [other for other in varying if other != group]
        summary[f"by_{group}"] = breakdown(rows, group, others)
    for group in varying:
        summary[f"paired_by_{group}"] = compare_within(kind, rows, group)
    return summary | {"signature": signature(kind, rows)}


def rates_in(kind: Kind, summary: Mapping[str, Any]) -> list[Rate]:
    """The rates that `summary` holds, in the order in which to show them."""
    passes = map(pass_rate, _pass_sizes(summary.get("usual_samples", 1)))
    return [rate for rate in (*kind.rates, *passes, MAJORITY_ACCURACY) if rate.key in summary]


def _rates(kind: Kind, rows: Sequence[RowSamples], usual_samples: int | None) -> Summary:
    """`usual_samples` is None if no row of the whole summary has several samples."""
    summary: Summary = {"n": len(rows)}
    questions = len({row[0].row.question for row in rows})
    measured = rows if has_reply(rows) else []  # with no reply at all, there is no figure
    for rate in kind.rates:
        counted = [row for row in measured if row_value(row, rate) is not None]
        worst = [row_value(row, rate) or 0 for row in counted]
        if rate.has_interval:
            best = [row_value(row, rate, best_case=True) or 0 for row in counted]
            summary |= proportion(rate.key, worst, best, questions)
        else:
            summary[rate.key] = mean(worst)

    if usual_samples:
        summary["n_samples"] = sum(map(len, rows))
        summary["usual_samples"] = usual_samples
        summary["n_short"] = sum(count < usual_samples for count in _sample_counts(rows))
        for k in _pass_sizes(usual_samples):
            worst, best = ([_pass_at(k, row, case) for row in measured] for case in (False, True))
            summary |= proportion(pass_rate(k).key, worst, best, questions)
        worst, best = ([_majority(row, case) for row in measured] for case in (False, True))
        summary |= proportion(MAJORITY_ACCURACY.key, worst, best, questions)

    counts = count_statuses(rows)
    return summary | {f"n_{status}": counts[status] for status in SET_UP_STATUSES}


def _sample_counts(rows: Sequence[RowSamples]) -> list[int]:
    """Of the rows that were asked."""
    return [len(row) for row in rows if any(each.status != Status.MISSING for each in row)]


def _pass_sizes(samples: int) -> list[int]:
    """Such as 1, 2, 4 and 6."""
    return [*(2**power for power in range((samples - 1).bit_length())), samples]


def _pass_at(k: int, row: RowSamples, best_case: bool) -> float:
    """The probability that k of the row's samples, drawn at random, include a solved one."""
    solved = sum(each.score.solved or (best_case and each.status.is_unknown) for each in row)
    k = min(k, len(row))
    return 1 - math.comb(len(row) - solved, k) / math.comb(len(row), k)


def _majority(row: RowSamples, best_case: bool) -> float:
    """Whether the commonest answer is right. Tied answers share the point."""
    votes = defaultdict(list)
    for sample in row:
        if (answer := sample.score.answer) is not None:
            ballot = sorted(set(answer)) if isinstance(answer, list) else answer  # a set of ids
            votes[json.dumps(ballot, sort_keys=True)].append(sample.score.correct)
    ballots = list(votes.values())
    if unknown := sum(sample.status.is_unknown for sample in row):
        # They all back the strongest right answer, or else all back the strongest wrong one.
        backed = max((each for each in ballots if each[0] == best_case), key=len, default=[])
        ballots = [each for each in ballots if each is not backed]
        ballots.append(backed + [best_case] * unknown)
    if not ballots:
        return 0.0
    most = max(map(len, ballots))
    return fmean(fmean(each) for each in ballots if len(each) == most)
