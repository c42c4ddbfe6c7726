"""A row's solution, and a reply's failure, in the words that the model was shown."""

import re
from collections.abc import Sequence
from typing import Any

from logicbench.constraints.cores import describe_core, minimal_core
from logicbench.constraints.oracle import verify
from logicbench.constraints.rows import to_spec
from logicbench.core.errors import LogicbenchError
from logicbench.core.rows import Row, json_column
from logicbench.scoring.benchmarks import WORLDS, benchmark_of
from logicbench.scoring.scores import Score

STATEMENT_LINE = re.compile(r"^\[([OE]\d+)\] (.*)", re.M)
"""An id and its sentence, in a world's prompt."""

_MOST = 40  # cited sentences or violations to keep
_CORE_SECONDS = 20


def failure_details(row: Row, result: Score) -> dict[str, Any]:
    """All that a report shows of a failure, so that it needs no rows."""
    if benchmark_of(row) == WORLDS:
        cited = list(dict.fromkeys(result.proof or []))
        return {
            "question": row.get("question"),
            "gold": sentences(row, list(row.get("proof", []))),
            "cited": sentences(row, cited[:_MOST]),
            "more": max(0, len(cited) - _MOST),
        }
    violations = (
        verify(to_spec(row), result.answer).violations if isinstance(result.answer, dict) else []
    )
    return {
        "question": row.get("nl_description"),
        "violations": violations[:_MOST],
        "more": max(0, len(violations) - _MOST),
        "witness": json_column(row, "reference_witness"),
        "core": why_infeasible(row) if result.fabricated else None,
    }


def sentences(row: Row, ids: Sequence[str]) -> list[tuple[str, str | None]]:
    """Each id with its line in the prompt, or with None if it has none."""
    lines = dict(STATEMENT_LINE.findall(str(row.get("prompt")))) if ids else {}
    return [(id_[:40], lines.get(id_)) for id_ in ids]


def why_infeasible(row: Row) -> str:
    spec = to_spec(row)
    try:
        return describe_core(spec, minimal_core(spec, _CORE_SECONDS))
    except LogicbenchError as error:  # a missing or slow solver must not cost the score
        return f"No minimal core was found: {error}"
