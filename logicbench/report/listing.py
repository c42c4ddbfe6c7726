"""The list of failures, and the menus that filter it, as the page's script reads them."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

from logicbench.report.failures import EXCERPT, Failure
from logicbench.report.folders import Folder
from logicbench.report.pairs import on_the_same_rows

Facets = dict[str, str | list[str]]
"""For each menu, the choice or choices under which a failure is listed."""


class Menu(NamedTuple):
    name: str  # in the page's address
    label: str
    choices: list[str]


def listing(folders: Sequence[Folder]) -> dict[str, Any]:
    """Failures with equal facets are one sort. A sort counts them all, listed or not."""
    peers = {folder.name: alike for alike in on_the_same_rows(folders) for folder in alike}
    numbers: dict[str, int] = {}
    counts = Counter[int]()
    listed = []
    for folder in folders:
        for failure in folder.failures:
            facets = _facets(folder, failure, peers[folder.name])
            sort = numbers.setdefault(json.dumps(facets), len(numbers))
            counts[sort] += 1
            if failure.content is not None:
                listed.append(_entry(folder, failure) | {"sort": sort} | failure.content)
    sorts = [{"facets": json.loads(facets), "count": counts[n]} for facets, n in numbers.items()]
    evidence = {folder.name: folder.kind.evidence for folder in folders}
    return {"sorts": sorts, "failures": listed, "excerpt": EXCERPT, "evidence": evidence}


def menus(folders: Sequence[Folder]) -> list[Menu]:
    labels: dict[str, dict[str, None]] = {}
    choices: dict[str, dict[str, None]] = {}

    def offer(name: str, label: str, values: Sequence[str]) -> None:
        labels.setdefault(name, {})[label] = None
        choices.setdefault(name, {}).update(dict.fromkeys(values))

    offer("run", "folder", [folder.name for folder in folders])
    for folder in folders:
        for group in folder.kind.groups:
            offer(_menu_of(folder, group), group, list(folder.summary[f"by_{group}"]))
    offer("kind", "failure", sorted({f.kind for folder in folders for f in folder.failures}))
    comparable = [f.name for alike in on_the_same_rows(folders) if len(alike) > 1 for f in alike]
    offer("solved_by", "solved by", comparable)
    return [Menu(name, " or ".join(labels[name]), list(choices[name])) for name in choices]


def link(folder: Folder, groups: dict[str, str] | None = None, **others: str) -> str:
    """The address of the folder's failures, in these groups and under these other menus."""
    chosen = {_menu_of(folder, group): value for group, value in (groups or {}).items()}
    return "#" + urlencode({"run": folder.name, **chosen, **others}, errors="backslashreplace")


def _menu_of(folder: Folder, group: str) -> str:
    """Families and domains share one menu."""
    return "group" if group == folder.kind.groups[0] else f"by_{group}"


def _facets(folder: Folder, failure: Failure, peers: Sequence[Folder]) -> Facets:
    groups = failure.outcome.groups
    return {
        "run": folder.name,
        **{_menu_of(folder, group): value for group, value in groups.items()},
        "kind": failure.kind,
        "solved_by": [peer.name for peer in peers if failure.outcome.id in peer.solved_ids],
    }


def _entry(folder: Folder, failure: Failure) -> dict[str, Any]:
    place = []
    for group in folder.groups:
        value = failure.outcome.groups[group]
        place.append(f"{group} {int(value):,}" if value.isdecimal() else value)
    entry = {"id": failure.outcome.id, "place": ", ".join(place), "line": failure.line_number}
    if len(folder.outcomes) > len(folder.rows):
        entry["sample"] = failure.sample
    return entry
