"""A reply to a Latin square, as its faults in words and as the grid that a report draws."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from logicbench.constraints.constraint_types import AllDifferent
from logicbench.constraints.problem import Problem
from logicbench.core.checks import listed
from logicbench.replies import Shape
from logicbench.scoring.kind import Grid

_MAX_VALUE_LENGTH = 12  # in a cell, as a reply may put anything there


class _Clash(NamedTuple):
    cells: list[str]
    words: str


def is_square(problem: Problem) -> bool:
    all_differ = all(isinstance(rule, AllDifferent) for rule in problem.constraints)
    return all_differ and len(_places(problem)) == len(problem.domains)


def clues_of(problem: Problem) -> dict[str, str]:
    """The variables that have only one value, such as a square's filled cells."""
    return {name: domain[0] for name, domain in problem.domains.items() if len(domain) == 1}


def own_cells(problem: Problem, answer: Mapping[str, object]) -> dict[str, str]:
    """What the answer puts in the square, apart from the clues that it keeps."""
    clues = clues_of(problem)
    return {cell: str(value) for cell, value in answer.items() if str(value) != clues.get(cell)}


def faults_in_square(problem: Problem, answer: Mapping[str, object]) -> list[str]:
    """Such as "row 2 repeats 10"."""
    values = clues_of(problem) | own_cells(problem, answer)
    return [clash.words for clash in _clashes(problem, values)]


def grid_of(problem: Problem, filled: Mapping[str, str]) -> Grid:
    rows, places = Shape(problem).cells, _places(problem)
    values = clues_of(problem) | dict(filled)
    short = {cell: value[:_MAX_VALUE_LENGTH] for cell, value in values.items()}
    clashes = list(_clashes(problem, values))
    return {
        "values": [[short.get(cell) for cell in row] for row in rows],
        "filled": [place for cell, place in places.items() if cell in filled],
        "clashing": sorted({places[cell] for clash in clashes for cell in clash.cells}),
        "clash": clashes[0].words if clashes else None,
    }


def _places(problem: Problem) -> dict[str, tuple[int, int]]:
    """The row and the column of each cell, from 0."""
    rows = Shape(problem).cells
    return {cell: (r, c) for r, row in enumerate(rows) for c, cell in enumerate(row)}


def _clashes(problem: Problem, values: Mapping[str, str]) -> Iterator[_Clash]:
    if empty := [cell for cell in problem.domains if cell not in values]:
        yield _Clash(empty, f"{listed(empty, 3)} {'is' if len(empty) == 1 else 'are'} empty")
    for cell, domain in problem.domains.items():
        if cell in values and values[cell] not in domain:
            words = f"{cell} holds {values[cell][:_MAX_VALUE_LENGTH]}, but may hold only"
            yield _Clash([cell], f"{words} {listed(domain)}")
    places = _places(problem)
    for rule in problem.constraints:
        holders = defaultdict(list)
        for cell in rule.scope:
            if values.get(cell) in problem.domains[cell]:
                holders[values[cell]].append(cell)
        for value, cells in holders.items():
            if len(cells) > 1:
                yield _Clash(cells, f"{_line_through(places, cells)} repeats {value}")


def _line_through(places: Mapping[str, tuple[int, int]], cells: list[str]) -> str:
    rows, columns = ({places[cell][axis] + 1 for cell in cells} for axis in (0, 1))
    if len(rows) == 1:
        return f"row {min(rows)}"
    return f"column {min(columns)}" if len(columns) == 1 else f"the group with {listed(cells)}"
