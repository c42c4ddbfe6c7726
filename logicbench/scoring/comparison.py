"""Whether two sets of replies to the same rows differ by more than chance."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from logicbench.core.errors import InputError
from logicbench.scoring.horizon import horizon_ratio
from logicbench.scoring.kind import Kind
from logicbench.scoring.outcomes import Outcome, Samples, by_row, puzzle_of, row_value
from logicbench.scoring.rates import SOLVED
from logicbench.scoring.scores import SKIPPED
from logicbench.scoring.statistics import mcnemar, paired_difference, proportion
from logicbench.scoring.summary import ladder_points, signature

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


def compare_outcomes(kind: Kind, a: Sequence[Outcome], b: Sequence[Outcome]) -> dict[str, Any]:
    """For each rate that the kind compares: both rates, B minus A, and an exact paired test.

    On a ladder, also the ratio of the horizons.
    """
    if odd := differing_rows(a, b):
        raise InputError(
            f"a paired test needs the same rows on both sides, but {len(odd)} differ, such as {odd[0]!r}"
        )
    rows_of_b = {row[0].id: row for row in by_row(b)}
    pairs = [(row, rows_of_b[row[0].id]) for row in by_row(a)]
    result: dict[str, Any] = {}
    for rate in kind.compared:
        if values := _values(pairs, rate.key):
            result[rate.key] = _paired(values)
    if kind.rung:
        points_a, points_b = (ladder_points(kind, rows) for rows in zip(*pairs, strict=True))
        triples = [(rung, share, points_b[puzzle][1]) for puzzle, (rung, share) in points_a.items()]
        result["horizon"] = horizon_ratio(triples)
    return result | {"signature_a": signature(a), "signature_b": signature(b)}


def _values(rows: Sequence[tuple[Samples, Samples]], key: str) -> list[_Pair]:
    if key != SOLVED.key:
        # A run skips by what was solved, so in another rate the gap would only show who stopped first.
        rows = [(a, b) for a, b in rows if SKIPPED not in (a[0].status, b[0].status)]
    values = ((puzzle_of(a), row_value(a, key), row_value(b, key)) for a, b in rows)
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
