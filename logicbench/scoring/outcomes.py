"""What a summary needs to know of one scored row. It is small, so the row itself can be let go."""

import hashlib
import json
from dataclasses import dataclass

from logicbench.core.rows import Row, json_column, optional
from logicbench.scoring.benchmarks import WORLDS, benchmark_of
from logicbench.scoring.replies import UNSAT
from logicbench.scoring.scores import Score, gold_feasible

_WORLD_SETTINGS = ("generator_version", "seed", "length", "entity_count", "simulation_steps", "unknown_fraction")


@dataclass(frozen=True, slots=True)
class Outcome:
    benchmark: str
    groups: tuple[str, str]  # family and length, or domain and variant
    settings: str  # the parameters that made the row, as in a signature
    digest: str
    correct: bool
    readable: bool
    well_formed: bool
    proof_valid: bool | None = None
    feasible: bool | None = None
    said_unsat: bool = False
    csr: float | None = None
    fabricated: bool | None = None
    optimality_gap: float | None = None


def outcome(row: Row, result: Score) -> Outcome:
    benchmark = benchmark_of(row)
    is_world = benchmark == WORLDS
    first, second = (
        str(row.get(name, "all")) for name in (("family", "length") if is_world else ("domain", "variant"))
    )
    return Outcome(
        benchmark,
        (first, second),
        _settings(row) if is_world else "",
        digest(row),
        result.correct,
        result.answer is not None,
        result.well_formed,
        result.proof_valid,
        None if is_world else gold_feasible(row),
        result.answer == UNSAT,
        result.csr,
        result.fabricated,
        result.optimality_gap,
    )


def digest(row: Row) -> str:
    """A short hash of all in `row` that a model is shown or is graded against."""
    if benchmark_of(row) == WORLDS:
        statements = row["statements"]
        parts = [row.get("prompt"), str(row["answer"]).lower(), json_column(row, "query")]
        content = json.dumps(parts) + (statements if isinstance(statements, str) else json.dumps(statements))
    else:
        optimum = optional(row, "optimal_value")
        parts = [json_column(row, name) for name in ("domains", "constraints", "objective")]
        content = json.dumps([row.get("nl_description"), gold_feasible(row), optimum is None or float(optimum), parts])
    return hashlib.sha256(content.encode(errors="replace")).hexdigest()[:16]


def _settings(row: Row) -> str:
    values = [
        f"{name}:{row[name]:g}" if isinstance(row[name], float) else f"{name}:{row[name]}"
        for name in _WORLD_SETTINGS
        if name in row
    ]
    return "|".join(values)
