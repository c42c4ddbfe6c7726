"""Many outcomes as one dict of rates."""

from collections.abc import Mapping, Sequence
from statistics import median_high
from typing import Any, NamedTuple

from logicbench.core.errors import InputError
from logicbench.scoring.comparison import compare_within
from logicbench.scoring.horizon import horizon
from logicbench.scoring.kind import Kind
from logicbench.scoring.outcomes import (
    Outcome,
    Samples,
    by_row,
    fewest_samples,
    grouped,
    ladder_points,
    majority_is_right,
    no_fair_reply,
    pass_at,
    puzzle_of,
    row_value,
    signature,
)
from logicbench.scoring.rates import MAJORITY_ACCURACY, Rate, pass_rate
from logicbench.scoring.scores import MISSING, NO_FAIR_REPLY, SKIPPED
from logicbench.scoring.statistics import mean, proportion

Summary = dict[str, Any]


class _SampleCounts(NamedTuple):
    fewest: int
    usual: int


def summarize(kind: Kind, outcomes: Sequence[Outcome]) -> Summary:
    """The rates overall, and for each value of each of the kind's groups. Intervals are over rows."""
    for outcome in outcomes:
        if outcome.kind != kind.name:
            raise InputError(
                f"{kind.name} and {outcome.kind} rows are mixed; score each kind on its own"
            )
    rows = by_row(outcomes)
    counts = None
    if len(rows) < len(outcomes):
        counts = _SampleCounts(fewest_samples(rows), median_high(_sample_counts(rows) or [1]))
    summary = _rates(kind, rows, counts) | _horizon(kind, rows)
    for group in kind.groups:
        summary[f"by_{group}"] = {
            name: _rates(kind, members, counts)
            | ({} if group == kind.rung else _horizon(kind, members))
            for name, members in grouped(rows, group).items()
        }
    for group in kind.paired_groups:
        if len(summary[f"by_{group}"]) > 1:
            summary[f"paired_by_{group}"] = compare_within(kind, rows, group)
    return summary | {"signature": signature(kind, outcomes)}


def rates_in(kind: Kind, summary: Mapping[str, Any]) -> list[Rate]:
    """The rates that `summary` holds, in the order to show them."""
    passes = map(pass_rate, _powers_up_to(summary.get("usual_samples", 1)))
    return [rate for rate in (*kind.rates, *passes, MAJORITY_ACCURACY) if rate.key in summary]


def describe_short_rows(summary: Mapping[str, Any]) -> str | None:
    if not summary.get("n_short"):
        return None
    return (
        f"{summary['n_short']:,} of {summary['n']:,} rows have fewer than {summary['usual_samples']:,} "
        "samples. Where a pass@k needs more than a row has, the others count as not solved."
    )


def _powers_up_to(last: int) -> list[int]:
    """Such as 1, 2, 4 and 6."""
    return [*(2**power for power in range((last - 1).bit_length())), last]


def _sample_counts(rows: Sequence[Samples]) -> list[int]:
    return [len(row) for row in rows if row[0].status not in (MISSING, SKIPPED)]


def _rates(kind: Kind, rows: Sequence[Samples], counts: _SampleCounts | None) -> Summary:
    """`counts` is None if no row of the whole summary has several samples."""
    summary: Summary = {"n": len(rows)}
    puzzles = len(set(map(puzzle_of, rows)))
    for rate in kind.rates:
        values = [value for row in rows if (value := row_value(row, rate)) is not None]
        if rate.has_interval:
            summary |= proportion(rate.key, values, puzzles)
        else:
            summary[rate.key] = mean(values)
    if counts:
        summary |= {
            "n_samples": sum(map(len, rows)),
            "k": counts.fewest,
            "usual_samples": counts.usual,
            "n_short": sum(count < counts.usual for count in _sample_counts(rows)),
        }
        ks = {pass_rate(k).key: k for k in _powers_up_to(counts.usual)}
        for key, k in {"pass_at_k": counts.fewest, **ks}.items():
            summary |= proportion(key, [pass_at(k, row) for row in rows], puzzles)
        summary |= proportion(MAJORITY_ACCURACY.key, list(map(majority_is_right, rows)), puzzles)
    unfair = no_fair_reply(sample for row in rows for sample in row)
    return summary | {f"n_{status}": unfair.get(status, 0) for status in NO_FAIR_REPLY}


def _horizon(kind: Kind, rows: Sequence[Samples]) -> Summary:
    if kind.rung is None:
        return {}
    return horizon(list(ladder_points(kind, rows).values()))
