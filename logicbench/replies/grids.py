"""Latin squares that are laid out as a grid: in plain lines, a table or a LaTeX matrix."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from logicbench.replies.commitments import Commitment
from logicbench.replies.lines import Line, without_lead, without_markup
from logicbench.replies.patterns import verbose
from logicbench.replies.shape import Shape

_RULE = verbose(r"[\s|:+=-]*+ | \s*+\\hline\s*+")  # |---|---|
_LEAD_IN = verbose(r".{0,60}? answer [*_]{0,3}+ (?::|[ ]is:?) | [\s$]*+ \\boxed")
_ROW_LABEL = verbose(r"\W*+ (?:row[ ]?|r) \d+\b")
_MATRIX = re.compile(r"\\(?:begin|end)\{\w+\} (?:\{[clr|]+\})?", re.VERBOSE)  # \begin{array}{ccc}
_CELL = re.compile(r"[^\s|,;:&\[\]()\\$]++")


@dataclass
class _Grid:
    side: int
    start: int = 0
    end: int = 0
    rows: list[list[str]] = field(default_factory=list)
    # A first row of 1, 2, 3 may number the columns. Only the count of rows tells in the end.
    may_have_header: bool = False

    def rows_below_header(self) -> list[list[str]]:
        return self.rows[1:] if self.may_have_header else self.rows

    def has_only_column_numbers(self) -> bool:
        return len(self.rows) == 1 and all(
            cell.endswith(str(number)) for number, cell in enumerate(self.rows[0], 1)
        )

    def without_row_number(self, cells: list[str]) -> list[str]:
        if len(cells) != self.side + 1:
            return cells
        number = cells[0].rstrip(".")
        if number == "1" and self.has_only_column_numbers():
            self.may_have_header = True
        return cells[1:] if number == str(len(self.rows_below_header()) + 1) else cells

    def commitment(self, shape: Shape) -> Commitment:
        has_header = len(self.rows) > self.side
        pairs = shape.grid(self.rows_below_header() if has_header else self.rows)
        return Commitment(self.start, self.end, shape.assignment(pairs) if pairs else None)


def in_lines(lines: list[Line], shape: Shape) -> Iterator[Commitment]:
    side = len(shape.cells)
    grid = _Grid(side)
    for line in lines:
        if _RULE.fullmatch(line.text):
            if grid.has_only_column_numbers():
                grid.may_have_header = True
            continue
        lead_in = _LEAD_IN.match(line.text)  # Final answer: 1 2 3
        offset = lead_in.end() if lead_in else 0
        written = without_lead(_ROW_LABEL, line.text[offset:].replace("**", ""))
        written = without_markup(_MATRIX.sub("", written))
        cells = grid.without_row_number(_CELL.findall(written))
        is_row = len(cells) == side and all(map(shape.is_value, cells))
        full = len(grid.rows_below_header()) >= side
        after_blank_line = line.start > grid.end + 1
        if grid.rows and (lead_in or not is_row or (full and after_blank_line)):
            if len(grid.rows) >= side:  # fewer are working
                yield grid.commitment(shape)
            grid = _Grid(side)
        if is_row:
            if not grid.rows:
                grid.start = line.start + offset
            grid.rows.append(cells)
            grid.end = line.end
    if len(grid.rows) > 1:  # at the reply's end, fewer rows are a grid that was cut off
        yield grid.commitment(shape)
