"""Which folders can be compared row by row, and how they compare."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

from logicbench.report.folders import Folder
from logicbench.scoring.comparison import compare_outcomes
from logicbench.scoring.outcomes import Outcome
from logicbench.scoring.rates import Rate

_MOST_FOR_ALL_PAIRS = 4  # more folders than this are each compared with the first


class FolderPair(NamedTuple):
    a: Folder
    b: Folder
    overall: dict[str, Any]  # as `compare` gives it
    by_group: dict[str, dict[str, Any]]  # the same for each family or domain

    @property
    def rates(self) -> list[Rate]:
        return [rate for rate in self.a.kind.compared if rate.key in self.overall]


class Mismatch(NamedTuple):
    a: Folder
    b: Folder

    @property
    def shared(self) -> int:
        return len(self.a.row_set & self.b.row_set)


def paired(folders: Sequence[Folder]) -> list[FolderPair]:
    pairs = []
    for alike in on_the_same_rows(folders):
        if len(alike) <= _MOST_FOR_ALL_PAIRS:
            pairs += [_pair(a, b) for a, b in combinations(alike, 2)]
        else:
            pairs += [_pair(alike[0], b) for b in alike[1:]]
    return pairs


def mismatched(folders: Sequence[Folder]) -> list[Mismatch]:
    """One folder for each further set of rows, beside the first of its kind, or else the first of all."""
    leaders = [alike[0] for alike in on_the_same_rows(folders)]
    mismatches = []
    for at, folder in enumerate(leaders[1:], 1):
        same_kind = (other for other in leaders[:at] if other.kind is folder.kind)
        mismatches.append(Mismatch(next(same_kind, leaders[0]), folder))
    return mismatches


def on_the_same_rows(folders: Sequence[Folder]) -> list[list[Folder]]:
    alike = defaultdict(list)
    for folder in folders:
        alike[folder.kind.name, folder.row_set].append(folder)
    return list(alike.values())


def _pair(a: Folder, b: Folder) -> FolderPair:
    by_group = {}
    if a.kind.groups:
        group = a.kind.groups[0]
        # One side's groups serve for both, as the other's rows may have lost that column.
        value_of = {outcome.id: outcome.groups[group] for outcome in a.outcomes}

        def part(folder: Folder, value: str) -> list[Outcome]:
            return [outcome for outcome in folder.outcomes if value_of[outcome.id] == value]

        for value in a.summary[f"by_{group}"]:
            by_group[value] = compare_outcomes(a.kind, part(a, value), part(b, value))
    return FolderPair(a, b, compare_outcomes(a.kind, a.outcomes, b.outcomes), by_group)
