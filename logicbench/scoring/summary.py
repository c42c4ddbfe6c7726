"""Many outcomes as one dict of rates."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from logicbench.core.errors import InputError
from logicbench.replies.responses import TRUNCATED
from logicbench.scoring.horizon import horizon
from logicbench.scoring.kind import Kind
from logicbench.scoring.outcomes import (
    Outcome,
    Samples,
    by_row,
    fewest_samples,
    majority_is_right,
    pass_at,
    puzzle_of,
    row_value,
)
from logicbench.scoring.rates import MAJORITY_ACCURACY, PASS_AT_K, SAMPLE_RATES, Rate
from logicbench.scoring.scores import SKIPPED
from logicbench.scoring.statistics import mean, proportion

Summary = dict[str, Any]

_MOST_SETTINGS = 4  # a signature lists this many values of one setting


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
    return summary | {"signature": signature(outcomes)}


def rates_in(kind: Kind, summary: Mapping[str, Any]) -> list[Rate]:
    """The rates that `summary` holds, in the order to show them."""
    return [rate for rate in (*kind.rates, *SAMPLE_RATES) if rate.key in summary]


def grouped(rows: Sequence[Samples], group: str) -> dict[str, list[Samples]]:
    """The rows for each value of `group`: numbers first, by size, and then words."""
    members = defaultdict(list)
    for row in rows:
        members[row[0].groups[group]].append(row)
    order = sorted(
        members, key=lambda name: (0, len(name), name) if name.isdecimal() else (1, 0, name)
    )
    return {name: members[name] for name in order}


def ladder_points(kind: Kind, rows: Sequence[Samples]) -> dict[str, tuple[int, float]]:
    """For each puzzle, its rung and the share solved."""
    rungs, shares = {}, defaultdict(list)
    for row in rows:
        first = row[0]
        rung = first.groups[str(kind.rung)]
        if not rung.isdecimal() or int(rung) < 1:
            raise InputError(f"row {first.id!r} needs a {kind.rung} of 1 or more; keep that column")
        puzzle = puzzle_of(row)
        rungs[puzzle] = int(rung)
        shares[puzzle].append(fmean(sample.solved for sample in row))
    return {puzzle: (rung, fmean(shares[puzzle])) for puzzle, rung in rungs.items()}


def signature(outcomes: Sequence[Outcome]) -> str:
    """One line with all that affects the score. `rows` is a hash of their text and their truth, in any order."""
    settings: dict[str, set[str]] = defaultdict(set)
    for line in dict.fromkeys(outcome.settings for outcome in outcomes):
        for setting in line.split("|"):
            name, _, value = setting.partition(":")
            settings[name].add(value)
    fields = [
        f"{name}:{','.join(sorted(values)) if len(values) <= _MOST_SETTINGS else 'mixed'}"
        for name, values in settings.items()
    ]
    rows = {outcome.row_key for outcome in outcomes}
    if len(rows) < len(outcomes):
        fields.append(f"samples:{len(outcomes)}")
    hashes = "".join(sorted(truth + text for _, truth, text in rows))
    digest = hashlib.sha256(hashes.encode()).hexdigest()[:12]
    return "|".join([*fields, f"n:{len(rows)}", f"rows:{digest}"])


def _rates(kind: Kind, rows: Sequence[Samples], k: int | None) -> Summary:
    """`k` is None if no row of the whole summary has several samples."""
    summary: Summary = {"n": len(rows)}
    puzzles = len(set(map(puzzle_of, rows)))
    for rate in kind.rates:
        values = [value for row in rows if (value := row_value(row, rate.key)) is not None]
        if rate.has_interval:
            summary |= proportion(rate.key, values, puzzles)
        else:
            summary[rate.key] = mean(values)
    if k is not None:
        summary |= {"n_samples": sum(map(len, rows)), "k": k}
        summary |= proportion(PASS_AT_K.key, [pass_at(k, row) for row in rows], puzzles)
        summary |= proportion(MAJORITY_ACCURACY.key, list(map(majority_is_right, rows)), puzzles)
    if kind.rung:  # a token limit, or stopping early, can set a horizon
        for status in (TRUNCATED, SKIPPED):
            summary[f"n_{status}"] = sum(sample.status == status for row in rows for sample in row)
    return summary


def _horizon(kind: Kind, rows: Sequence[Samples]) -> Summary:
    if kind.rung is None:
        return {}
    return horizon(list(ladder_points(kind, rows).values()))
