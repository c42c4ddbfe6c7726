"""Whether two models differ by more than chance, or one model in two contexts or styles.

A difference counts only if it holds whichever way the rows with no reply would have gone.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from logicbench.core.status import Status
from logicbench.scoring.kind import Kind
from logicbench.scoring.ladders import ladder_points, split_tracks
from logicbench.scoring.rates import Rate
from logicbench.scoring.ratio import compare_horizons
from logicbench.scoring.sample import RowSamples, by_group, count_statuses, has_reply, row_value
from logicbench.scoring.statistics import mcnemar, paired_difference, proportion

Comparison = dict[str, Any]
Rows = Sequence[RowSamples]
RowPairs = Sequence[tuple[RowSamples, RowSamples]]

_TIE = 1e-9  # shares such as thirds do not cancel exactly


def compare_rows(kind: Kind, a: Rows, b: Rows) -> Comparison:
    """A paired test of each rate if the rows are the same, and on a ladder the ratio of the horizons.

    With several contexts or styles, each is compared on its own, under `by_context` or `by_style`.
    """
    theirs = {row[0].row.key: row for row in b}
    are_same = theirs.keys() == {row[0].row.key for row in a}
    result = _compare(kind, a, b, [(row, theirs[row[0].row.key]) for row in a] if are_same else [])
    for group in kind.paired_groups:
        parts_a, parts_b = by_group(a, group), by_group(b, group)
        if len(parts_a) > 1 or len(parts_b) > 1:
            result[f"by_{group}"] = {
                name: compare_rows(kind, rows, parts_b[name])
                for name, rows in parts_a.items()
                if name in parts_b
            }
    return result


def compare_within(kind: Kind, rows: Rows, group: str) -> dict[str, Comparison]:
    """Each value of `group`, such as a context, as B against the baseline value as A.

    Rates are compared on the questions that both have, and horizons on all rows.
    """

    def question(row: RowSamples) -> tuple[str, ...]:
        info = row[0].row
        return info.question, *(info.groups[each] for each in kind.paired_groups if each != group)

    members = by_group(rows, group)
    baseline = kind.paired_groups[group]
    if baseline is None or baseline not in members:
        baseline = next(iter(members))
    baseline_rows = members.pop(baseline)
    theirs = {question(row): row for row in baseline_rows}
    results = {}
    for name, others in members.items():
        pairs = [(theirs[question(row)], row) for row in others if question(row) in theirs]
        results[name] = {"against": baseline} | _compare(kind, baseline_rows, others, pairs)
    return results


def _compare(kind: Kind, a: Rows, b: Rows, pairs: RowPairs) -> Comparison:
    result: Comparison = {}
    for rate in kind.compared if has_reply(a) and has_reply(b) else ():
        counted = [pair for pair in pairs if None not in (row_value(row, rate) for row in pair)]
        if counted:
            result[rate.key] = _paired_test(counted, rate)
    if kind.rung and len(split_tracks(kind, a)) == len(split_tracks(kind, b)) == 1:
        result["horizon"] = compare_horizons(ladder_points(kind, a), ladder_points(kind, b))
    counts = {"a": count_statuses(a), "b": count_statuses(b)}
    result["counts"] = {
        side: {status.value: found[status] for status in Status} for side, found in counts.items()
    }
    return result


def _paired_test(pairs: RowPairs, rate: Rate) -> dict[str, Any]:
    """McNemar's test. With several samples or contexts of a question, it becomes the sign test."""

    def values(side: int, best_case: bool) -> list[float]:
        return [row_value(pair[side], rate, best_case=best_case) or 0 for pair in pairs]

    worst_a, best_a, worst_b, best_b = (values(s, case) for s in (0, 1) for case in (False, True))
    observed = _differences(pairs, worst_a, worst_b)
    favouring_a, favouring_b = (
        _differences(pairs, best_a, worst_b),
        _differences(pairs, worst_a, best_b),
    )
    ahead, p_value = None, 1.0
    if (wins := _wins(favouring_a))[1] > wins[0]:
        ahead, p_value = "b", mcnemar(*wins)
    elif (wins := _wins(favouring_b))[0] > wins[1]:
        ahead, p_value = "a", mcnemar(*wins)
    only_a, only_b = _wins(observed)
    return {
        "n": len(pairs),
        **proportion("a", worst_a, best_a, len(observed)),
        **proportion("b", worst_b, best_b, len(observed)),
        "only_a": only_a,
        "only_b": only_b,
        "difference": sum(observed) / len(observed),
        "difference_low": paired_difference(favouring_a)[0],
        "difference_high": paired_difference(favouring_b)[1],
        "p_value": p_value,
        "ahead": ahead,
    }


def _differences(pairs: RowPairs, a: Sequence[float], b: Sequence[float]) -> list[float]:
    """B minus A for each question, scaled so that their mean is the difference of the two rates."""
    by_question = defaultdict(list)
    for (row, _), value_a, value_b in zip(pairs, a, b, strict=True):
        by_question[row[0].row.question].append(value_b - value_a)
    rows_per_question = len(pairs) / len(by_question)
    return [math.fsum(each) / rows_per_question for each in by_question.values()]


def _wins(differences: Sequence[float]) -> tuple[int, int]:
    """The questions on which A is ahead, and those on which B is."""
    return sum(each < -_TIE for each in differences), sum(each > _TIE for each in differences)
