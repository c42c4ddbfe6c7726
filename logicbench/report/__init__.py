"""The HTML report: one page that needs no network, and shows all text from files and models as text."""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from logicbench.core.errors import require
from logicbench.scoring.kinds import KINDS, Kind
from logicbench.scoring.outcomes import Outcome
from logicbench.scoring.results import Result, Results
from logicbench.scoring.summary import Summary, summarize

MOST_FAILURES = 5000  # for each folder; a browser slows down beyond that
_LONGEST_TEXT = 6000


@dataclass(frozen=True)
class Run:
    name: str
    stored: Summary
    kind: Kind
    outcomes: list[Outcome]
    summary: Summary
    failures: list[Result]
    failure_count: int


def render(folders: Sequence[Results]) -> str:
    require("jinja2", extra="report")
    import jinja2

    names = Counter(results.folder.resolve().name for results in folders)
    runs = [
        _run(r, name if names[name := r.folder.resolve().name] == 1 else str(r.folder))
        for r in folders
    ]
    script, style, page = (
        files(__package__).joinpath(f"page.{kind}").read_text("utf-8")
        for kind in ("js", "css", "html")
    )
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["shortened"] = _shortened
    html = environment.from_string(page).render(
        runs=runs,
        heatmap=_heatmap(runs),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=style,
    )
    return (
        str(html).encode(errors="backslashreplace").decode()
    )  # a reply may hold half a surrogate pair


def _run(results: Results, name: str) -> Run:
    outcomes, failures, failure_count = list[Outcome](), list[Result](), 0
    for line, outcome in results.lines():
        outcomes.append(outcome)
        failure_count += bool(line.get("reason"))
        if line.get("reason") and len(failures) < MOST_FAILURES:
            failures.append(
                line
                | {
                    "kind": line["failure_kind"],
                    "group": next(iter(outcome.groups.values()), ""),
                    "reply": _shortened(line.get("reply")),
                }
            )
    kind = KINDS[outcomes[0].kind]
    return Run(
        name,
        results.summary,
        kind,
        outcomes,
        summarize(kind, outcomes),
        failures,
        failure_count,
    )


def _heatmap(runs: Sequence[Run]) -> dict[str, Any] | None:
    """Renderer by solver, over the runs of worlds. Runs with the same pair are pooled."""
    cells: dict[tuple[str, str], list[Outcome]] = defaultdict(list)
    for run in runs:
        if "model" in run.kind.renderers and "solver" in run.stored:
            cells[str(run.stored["renderer"]), str(run.stored["solver"])] += run.outcomes
    if not cells:
        return None
    return {
        "renderers": sorted({renderer for renderer, _ in cells}),
        "solvers": sorted({solver for _, solver in cells}),
        "cells": {
            pair: summarize(KINDS[outcomes[0].kind], outcomes) for pair, outcomes in cells.items()
        },
        "same_worlds": len(
            {frozenset(outcome.truth_hash for outcome in outcomes) for outcomes in cells.values()}
        )
        == 1,
    }


def _shortened(text: object) -> str:
    text = "" if text is None else str(text)
    if len(text) <= _LONGEST_TEXT + 100:
        return text
    half = _LONGEST_TEXT // 2
    return f"{text[:half]}\n[… {len(text) - 2 * half:,} characters left out …]\n{text[-half:]}"
