"""Figures in words, as every table, message and report gives them."""

import math
from collections.abc import Mapping
from typing import Any

from logicbench.scoring.horizon import NoHorizon
from logicbench.scoring.ladders import Track
from logicbench.scoring.summary import SET_UP_STATUSES

Figures = Mapping[str, Any]

_MAX_UNKNOWN_SHARE = 0.05  # with more rows unknown than this, a rate is given by its bounds alone


def describe_rate(summary: Figures, key: str) -> str:
    """Such as "62.0% (52.2 to 70.9)", or "between 41.2% and 80.3% (20 rows have no reply)"."""
    if summary[key] is None:
        return "no result (no replies)" if unknown_share(summary) == 1 else "-"
    if f"{key}_low" not in summary:
        return f"{summary[key]:.1%}"
    low, high = summary[f"{key}_low"], summary[f"{key}_high"]
    if unknown_share(summary) > _MAX_UNKNOWN_SHARE:
        return f"between {low:.1%} and {high:.1%} ({_describe_unknown(summary)})"
    return f"{summary[key]:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def describe_horizon(summary: Figures, key: str = "horizon") -> str:
    """Such as "340 (280 to 410)", "above 1,024" or "at least 4 (100 rows have no reply)"."""
    lowest, highest = summary["lowest_rung"], summary["highest_rung"]
    value, low, high = _rounded([summary[key + end] for end in ("", "_low", "_high")], summary)
    if value:
        return f"{value} ({low or f'below {lowest:,}'} to {high or f'above {highest:,}'})"
    if summary[f"{key}_above"]:
        return f"above {highest:,}" + (f" (perhaps as low as {low})" if low else "")
    if summary[f"{key}_below"]:
        return f"below {lowest:,}" + (f" (perhaps as high as {high})" if high else "")

    cause = summary[f"{key}_withheld"]
    if cause == NoHorizon.NO_REPLIES:
        return f"no result ({cause})"
    if cause == NoHorizon.UNKNOWN_ROWS and "n_failed" in summary:
        cause = _describe_unknown(summary)
    elif cause == NoHorizon.RISING_CURVE and (rise := summary.get(f"{key}_rise")):
        cause = f"the curve rises from {rise[0]:,} to {rise[1]:,}"
    elif cause == NoHorizon.NO_CLEAR_FALL and (low or high):
        cause = f"near the {'highest' if low else 'lowest'} rung"
    return f"{_describe_bounds(low, high) or 'none'} ({cause})"


def describe_ratio(result: Figures) -> str:
    """Such as "2.10 (1.45 to 3.02)"."""
    ratio, low, high = (_three_figures(result[f"ratio{end}"]) for end in ("", "_low", "_high"))
    if ratio is None:
        return _describe_bounds(low, high) or "none (it needs two horizons within the rungs)"
    if low and high:
        return f"{ratio} ({low} to {high})"
    return f"{ratio} ({_describe_bounds(low, high) or 'too few rows for an interval'})"


def describe_difference(test: Figures) -> str:
    """In percentage points, such as "+4.0 (-1.2 to +9.1)"."""
    value, low, high = (100 * test[f"difference{end}"] for end in ("", "_low", "_high"))
    return f"{value:+.1f} ({low:+.1f} to {high:+.1f})"


def describe_p_value(p: float) -> str:
    if p < 1e-6:
        return "p < 0.000001"
    return f"p = {p:.6f}" if p < 1e-4 else f"p = {p:.2g}"


def describe_counts(counts: Mapping[str, int]) -> str:
    """Such as "8 truncated, 2 failed"."""
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def describe_track(track: Track) -> str:
    """Such as "context 8,000, style brief"."""
    named = {group: value for group, value in track.items() if value != "none"}
    return ", ".join(f"{group} {with_commas(value)}" for group, value in named.items())


def describe_dollars(dollars: float) -> str:
    return f"${dollars:,.2f}" if dollars >= 0.1 or dollars == 0 else f"${dollars:.4f}"


def with_commas(value: int | str) -> str:
    """A count, or a group's value, which may be a word."""
    return f"{int(value):,}" if str(value).isdecimal() else str(value)


def plural(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def set_up_counts(summary: Figures) -> dict[str, int]:
    """The samples that were truncated, refused, failed or missing."""
    return {status: summary[f"n_{status}"] for status in SET_UP_STATUSES if summary[f"n_{status}"]}


def unknown_share(summary: Figures) -> float:
    return _unknown(summary) / (int(summary.get("n_samples", summary["n"])) or 1)


def _unknown(summary: Figures) -> int:
    return int(summary["n_failed"] + summary["n_missing"])


def _describe_unknown(summary: Figures) -> str:
    noun = "sample" if "n_samples" in summary else "row"
    return f"{plural(_unknown(summary), f'{noun} has', f'{noun}s have')} no reply"


def _describe_bounds(low: str | None, high: str | None) -> str | None:
    if low and high:
        return f"between {low} and {high}"
    if low:
        return f"at least {low}"
    return f"at most {high}" if high else None


def _rounded(figures: list[float | None], summary: Figures) -> list[str | None]:
    """Two significant digits, or more if two would pass an end of the ladder or merge two figures."""
    distinct = {figure for figure in figures if figure is not None}
    for digits in range(2, 8):
        rounded = {figure: float(f"{figure:.{digits}g}") for figure in distinct}
        fit = all(summary["lowest_rung"] <= x <= summary["highest_rung"] for x in rounded.values())
        if fit and len(set(rounded.values())) == len(distinct):
            break
    return [None if figure is None else f"{rounded[figure]:,.7g}" for figure in figures]


def _three_figures(ratio: float | None) -> str | None:
    if ratio is None:
        return None
    decimals = max(0, 2 - math.floor(math.log10(ratio)))
    return f"{ratio:,.{decimals}f}"
