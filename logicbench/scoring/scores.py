"""The verdict on one reply."""

from dataclasses import dataclass
from typing import Any

from logicbench.constraints.fields import number
from logicbench.constraints.labels import same_value
from logicbench.constraints.oracle import check
from logicbench.constraints.problem import read_problem
from logicbench.constraints.rows import to_spec
from logicbench.core.checks import one_of, shown
from logicbench.core.errors import InputError
from logicbench.core.rows import Row, as_row, describe, need_columns, optional
from logicbench.scoring.benchmarks import WORLDS, benchmark_of
from logicbench.scoring.replies import UNSAT, Shape, read_assignment, read_label
from logicbench.worlds.grading import proof_fault
from logicbench.worlds.proofs import LABELS, UNKNOWN
from logicbench.worlds.reading import read_record


@dataclass(frozen=True)
class Score:
    """A field that does not apply to the row is None."""

    answer: str | dict[str, Any] | None  # None if the reply is unreadable
    well_formed: bool
    correct: bool
    reason: str | None  # None if the reply is fully right
    proof: list[str] | None = None
    proof_valid: bool | None = None
    csr: float | None = None
    fabricated: bool | None = None
    optimality_gap: float | None = None


def score(row: Row, reply: object) -> Score:
    """Grade `reply`: a model's raw text, an answer that is already a dict, or None for a failed request."""
    row = as_row(row)
    return _score_world(row, reply) if benchmark_of(row) == WORLDS else _score_problem(row, reply)


def gold_label(row: Row) -> str:
    label = row["answer"]
    # Spreadsheets and pandas turn a column of true and false into booleans.
    return one_of(f"answer in {describe(row)}:", str(label).lower(), LABELS)


def gold_feasible(row: Row) -> bool:
    if str(feasible := row["feasible"]).lower() not in ("true", "false"):
        raise InputError(f"{describe(row)}: feasible must be true or false; got {shown(feasible)}")
    return str(feasible).lower() == "true"


def _score_world(row: Row, reply: object) -> Score:
    need_columns(row, ("answer", "statements", "query"))
    label, record, reading = gold_label(row), read_record(row), read_label(reply)
    if reading.answer is None:
        reason: str | None = f"the reply is unreadable: {reading.fault}"
    elif reading.answer != label:
        reason = f"the label is {label}, not {reading.answer}"
    else:
        reason = None if label == UNKNOWN else proof_fault(record, label, reading.proof or [])
    proof_valid = None if label == UNKNOWN else reason is None
    return Score(
        reading.answer,
        reading.well_formed,
        reading.answer == label,
        reason,
        reading.proof,
        proof_valid,
    )


def _score_problem(row: Row, reply: object) -> Score:
    need_columns(row, ("variables", "domains", "constraints", "objective", "feasible"))
    spec, feasible = to_spec(row), gold_feasible(row)
    problem, optimum = read_problem(spec), None
    if feasible and problem.objective:
        optimum = float(number(f"{describe(row)}: optimal_value", optional(row, "optimal_value")))
    reading = read_assignment(reply, Shape(problem))
    if not isinstance(reading.answer, dict):
        correct = reading.answer == UNSAT and not feasible
        reason = (
            "the problem has a solution"
            if reading.answer
            else f"the reply is unreadable: {reading.fault}"
        )
        return Score(
            reading.answer,
            reading.well_formed,
            correct,
            None if correct else reason,
            csr=0.0,
            fabricated=False,
        )

    verdict, gap = check(problem, reading.answer), None
    faults = verdict.violations[:3] + [f"and {len(verdict.violations) - 3} more"] * (
        len(verdict.violations) > 3
    )
    if not feasible:
        faults.insert(0, "the problem has no solution")
    elif optimum is not None and verdict.objective is not None:
        gap = (
            0.0
            if same_value(optimum, verdict.objective)
            else abs(verdict.objective - optimum) / max(abs(optimum), 1)
        )
        if gap:
            faults.append(
                f"the assignment is valid, but reaches {verdict.objective:.15g}, and the optimum is {optimum:.15g}"
            )
    as_declared = {str(value): value for domain in spec["domains"].values() for value in domain}
    return Score(
        {variable: as_declared.get(value, value) for variable, value in reading.answer.items()},
        reading.well_formed,
        correct=not faults,
        reason="; ".join(faults) or None,
        csr=verdict.csr,
        fabricated=not feasible,
        optimality_gap=gap,
    )
