"""A reply to a Latin square, as the grid that a report draws."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from logicbench.constraints.constraint_types import AllDifferent
from logicbench.constraints.problem import Problem
from logicbench.core.checks import listed
from logicbench.replies import Shape
from logicbench.scoring.kind import Grid

_LONGEST_VALUE = 12  # in a cell, as a reply may put anything there


class _Clash(NamedTuple):
    cells: list[str]
    words: str


def is_square(problem: Problem) -> bool:
    all_differ = all(isinstance(rule, AllDifferent) for rule in problem.constraints)
    return all_differ and bool(Shape(problem).cells)


def clues_of(problem: Problem) -> dict[str, str]:
    """The variables that have only one value, such as a square's filled cells."""
    return {name: domain[0] for name, domain in problem.domains.items() if len(domain) == 1}


def own_cells(problem: Problem, answer: Mapping[str, object]) -> dict[str, str]:
    """What the answer puts in the square, apart from the clues that it keeps."""
    clues = clues_of(problem)
    return {cell: str(value) for cell, value in answer.items() if str(value) != clues.get(cell)}


def grid_of(problem: Problem, filled: Mapping[str, str]) -> Grid:
    rows = Shape(problem).cells
    places = {cell: (r, c) for r, row in enumerate(rows) for c, cell in enumerate(row)}
    values = clues_of(problem) | dict(filled)
    short = {cell: value[:_LONGEST_VALUE] for cell, value in values.items()}
    clashes = list(_clashes(problem, values))
    return {
        "values": [[short.get(cell) for cell in row] for row in rows],
        "filled": [place for cell, place in places.items() if cell in filled],
        "clashing": sorted({places[cell] for clash in clashes for cell in clash.cells}),
        "clash": clashes[0].words if clashes else None,
    }


def _clashes(problem: Problem, values: Mapping[str, str]) -> Iterator[_Clash]:
    for cell, domain in problem.domains.items():
        if cell in values and values[cell] not in domain:
            words = f"{cell} holds {values[cell][:_LONGEST_VALUE]}, but may hold only"
            yield _Clash([cell], f"{words} {listed(domain)}")
    for line in problem.constraints:
        holders = defaultdict(list)
        for cell in line.scope:
            if values.get(cell) in problem.domains[cell]:
                holders[values[cell]].append(cell)
        for value, cells in holders.items():
            if len(cells) > 1:
                yield _Clash(cells, f"{cells[0]} and {cells[1]} must differ, but both hold {value}")
