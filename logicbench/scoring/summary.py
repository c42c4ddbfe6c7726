"""Many outcomes as one dict of rates."""

from collections.abc import Mapping, Sequence
from typing import Any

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
from logicbench.scoring.rates import MAJORITY_ACCURACY, PASS_AT_K, SAMPLE_RATES, Rate
from logicbench.scoring.scores import NO_FAIR_REPLY
from logicbench.scoring.statistics import mean, proportion

Summary = dict[str, Any]


def summarize(kind: Kind, outcomes: Sequence[Outcome]) -> Summary:
    """The rates overall, and for each value of each of the kind's groups. Intervals are over rows."""
    for outcome in outcomes:
        if outcome.kind != kind.name:
            raise InputError(
                f"{kind.name} and {outcome.kind} rows are mixed; score each kind on its own"
            )
    rows = by_row(outcomes)
    k = fewest_samples(rows) if len(rows) < len(outcomes) else None
    summary = _rates(kind, rows, k) | _horizon(kind, rows)
    for group in kind.groups:
        summary[f"by_{group}"] = {
            name: _rates(kind, members, k) | ({} if group == kind.rung else _horizon(kind, members))
            for name, members in grouped(rows, group).items()
        }
    for group in kind.paired_groups:
        if len(summary[f"by_{group}"]) > 1:
            summary[f"paired_by_{group}"] = compare_within(kind, rows, group)
    return summary | {"signature": signature(kind, outcomes)}


def rates_in(kind: Kind, summary: Mapping[str, Any]) -> list[Rate]:
    """The rates that `summary` holds, in the order to show them."""
    return [rate for rate in (*kind.rates, *SAMPLE_RATES) if rate.key in summary]


def _rates(kind: Kind, rows: Sequence[Samples], k: int | None) -> Summary:
    """`k` is None if no row of the whole summary has several samples."""
    summary: Summary = {"n": len(rows)}
    puzzles = len(set(map(puzzle_of, rows)))
    for rate in kind.rates:
        values = [value for row in rows if (value := row_value(row, rate)) is not None]
        if rate.has_interval:
            summary |= proportion(rate.key, values, puzzles)
        else:
            summary[rate.key] = mean(values)
    if k is not None:
        summary |= {"n_samples": sum(map(len, rows)), "k": k}
        summary |= proportion(PASS_AT_K.key, [pass_at(k, row) for row in rows], puzzles)
        summary |= proportion(MAJORITY_ACCURACY.key, list(map(majority_is_right, rows)), puzzles)
    unfair = no_fair_reply(sample for row in rows for sample in row)
    return summary | {f"n_{status}": unfair.get(status, 0) for status in NO_FAIR_REPLY}


def _horizon(kind: Kind, rows: Sequence[Samples]) -> Summary:
    if kind.rung is None:
        return {}
    return horizon(list(ladder_points(kind, rows).values()))
