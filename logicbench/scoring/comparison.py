"""Whether two models differ by more than chance, or one model in two contexts or styles."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from logicbench.core.errors import InputError
from logicbench.scoring.horizon import horizon_ratio
from logicbench.scoring.kind import Kind
from logicbench.scoring.outcomes import (
    Outcome,
    Samples,
    by_row,
    chose_its_rungs,
    grouped,
    ladder_points,
    no_fair_reply,
    puzzle_of,
    row_value,
    signature,
)
from logicbench.scoring.rates import SOLVED, Rate
from logicbench.scoring.scores import SKIPPED
from logicbench.scoring.statistics import mcnemar, paired_difference, proportion

Comparison = dict[str, Any]
RowPairs = Sequence[tuple[Samples, Samples]]

# Fields of a signature in which two sides may differ and still be asked alike.
_NO_SETTINGS = ("logicbench", "metric", "horizon", "rungs", "samples", "n", "rows")

_TIE = 1e-9  # shares such as thirds do not cancel exactly


class _Pair(NamedTuple):
    """What one row adds to a rate, on each side."""

    puzzle: str
    a: float
    b: float


def differing_rows(a: Sequence[Outcome], b: Sequence[Outcome]) -> list[str]:
    """The ids that only one side has, or whose truth differs. The wording may: a model can retell a world."""
    ours, theirs = ({(outcome.id, outcome.truth_hash) for outcome in side} for side in (a, b))
    return sorted({id_ for id_, _ in ours ^ theirs})


def compare_outcomes(kind: Kind, a: Sequence[Outcome], b: Sequence[Outcome]) -> Comparison:
    """For each rate that the kind compares: both rates, B minus A, and an exact paired test.

    On a ladder, also the ratio of the horizons. That is all if a run chose its own rungs.
    """
    rows_a, rows_b = by_row(a), by_row(b)
    if a[0].kind == b[0].kind and (chose_its_rungs(a) or chose_its_rungs(b)):
        result = {}
    elif odd := differing_rows(a, b):
        raise InputError(
            f"a paired test needs the same rows on both sides, but {len(odd)} differ, such as {odd[0]!r}"
        )
    else:
        by_id = {row[0].id: row for row in rows_b}
        result = _tests(kind, [(row, by_id[row[0].id]) for row in rows_a])
    signatures = {"signature_a": signature(kind, a), "signature_b": signature(kind, b)}
    return result | _sides(kind, rows_a, rows_b) | signatures


def compare_within(kind: Kind, rows: Sequence[Samples], group: str) -> dict[str, Comparison]:
    """Each value of `group`, such as a context, as B against one other, on the questions that both have."""

    def question(row: Samples) -> tuple[str, ...]:
        others = (row[0].groups[other] for other in kind.paired_groups if other != group)
        return puzzle_of(row), *others

    members = grouped(rows, group)
    baseline = kind.paired_groups[group]
    if baseline is None or baseline not in members:
        baseline = next(iter(members))
    in_baseline = {question(row): row for row in members.pop(baseline)}
    results = {}
    for name, others in members.items():
        pairs = [(in_baseline[key], row) for row in others if (key := question(row)) in in_baseline]
        if pairs:
            sides = _sides(kind, [a for a, _ in pairs], [b for _, b in pairs])
            results[name] = {"against": baseline} | _tests(kind, pairs) | sides
    return results


def different_settings(signature_a: str, signature_b: str) -> dict[str, list[str | None]]:
    """Each setting in which two signatures differ, with both values. None is for one that is not set."""
    a, b = (
        {name: value for name, _, value in (field.partition(":") for field in line.split("|"))}
        for line in (signature_a, signature_b)
    )
    # Only a run knows how the model was asked, and only its signature has a mode.
    names = a | b if ("mode" in a) == ("mode" in b) else [name for name in a if name in b]
    return {
        name: [a.get(name), b.get(name)]
        for name in names
        if name not in _NO_SETTINGS and a.get(name) != b.get(name)
    }


def _sides(kind: Kind, rows_a: Sequence[Samples], rows_b: Sequence[Samples]) -> Comparison:
    result: Comparison = {}
    if kind.rung:
        result["horizon"] = horizon_ratio(ladder_points(kind, rows_a), ladder_points(kind, rows_b))
    return result | {"no_fair_reply": {"a": _unfair(rows_a), "b": _unfair(rows_b)}}


def _unfair(rows: Iterable[Samples]) -> dict[str, int]:
    return no_fair_reply(sample for row in rows for sample in row)


def _tests(kind: Kind, pairs: RowPairs) -> Comparison:
    """Where some rows had no fair reply, each test also has one under `fair`, which leaves those out."""
    fair = [pair for pair in pairs if not _unfair(pair)]
    result = {}
    for rate in kind.compared:
        if values := _values(pairs, rate):
            result[rate.key] = _paired(values)
            if 0 < len(fair_values := _values(fair, rate)) < len(values):
                result[rate.key]["fair"] = _paired(fair_values)
    return result


def _values(rows: RowPairs, rate: Rate) -> list[_Pair]:
    if rate != SOLVED:
        # A run skips by what was solved, so in another rate the gap would only show who stopped first.
        rows = [(a, b) for a, b in rows if SKIPPED not in (a[0].status, b[0].status)]
    values = ((puzzle_of(a), row_value(a, rate), row_value(b, rate)) for a, b in rows)
    return [_Pair(puzzle, a, b) for puzzle, a, b in values if a is not None and b is not None]


def _paired(pairs: Sequence[_Pair]) -> dict[str, Any]:
    """With several samples or contexts, a puzzle's value is a share, and McNemar's test becomes the sign test."""
    differences = defaultdict(list)
    for pair in pairs:
        differences[pair.puzzle].append(pair.b - pair.a)
    # Scaled so that their mean is the difference of the two rates, even if some puzzles have more rows.
    rows_in_a_puzzle = len(pairs) / len(differences)
    leads = [math.fsum(each) / rows_in_a_puzzle for each in differences.values()]
    only_a, only_b = sum(lead < -_TIE for lead in leads), sum(lead > _TIE for lead in leads)
    low, high = paired_difference(leads)
    return {
        "n": len(pairs),
        **proportion("a", [pair.a for pair in pairs], len(leads)),
        **proportion("b", [pair.b for pair in pairs], len(leads)),
        "only_a": only_a,
        "only_b": only_b,
        "difference": sum(leads) / len(leads),
        "difference_low": low,
        "difference_high": high,
        "p_value": mcnemar(only_a, only_b),
    }
