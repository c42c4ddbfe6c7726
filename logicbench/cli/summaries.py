"""A summary as tables for the terminal."""

from collections.abc import Mapping
from typing import Any

from logicbench.cli.tables import printable, table
from logicbench.scoring.summary import RATES


def rate(summary: Mapping[str, Any], key: str) -> str:
    if summary[key] is None:
        return "-"
    return f"{summary[key]:.1%} ({100 * summary[f'{key}_low']:.1f} to {100 * summary[f'{key}_high']:.1f})"


def summary_tables(summary: Mapping[str, Any]) -> str:
    keys = [key for key in RATES if key in summary]
    overall = [
        [f"{summary['n']:,} rows", "rate (95% interval)"],
        *([RATES[key], rate(summary, key)] for key in keys),
    ]
    if summary.get("optimality_gap") is not None:
        overall.append(["mean optimality gap", f"{summary['optimality_gap']:.1%}"])
    tables = [table(overall)]
    shown = [
        key
        for key in keys
        if key not in ("unreadable_rate", "format_compliance", "false_unsat_rate")
    ]
    for name, groups in summary.items():
        if name.startswith("by_") and len(groups) > 1:
            body = (
                [printable(group), f"{s['n']:,}", *(rate(s, key) for key in shown)]
                for group, s in groups.items()
            )
            tables.append(
                table([[name.removeprefix("by_"), "n", *(RATES[key] for key in shown)], *body])
            )
    return "\n\n".join([*tables, printable(summary["signature"])])
