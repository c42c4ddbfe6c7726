"""The list of failures, and the menus that filter it, as the page's script reads them."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

from logicbench.report.failures import EXCERPT, Failure, Failures
from logicbench.results.leaderboard import Leaderboard
from logicbench.results.scored import Scored


class Menu(NamedTuple):
    name: str  # in the page's address
    label: str
    choices: list[str]


def listing(board: Leaderboard, failures: Failures) -> dict[str, Any]:
    """A failure's facets are its choices in the menus.

    Failures with equal facets are one sort. A sort counts them all, listed or not.
    """
    solvers = _solvers(board.runs)
    numbers: dict[str, int] = {}
    counts = Counter[int]()
    listed = []
    for run in board.runs:
        for failure in failures.by_run[run]:
            outcome = failure.outcome
            facets = _facets(run, outcome.groups) | {
                "kind": failure.kind,
                "solved_by": solvers.get((run.benchmark, outcome.id, outcome.truth_hash), []),
            }
            sort = numbers.setdefault(json.dumps(facets), len(numbers))
            counts[sort] += 1
            if failure.content is not None:
                listed.append(_entry(run, failure) | {"sort": sort} | failure.content)
    return {
        "sorts": [{"facets": json.loads(each), "count": counts[n]} for each, n in numbers.items()],
        "failures": listed,
        "prompts": failures.prompts,
        "excerpt": EXCERPT,
        "models": len(board.models),
        "evidence": {benchmark.name: benchmark.kind.evidence for benchmark in board.benchmarks},
    }


def menus(board: Leaderboard, failures: Failures) -> list[Menu]:
    labels: dict[str, dict[str, None]] = {}
    choices: dict[str, dict[str, None]] = {}

    def offer(name: str, label: str, values: Sequence[str]) -> None:
        labels.setdefault(name, {})[label] = None
        choices.setdefault(name, {}).update(dict.fromkeys(values))

    offer("run", "model", board.models)
    offer("benchmark", "benchmark", [benchmark.name for benchmark in board.benchmarks])
    for run in board.runs:
        for group in run.kind.groups:
            offer(_menu_of(run, group), group, list(run.summary[f"by_{group}"]))
    offer("kind", "failure", sorted({f.kind for some in failures.by_run.values() for f in some}))
    offer("solved_by", "solved by", board.models)
    return [
        Menu(name, " or ".join(labels[name]), _by_size(list(choices[name]))) for name in choices
    ]


def link(run: Scored, groups: dict[str, str] | None = None, **others: str) -> str:
    """The address of the run's failures, in these groups and under these other menus."""
    return "#" + urlencode(_facets(run, groups or {}) | others, errors="backslashreplace")


def _by_size(values: list[str]) -> list[str]:
    """Each run may bring rungs of its own. Words keep their order."""
    return sorted(values, key=lambda value: int(value) if value.isdecimal() else 0)


def _menu_of(run: Scored, group: str) -> str:
    """Families and domains share one menu."""
    return "group" if group == run.kind.groups[0] else f"by_{group}"


def _facets(run: Scored, groups: Mapping[str, str]) -> dict[str, Any]:
    chosen = {_menu_of(run, group): value for group, value in groups.items()}
    return {"run": run.model, "benchmark": run.benchmark, **chosen}


def _solvers(runs: Sequence[Scored]) -> dict[tuple[str, str, str], list[str]]:
    """For each row of each benchmark, the models that solved every sample of it."""
    solvers = defaultdict(list)
    for run in runs:
        for row in run.rows:
            if all(sample.solved for sample in row):
                solvers[run.benchmark, row[0].id, row[0].truth_hash].append(run.model)
    return solvers


def _entry(run: Scored, failure: Failure) -> dict[str, Any]:
    place = []
    for group in run.groups:
        value = failure.outcome.groups[group]
        place.append(f"{group} {int(value):,}" if value.isdecimal() else value)
    entry = {"id": failure.outcome.id, "place": ", ".join(place), "line": failure.line_number}
    if failure.prompt:
        entry["prompt"] = failure.prompt
    if len(run.outcomes) > len(run.rows):
        entry["sample"] = failure.sample
    return entry
