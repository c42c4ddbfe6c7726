"""What a summary needs to know of one scored row. It is small, so the row itself can be let go."""

import hashlib
import json
import re
import sys
from dataclasses import dataclass

from logicbench.core.rows import Row, json_column, optional
from logicbench.core.version import __version__
from logicbench.scoring.benchmarks import CONSTRAINTS, WORLDS, benchmark_of
from logicbench.scoring.replies import READER_VERSION, UNSAT
from logicbench.scoring.scores import Score, gold_feasible

GROUPS = {WORLDS: ("family", "length"), CONSTRAINTS: ("domain", "variant")}

_WORLD_SETTINGS = (
    "generator_version",
    "seed",
    "length",
    "entity_count",
    "simulation_steps",
    "unknown_fraction",
)
_GENERATED_PROBLEM = re.compile(r"problem-v(\d+)-(\d+)-")


@dataclass(frozen=True, slots=True)
class Outcome:
    benchmark: str
    groups: tuple[str, str]  # the values of its benchmark's GROUPS
    settings: str  # what made and read the row, as in a signature
    truth_hash: str
    text_hash: str
    correct: bool
    readable: bool
    well_formed: bool
    proof_valid: bool | None
    feasible: bool | None
    said_unsat: bool
    csr: float | None
    fabricated: bool | None
    optimality_gap: float | None


def outcome(row: Row, result: Score) -> Outcome:
    benchmark = benchmark_of(row)
    first, second = (sys.intern(str(row.get(name, "all"))) for name in GROUPS[benchmark])
    return Outcome(
        benchmark,
        (first, second),
        sys.intern(_settings(row, benchmark)),
        _hash(_truth(row, benchmark)),
        _hash(str(row.get("prompt" if benchmark == WORLDS else "nl_description"))),
        result.correct,
        result.answer is not None,
        result.well_formed,
        result.proof_valid,
        None if benchmark == WORLDS else gold_feasible(row),
        result.answer == UNSAT,
        result.csr,
        result.fabricated,
        result.optimality_gap,
    )


def _truth(row: Row, benchmark: str) -> str:
    """All that a reply is graded against."""
    if benchmark == WORLDS:
        texts = (
            row[name] if isinstance(row[name], str) else json.dumps(row[name])
            for name in ("query", "statements")
        )
        return "".join([str(row["answer"]).lower(), *texts])
    optimum = optional(row, "optimal_value")
    spec = [json_column(row, name) for name in ("domains", "constraints", "objective")]
    return json.dumps([gold_feasible(row), None if optimum is None else float(optimum), spec])


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _settings(row: Row, benchmark: str) -> str:
    settings: dict[str, object] = {
        "logicbench": __version__,
        "metric": benchmark,
        "reader": READER_VERSION,
    }
    if benchmark == WORLDS:
        settings |= {name: row[name] for name in (*_WORLD_SETTINGS, "renderer") if name in row}
    elif generated := _GENERATED_PROBLEM.match(str(row.get("id"))):
        settings |= {"generator_version": generated[1], "seed": generated[2]}
    return "|".join(
        f"{name}:{str(value).removesuffix('.0') if isinstance(value, float) else value}"
        for name, value in settings.items()
    )
