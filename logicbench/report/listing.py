"""The list of failures, and the menus that filter it, as the page's script reads them."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

from logicbench.report.failures import EXCERPT, Failure, Failures
from logicbench.results.leaderboard import Entry, Leaderboard
from logicbench.results.result import Result


class Menu(NamedTuple):
    name: str  # in the page's address
    label: str
    choices: list[str]


def listing(board: Leaderboard, failures: Failures) -> dict[str, Any]:
    """A failure's facets are its choices in the menus.

    Failures with equal facets are one sort. A sort counts them all, listed or not.
    """
    solvers = _solvers(board)
    numbers: dict[str, int] = {}
    counts = Counter[int]()
    listed = []
    for entry in board.entries:
        own, benchmark = _facets(board, entry, {}), board.benchmark_of(entry).name
        for failure in failures.by_entry[entry]:
            facets = own | _group_facets(entry.result, failure.row.groups)
            facets |= {
                "kind": failure.kind,
                "solved_by": solvers.get((benchmark, *failure.row.key), []),
            }
            sort = numbers.setdefault(json.dumps(facets), len(numbers))
            counts[sort] += 1
            if failure.content is not None:
                listed.append(_item(entry.source, failure) | {"sort": sort} | failure.content)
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
    for result in board.results:
        for group in result.kind.groups:
            offer(_menu_of(result, group), group, list(result.summary[f"by_{group}"]))
    offer("kind", "failure", sorted({f.kind for some in failures.by_entry.values() for f in some}))
    offer("solved_by", "solved by", board.models)
    return [
        Menu(name, " or ".join(labels[name]), _by_size(list(choices[name]))) for name in choices
    ]


def link(
    board: Leaderboard, entry: Entry, groups: dict[str, str] | None = None, **others: str
) -> str:
    """The address of the entry's failures, in these groups and under these other menus."""
    return "#" + urlencode(_facets(board, entry, groups or {}) | others, errors="backslashreplace")


def _by_size(values: list[str]) -> list[str]:
    """Each run may bring rungs of its own. Words keep their order."""
    return sorted(values, key=lambda value: int(value) if value.isdecimal() else 0)


def _menu_of(result: Result, group: str) -> str:
    """Families and domains share one menu."""
    return "group" if group == result.kind.groups[0] else f"by_{group}"


def _facets(board: Leaderboard, entry: Entry, groups: Mapping[str, str]) -> dict[str, Any]:
    place = {"run": entry.model, "benchmark": board.benchmark_of(entry).name}
    return place | _group_facets(entry.result, groups)


def _group_facets(result: Result, groups: Mapping[str, str]) -> dict[str, Any]:
    return {_menu_of(result, group): value for group, value in groups.items()}


def _solvers(board: Leaderboard) -> dict[tuple[str, str, str], list[str]]:
    """For each row of each benchmark, the models that solved every sample of it."""
    solvers = defaultdict(list)
    for benchmark in board.benchmarks:
        for entry in benchmark.entries:
            for row in entry.result.rows:
                if all(sample.score.solved for sample in row):
                    solvers[benchmark.name, *row[0].row.key].append(entry.model)
    return solvers


def _item(result: Result, failure: Failure) -> dict[str, Any]:
    place = []
    for group in result.groups:
        value = failure.row.groups[group]
        place.append(f"{group} {int(value):,}" if value.isdecimal() else value)
    item = {"id": failure.row.id, "place": ", ".join(place), "line": failure.line_number}
    item["prompt"] = failure.row.text_hash
    if len(result.samples) > len(result.rows):
        item["sample"] = failure.sample
    return item
