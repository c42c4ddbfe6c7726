"""Many outcomes as one dict of rates."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from logicbench.scoring.benchmarks import CONSTRAINTS, WORLDS
from logicbench.scoring.outcomes import GROUPS, Outcome
from logicbench.scoring.statistics import mean, proportion

Summary = dict[str, Any]

RATES = {
    "accuracy": "accuracy",
    "proof_accuracy": "proof accuracy",
    "csr": "constraints satisfied",
    "fabrication_rate": "fabricated",
    "false_unsat_rate": "false unsatisfiable",
    "unreadable_rate": "unreadable",
    "format_compliance": "well formed",
}
"""The keys that have an interval, and what tables call them."""


_COMMON = ("accuracy", "unreadable_rate", "format_compliance")
MEANS = {
    WORLDS: (*_COMMON, "proof_accuracy"),
    CONSTRAINTS: (*_COMMON, "csr", "false_unsat_rate", "fabrication_rate", "optimality_gap"),
}


def contributions(outcome: Outcome) -> dict[str, float]:
    """What one row adds to each mean that it counts towards."""
    values = {
        "accuracy": outcome.correct,
        "unreadable_rate": not outcome.readable,
        "format_compliance": outcome.well_formed,
        "proof_accuracy": outcome.proof_valid,
        "csr": outcome.csr if outcome.feasible else None,
        "false_unsat_rate": outcome.said_unsat if outcome.feasible else None,
        "fabrication_rate": None if outcome.feasible else outcome.fabricated,
        "optimality_gap": outcome.optimality_gap,
    }
    return {key: float(value) for key, value in values.items() if value is not None}


def summarize(benchmark: str, outcomes: Sequence[Outcome]) -> Summary:
    summary = _means(benchmark, outcomes)
    for position, by in enumerate(GROUPS[benchmark]):
        groups = defaultdict(list)
        for outcome in outcomes:
            groups[outcome.groups[position]].append(outcome)
        names = sorted(groups, key=lambda name: name.zfill(2) if name.isdigit() else name)
        summary[f"by_{by}"] = {name: _means(benchmark, groups[name]) for name in names}
    return summary | {"signature": signature(outcomes)}


def signature(outcomes: Sequence[Outcome]) -> str:
    """One line with all that affects the score. `rows` is a hash of their text and their truth, in any order."""
    settings: dict[str, set[str]] = defaultdict(set)
    for line in dict.fromkeys(outcome.settings for outcome in outcomes):
        for name, _, value in (setting.partition(":") for setting in line.split("|")):
            settings[name].add(value)
    rows = hashlib.sha256(
        "".join(sorted(o.truth_hash + o.text_hash for o in outcomes)).encode()
    ).hexdigest()[:12]
    fields = [
        f"{name}:{','.join(sorted(values)) if len(values) <= 4 else 'mixed'}"
        for name, values in settings.items()
    ]
    return "|".join([*fields, f"n:{len(outcomes)}", f"rows:{rows}"])


def _means(benchmark: str, outcomes: Sequence[Outcome]) -> Summary:
    columns: dict[str, list[float]] = {key: [] for key in MEANS[benchmark]}
    for outcome in outcomes:
        for key, value in contributions(outcome).items():
            columns[key].append(value)
    summary: Summary = {"n": len(outcomes)}
    for key, values in columns.items():
        summary |= proportion(key, values) if key in RATES else {key: mean(values)}
    return summary
