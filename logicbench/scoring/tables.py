"""A summary as tables for the terminal."""

from collections.abc import Mapping
from typing import Any

from logicbench.core.errors import printable
from logicbench.core.terminal import table
from logicbench.scoring.horizon import describe_horizon
from logicbench.scoring.kind import Kind
from logicbench.scoring.summary import rates_in

# Counts that a ladder's table by rung shows, where the summary has them. Only a run knows the tokens.
_COUNTS = {"n_truncated": "cut off", "n_skipped": "skipped", "output_tokens": "output tokens"}


def rate(summary: Mapping[str, Any], key: str) -> str:
    if summary[key] is None:
        return "-"
    low, high = (100 * summary[f"{key}_{end}"] for end in ("low", "high"))
    return f"{summary[key]:.1%} ({low:.1f} to {high:.1f})"


def summary_tables(kind: Kind, summary: Mapping[str, Any]) -> str:
    paragraphs = [_overall(kind, summary)]
    for group in kind.groups:
        if len(summary[f"by_{group}"]) > 1 or group == kind.rung:
            paragraphs.append(_by_group(kind, summary, group))
    if kind.rung:
        horizon = describe_horizon(summary)
        paragraphs.append(f"Horizon, the {kind.rung} at which half are solved: {horizon}")
    return "\n\n".join([*paragraphs, printable(summary["signature"])])


def _overall(kind: Kind, summary: Mapping[str, Any]) -> str:
    size = f"{summary['n']:,} rows"
    if "n_samples" in summary:
        size += f", {summary['n_samples']:,} samples"
    lines = [[size, "rate (95% interval)"]]
    for shown in rates_in(kind, summary):
        if shown.has_interval:
            label = shown.label.replace("@k", f"@{summary.get('k')}")
            lines.append([label, rate(summary, shown.key)])
        elif summary[shown.key] is not None:
            lines.append([shown.label, f"{summary[shown.key]:.1%}"])
    return table(lines)


def _by_group(kind: Kind, summary: Mapping[str, Any], group: str) -> str:
    parts = summary[f"by_{group}"]
    columns = {
        group: [printable(name) for name in parts],
        "n": [f"{p['n']:,}" for p in parts.values()],
    }
    for shown in rates_in(kind, summary):
        if shown.by_group:
            columns[shown.label] = [rate(part, shown.key) for part in parts.values()]
    if group == kind.rung:
        for key, label in _COUNTS.items():
            if all(key in part for part in parts.values()):
                columns[label] = [f"{part[key]:,}" for part in parts.values()]
    elif kind.rung:
        columns["horizon"] = [describe_horizon(part) for part in parts.values()]
    return table([list(columns), *zip(*columns.values(), strict=True)])
