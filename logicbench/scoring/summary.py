"""Many outcomes as one dict of rates."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from logicbench.scoring.benchmarks import WORLDS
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


def summarize(benchmark: str, outcomes: Sequence[Outcome]) -> Summary:
    rates = _world_rates if benchmark == WORLDS else _constraint_rates
    groups = {f"by_{name}": _grouped(outcomes, position, rates) for position, name in enumerate(GROUPS[benchmark])}
    return rates(outcomes) | groups | {"signature": signature(outcomes)}


def signature(outcomes: Sequence[Outcome]) -> str:
    """One line with all that affects the score. `rows` is a hash of their text and their truth, in any order."""
    settings: dict[str, set[str]] = defaultdict(set)
    for line in dict.fromkeys(outcome.settings for outcome in outcomes):
        for name, _, value in (setting.partition(":") for setting in line.split("|")):
            settings[name].add(value)
    rows = hashlib.sha256("".join(sorted(o.truth_hash + o.text_hash for o in outcomes)).encode()).hexdigest()[:12]
    fields = [
        f"{name}:{','.join(sorted(values)) if len(values) <= 4 else 'mixed'}" for name, values in settings.items()
    ]
    return "|".join([*fields, f"n:{len(outcomes)}", f"rows:{rows}"])


def _common_rates(outcomes: Sequence[Outcome]) -> Summary:
    return {
        "n": len(outcomes),
        **proportion("accuracy", [outcome.correct for outcome in outcomes]),
        **proportion("unreadable_rate", [not outcome.readable for outcome in outcomes]),
        **proportion("format_compliance", [outcome.well_formed for outcome in outcomes]),
    }


def _world_rates(outcomes: Sequence[Outcome]) -> Summary:
    proofs = [outcome.proof_valid for outcome in outcomes if outcome.proof_valid is not None]
    return _common_rates(outcomes) | proportion("proof_accuracy", proofs)


def _constraint_rates(outcomes: Sequence[Outcome]) -> Summary:
    feasible = [outcome for outcome in outcomes if outcome.feasible]
    return {
        **_common_rates(outcomes),
        **proportion("csr", [outcome.csr or 0.0 for outcome in feasible]),
        **proportion("false_unsat_rate", [outcome.said_unsat for outcome in feasible]),
        **proportion("fabrication_rate", [bool(outcome.fabricated) for outcome in outcomes if not outcome.feasible]),
        "optimality_gap": mean([o.optimality_gap for o in outcomes if o.optimality_gap is not None]),
    }


def _grouped(outcomes: Sequence[Outcome], position: int, rates: Callable[[Sequence[Outcome]], Summary]) -> Summary:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.groups[position]].append(outcome)
    return {
        name: rates(groups[name]) for name in sorted(groups, key=lambda name: name.zfill(2) if name.isdigit() else name)
    }
