"""Summaries and comparisons in words and in tables, for a terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from logicbench.core.errors import printable
from logicbench.core.terminal import table
from logicbench.scoring.horizon import describe_horizon, describe_ratio
from logicbench.scoring.kind import Kind
from logicbench.scoring.outcomes import CHOSEN_RUNGS
from logicbench.scoring.scores import NO_FAIR_REPLY
from logicbench.scoring.summary import describe_short_rows, rates_in

Figures = Mapping[str, Any]

_PAIRED_HEADINGS = ("n", "only A", "only B", "B - A, in points", "p")


def rate(summary: Figures, key: str) -> str:
    if summary[key] is None:
        return "-"
    low, high = (100 * summary[f"{key}_{end}"] for end in ("low", "high"))
    return f"{summary[key]:.1%} ({low:.1f} to {high:.1f})"


def describe_counts(counts: Mapping[str, int]) -> str:
    """Such as "8 truncated, 20 skipped"."""
    return ", ".join(f"{count:,} {status}" for status, count in counts.items())


def unfair_in(summary: Figures) -> dict[str, int]:
    return {status: count for status in NO_FAIR_REPLY if (count := summary[f"n_{status}"])}


def summary_tables(kind: Kind, summary: Figures) -> str:
    paragraphs = ["\n".join(_headlines(kind, summary)), _overall(kind, summary)]
    for group in kind.groups:
        if len(summary[f"by_{group}"]) > 1 or group == kind.rung:
            paragraphs.append(_by_group(kind, summary, group))
        if summary.get(f"paired_by_{group}"):
            paragraphs.append(_paired_by_group(kind, summary, group))
    return printable("\n\n".join(filter(None, [*paragraphs, summary["signature"]])))


def caveats(kind: Kind, summary: Figures) -> Iterator[str]:
    """What a reader must know of the headline figures."""
    has_chosen = CHOSEN_RUNGS in summary["signature"]
    if unfair := unfair_in(summary):
        but = ", apart from failed requests, which are left out" if has_chosen else ""
        yield f"No fair reply: {describe_counts(unfair)}. These count as not solved{but}."
    if short_rows := describe_short_rows(summary):
        yield short_rows
    for group in kind.paired_groups:
        if (values := len(summary[f"by_{group}"])) > 1:
            yield f"The overall figures pool {values:,} {group}s."
    if has_chosen:
        yield "The run chose its own rungs, so about half of its rows are solved by design."


def _headlines(kind: Kind, summary: Figures) -> Iterator[str]:
    if kind.rung:
        yield f"Horizon, the {kind.rung} at which half are solved: {describe_horizon(summary)}"
    yield from caveats(kind, summary)


def _overall(kind: Kind, summary: Figures) -> str:
    size = f"{summary['n']:,} rows"
    if "n_samples" in summary:
        size += f", {summary['n_samples']:,} samples"
    lines = [[size, "rate (95% interval)"]]
    for shown in rates_in(kind, summary):
        if shown.has_interval:
            lines.append([shown.label, rate(summary, shown.key)])
        elif summary[shown.key] is not None:
            lines.append([shown.label, f"{summary[shown.key]:.1%}"])
    return table(lines)


def _by_group(kind: Kind, summary: Figures, group: str) -> str:
    parts = summary[f"by_{group}"].values()
    columns = {
        group: [printable(name) for name in summary[f"by_{group}"]],
        "n": [f"{part['n']:,}" for part in parts],
    }
    for shown in rates_in(kind, summary):
        if shown.by_group:
            columns[shown.label] = [rate(part, shown.key) for part in parts]
    if kind.rung and group != kind.rung:
        columns["horizon"] = [describe_horizon(part) for part in parts]
    for status in unfair_in(summary):
        columns[status] = [f"{part[f'n_{status}']:,}" for part in parts]
    if all("output_tokens" in part for part in parts):  # only a run knows these
        columns["output tokens"] = [f"{part['output_tokens']:,}" for part in parts]
    return table([list(columns), *zip(*columns.values(), strict=True)])


def _paired_by_group(kind: Kind, summary: Figures, group: str) -> str:
    headline = kind.rates[0]
    lines = [[f"{headline.label}, B against A", *_PAIRED_HEADINGS, "B's horizon over A's"]]
    for name, result in summary[f"paired_by_{group}"].items():
        if test := result.get(headline.key):
            label = f"{group} {name} against {result['against']}"
            lines.append([label, *_paired_cells(test), describe_ratio(result["horizon"])])
            if "fair" in test:
                lines.append(["  with a fair reply in both", *_paired_cells(test["fair"]), ""])
    return f"To compare {group}s, go by the questions that both have:\n{table(lines)}"


def comparison_tables(kind: Kind, result: Figures, a: Figures, b: Figures) -> str:
    """`a` and `b` are the two summaries. A rate is always the one that its summary gives."""
    paragraphs = []
    if horizons := result.get("horizon"):
        paragraphs.append(
            f"Horizon of A: {describe_horizon(horizons['a'])}\n"
            f"Horizon of B: {describe_horizon(horizons['b'])}\n"
            f"B's horizon over A's: {describe_ratio(horizons)}"
        )
    lines = [["", "A", "B", *_PAIRED_HEADINGS]]
    for shown in kind.compared:
        if test := result.get(shown.key):
            rates = [rate(a, shown.key), rate(b, shown.key)]
            lines.append([shown.label, *rates, *_paired_cells(test)])
            if "fair" in test:
                lines.append(
                    ["  with a fair reply from both", "", "", *_paired_cells(test["fair"])]
                )
    if len(lines) > 1:
        paragraphs.append(table(lines))
    paragraphs.append("\n".join(comparison_caveats(result)))
    return printable("\n\n".join(filter(None, paragraphs)))


def comparison_caveats(result: Figures) -> Iterator[str]:
    """What may have decided a comparison in the models' place."""
    for side, counts in result["no_fair_reply"].items():
        if counts:
            yield f"{side.upper()} had no fair reply in some samples: {describe_counts(counts)}."
    for name, values in result.get("different_settings", {}).items():
        a, b = (value or "not set" for value in values)
        yield f"The settings differ: {name} is {a} for A, and {b} for B."


def _paired_cells(test: Figures) -> list[str]:
    lead, low, high = (100 * test[f"difference{end}"] for end in ("", "_low", "_high"))
    counts = [f"{test[key]:,}" for key in ("n", "only_a", "only_b")]
    return [*counts, f"{lead:+.1f} ({low:+.1f} to {high:+.1f})", f"{test['p_value']:.3g}"]
