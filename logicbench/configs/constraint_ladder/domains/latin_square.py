"""Random Latin squares, with holes spread evenly over the rows and the columns."""

import math
from collections import deque

from logicbench.configs.constraint_ladder.puzzle import (
    LadderDomain,
    Puzzle,
    assignment_request,
)
from logicbench.core.randomness import RandomStream, shuffled

_HOLE_SHARE = 0.42


def _draw(size: int, random: RandomStream) -> Puzzle:
    side = round(math.sqrt(size / _HOLE_SHARE))
    square = shuffled(random, _latin_rows(side, side, random))
    numbers = [str(number) for number in range(1, side + 1)]
    names = [[f"r{row}c{column}" for column in numbers] for row in numbers]
    witness = {
        name: numbers[symbol]
        for row_names, symbols in zip(names, square, strict=True)
        for name, symbol in zip(row_names, symbols, strict=True)
    }

    holes = [names[row][column] for row, column in _holes(size, side, random)]
    domains = {name: [number] for name, number in witness.items()} | dict.fromkeys(holes, numbers)
    shown = witness | {name: name for name in holes}
    paragraphs = [
        f"A square grid has {side} rows and {side} columns. Each cell must hold one of the numbers "
        f"1 to {side}, and no number may appear twice in a row or twice in a column. "
        "The grid is shown below, one row to a line. A cell that shows a number keeps it. "
        f"The other {size} cells are empty, and show their names instead: "
        "a name such as r2c3 means row 2, column 3.",
        "\n".join(" ".join([shown[name] for name in row]) for row in names),
        "Fill the empty cells. There is at least one solution, and any solution is accepted.",
    ]
    lines = [*names, *zip(*names, strict=True)]
    constraints = [{"type": "all_different", "vars": line} for line in lines]
    request = assignment_request("the number in every empty cell", "cell", "number")
    return Puzzle("\n\n".join(paragraphs), request, domains, constraints, witness=witness)


def _holes(count: int, side: int, random: RandomStream) -> list[tuple[int, int]]:
    """Rows and columns. They come in layers, each with one hole in every row and every column."""
    layers = _latin_rows(math.ceil(count / side), side, random)
    rows = shuffled(random, range(side))
    return [(row, layer[row]) for layer in layers for row in rows][:count]


def _latin_rows(count: int, side: int, random: RandomStream) -> list[list[int]]:
    """The first rows of a random Latin square.

    Shuffling a cyclic square would be quicker, but its pattern would give the holes away.
    """
    lacking = [shuffled(random, range(side)) for _ in range(side)]
    rows = []
    for _ in range(count):
        row = _next_row(lacking, random)
        for symbols, symbol in zip(lacking, row, strict=True):
            symbols.remove(symbol)
        rows.append(row)
    return rows


def _next_row(lacking: list[list[int]], random: RandomStream) -> list[int]:
    """For each column, a different one of the symbols that it lacks. By Hall's theorem there is such a row."""
    row = [-1] * len(lacking)
    holder: dict[int, int] = {}  # the column that has each symbol
    for column in shuffled(random, range(len(lacking))):
        for symbol in lacking[column]:
            if symbol not in holder:
                row[column], holder[symbol] = symbol, column
                break
        else:
            _make_room(column, lacking, row, holder)
    return row


def _make_room(
    start: int, lacking: list[list[int]], row: list[int], holder: dict[int, int]
) -> None:
    """Gives the column `start` a symbol, by passing symbols along the shortest chain that ends at a free one."""
    wanted_by: dict[int, int] = {}
    columns = deque([start])
    while True:
        column = columns.popleft()
        for symbol in lacking[column]:
            if symbol not in holder:
                while column != start:
                    given_up = row[column]
                    row[column], holder[symbol] = symbol, column
                    column, symbol = wanted_by[given_up], given_up
                row[start], holder[symbol] = symbol, start
                return
            if symbol not in wanted_by:
                wanted_by[symbol] = column
                columns.append(holder[symbol])


# A greedy solver still fills many squares that have 160 holes.
DOMAIN = LadderDomain(_draw, hard_from=320)
