"""Whether two models differ by more than chance, or one model in two contexts or styles."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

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
from logicbench.scoring.statistics import mcnemar, p_from_margin, paired_difference, proportion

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


def compare_outcomes(kind: Kind, a: Sequence[Outcome], b: Sequence[Outcome]) -> Comparison:
    """For each rate that the kind compares: both rates, B minus A, and an exact paired test.

    On a ladder, also the ratio of the horizons. That is all if the rows differ, or a run chose them.
    """
    rows_a, rows_b = by_row(a), by_row(b)
    result = {}
    if not (chose_its_rungs(a) or chose_its_rungs(b)):
        result = _tests(kind, _row_pairs(rows_a, rows_b))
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


def rate_p_value(kind: Kind, behind: Sequence[Samples], ahead: Sequence[Samples]) -> float:
    """For the lead of `ahead` in the headline rate, on the same rows. Two-sided, and 1 if it has none."""
    test = _paired(_values(_row_pairs(behind, ahead), kind.rates[0]))
    return float(test["p_value"]) if test["only_b"] > test["only_a"] else 1.0


def horizon_p_value(kind: Kind, behind: Sequence[Samples], ahead: Sequence[Samples]) -> float:
    """The same for its horizon, on any rows. A horizon beyond the rungs is taken to be at their end."""
    points = [ladder_points(kind, rows) for rows in (behind, ahead)]
    result = horizon_ratio(*points)
    if result["ratio_low"]:
        ratio = result["ratio"]
        return p_from_margin(math.log(ratio), math.log(ratio / result["ratio_low"]))

    a, b = result["a"], result["b"]
    lower, upper = a["horizon"] or a["horizon_below"], b["horizon"] or b["horizon_above"]
    (_, at_most), (at_least, _) = horizon_interval(a), horizon_interval(b)
    if not (lower and upper and at_most and at_least):
        return 1.0  # nothing shows that a horizon with no upper end is the lower one
    margin = math.hypot(math.log(at_most / lower), math.log(upper / at_least))
    p_values = [p_from_margin(math.log(upper / lower), margin)]
    for side, questions in zip((a, b), points, strict=True):
        if side["horizon"] is None:  # a bound is no surer than its rows are unlike tosses of a coin
            solved = round(sum(share for _, share in questions.values()))
            p_values.append(mcnemar(solved, len(questions) - solved))
    return max(p_values)


def horizon_interval(summary: Mapping[str, Any]) -> tuple[float | None, float | None]:
    """Its ends, or None for one that runs past the rungs. A bound that is in no doubt is one end."""
    return (
        summary["horizon_low"] or summary["horizon_above"],
        summary["horizon_high"] or summary["horizon_below"],
    )


def settings_in(signature: str) -> dict[str, str]:
    fields = (field.partition(":") for field in signature.split("|"))
    return {name: value for name, _, value in fields if value and name not in _NO_SETTINGS}


def different_settings(*signatures: str) -> dict[str, list[str | None]]:
    """Each setting in which the signatures differ, with each one's value. None is for one that is not set."""
    sides = [settings_in(line) for line in signatures]
    # Only a run knows how the model was asked, and only its signature has a mode.
    runs = [side for side in sides if "mode" in side]
    differences = {}
    for name in dict.fromkeys(name for side in sides for name in side):
        is_of_a_request = runs and not any(name in side for side in sides if "mode" not in side)
        if len({side.get(name) for side in (runs if is_of_a_request else sides)}) > 1:
            differences[name] = [side.get(name) for side in sides]
    return differences


def _row_pairs(rows_a: Sequence[Samples], rows_b: Sequence[Samples]) -> RowPairs:
    """Empty unless the rows are the same. Their wording may differ: a model can retell a world."""
    ours, theirs = (
        {(row[0].id, row[0].truth_hash): row for row in rows} for rows in (rows_a, rows_b)
    )
    if ours.keys() != theirs.keys():
        return []
    return [(row, theirs[row[0].id, row[0].truth_hash]) for row in rows_a]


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
