"""Assignments that are laid out in lines: as pairs, as a grid, or as the items that are taken."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from logicbench.replies.commitments import Commitment
from logicbench.replies.pipeline import MAX_LEAD_LENGTH
from logicbench.replies.scanning import DASH, LATEX, MASK, any_of, before, last_sentence, verbose
from logicbench.replies.shape import Shape, ValuePair

_WINDOW = 200_000
"""Lines are dear to read, so only those in a reply's last characters are."""

_COMMA = re.compile(r"[,;]| and ")
_ASIDE = re.compile(r"\([^()]*+\)")  # (forced)

_LINE = re.compile(r"[^\n]++")
_BULLET = verbose(r"\s*+ (?: [-*•+>]\s | \d{1,4}[.)]\s )")
_MARKUP = re.compile(rf"{LATEX}\{{ | \\hline | \{{ | \}} | \*\* | `", re.VERBOSE)


class _TextLine(NamedTuple):
    start: int
    end: int
    text: str


def in_lines(text: str, shape: Shape) -> Iterator[Commitment]:
    lines = _last_lines(text)
    yield from _in_pairs(text, lines, shape)
    if shape.cells:
        yield from _in_grids(lines, shape)
    if shape.selected is not None:
        yield from _in_selections(text, lines, shape)


def _last_lines(text: str) -> list[_TextLine]:
    """The lines that are not empty, and lie wholly within the window."""
    start = 0
    if len(text) > _WINDOW:
        start = text.find("\n", len(text) - _WINDOW)
        if start < 0:
            return []
    return [_TextLine(*match.span(), match[0]) for match in _LINE.finditer(text, start)]


def _without_markup(text: str) -> str:
    return _MARKUP.sub("", text)


def _plain(line: str) -> str:
    return _without_markup(_without_lead(_BULLET, line)).strip()


def _without_lead(lead: re.Pattern[str], text: str) -> str:
    match = lead.match(text)
    return text[match.end() :] if match else text


def _first_sentence(text: str) -> str:
    """The first sentence, without any aside in brackets."""
    return _ASIDE.sub("", text).partition(". ")[0].strip(" .")


def _items(text: str) -> list[str]:
    """The entries of a list such as "a, b (forced) and c"."""
    pieces = _COMMA.split(_first_sentence(text).strip(" .[]"))
    return [item for piece in pieces if (item := piece.strip().removeprefix("and "))]


# Pairs of a variable and its value: in lines, bullets, tables, atoms or groups.

_TERM = r"""\s*+ ( "(?:[^"\\]|\\.){0,200}+" | [^,()"]{1,200}+ ) \s*+"""
_ATOM = re.compile(  # assign(a, red), or just (a, red)
    rf"\( (?: (?<=assign\() | (?<!\w\() ) {_TERM} , {_TERM} \)", re.VERBOSE
)
_LINK = re.compile(
    rf"""  -> | => | → | ↦ | := | :
         | = (?<![!<>=]=) (?!=)   # but not the != of a rule
         | [ ]{DASH}[ ] | [ ]is[ ]""",
    re.VERBOSE,
)
_TRIES = verbose(rf"{any_of('if, suppose, assume, try, say, let')}\b [^:]* \Z")  # Suppose a = red
_NOUN = verbose(
    rf"\s* {any_of('node, vertex, variable, cell, item, player, guest, exam, course, shift')} [ ]"
)
_CHOICE = re.compile(r" or |/")  # red or blue
_BREAKS_OFF = verbose(r"[(,=:]\s*\Z | \([^)]*\Z")  # "c =" or "assign(c,"
_RESTARTING = any_of(r"or, wait, try, attempt, final, instead, actually, correct\w+, option")
_RESTARTS = verbose(rf"\b{_RESTARTING}\b | </?answer> | {MASK}")
_MAX_LEAD_IN_LENGTH = 80
_MAX_LAST_LINE_LENGTH = 200


@dataclass
class _Block:
    """A run of lines that give values."""

    start: int
    end: int
    grouped: bool  # its first line is like "red: a, b"
    pairs: list[ValuePair] = field(default_factory=list)
    variables: set[str] = field(default_factory=set)


def _in_pairs(text: str, lines: list[_TextLine], shape: Shape) -> Iterator[Commitment]:
    for block in _blocks(text, lines, shape):
        pairs = shape.completed(block.pairs) if block.grouped else block.pairs
        covered = len({pair.variable for pair in pairs} & shape.asked)
        if 2 * covered <= len(shape.asked):  # a few values are working, not an answer
            continue
        ends_in_half_a_value = block.end == len(text) and shape.values.find(pairs[-1].value) is None
        unfinished = covered < len(shape.asked) and _breaks_off_after(text, block, shape)
        hedged = any(not shape.is_value(value) and _CHOICE.search(value) for _, value in pairs)
        answer = None if ends_in_half_a_value or unfinished or hedged else shape.assignment(pairs)
        yield Commitment(block.start, block.end, answer)


def _breaks_off_after(text: str, block: _Block, shape: Shape) -> bool:
    """Whether the reply ends, on the block's last line or the next, in the middle of a pair."""
    if text.find("\n", block.end + 1) >= 0:
        return False
    last_line = text[-_MAX_LAST_LINE_LENGTH:].rpartition("\n")[2]
    lone_variable = _variable(last_line.strip("-*| "), shape) is not None
    return lone_variable or bool(_BREAKS_OFF.search(last_line))


def _blocks(text: str, lines: list[_TextLine], shape: Shape) -> Iterator[_Block]:
    block = None
    for line in lines:
        pairs, grouped = _pairs_in(line.text, shape)
        if not pairs:
            continue
        variables = {pair.variable for pair in pairs}
        lead_in = _lead_in(line.text)
        if block and (lead_in or _is_over(block, text[block.end : line.start], variables, shape)):
            yield block
            block = None
        if block is None:
            block = _Block(line.start + len(lead_in), line.end, grouped)
        block.end = line.end
        block.pairs += pairs
        block.variables |= variables
    if block:
        yield block


def _lead_in(line: str) -> str:
    """Words such as "Second try:" start a new block, and tell how it bears on the last."""
    head, colon, rest = line.partition(":")
    if _RESTARTS.search(head[:_MAX_LEAD_IN_LENGTH]) and _LINK.search(rest):
        return head + colon
    return ""


def _is_over(block: _Block, gap: str, next_variables: set[str], shape: Shape) -> bool:
    if gap.strip():  # a block goes on past a heading, unless a variable comes round again
        return bool(block.variables & next_variables or _RESTARTS.search(gap))
    complete = len(block.variables) >= len(shape.asked) and block.variables >= next_variables
    after_blank_line = len(gap) > 1
    return complete and (after_blank_line or len(next_variables) > 1)


def _pairs_in(line: str, shape: Shape) -> tuple[list[ValuePair], bool]:
    """The pairs on one line, and whether it names a value and then the variables that take it."""
    if atoms := _atoms(line, shape):
        return atoms, False
    line = _plain(line)
    if _TRIES.match(line):
        return [], False
    line = _linked(line, shape)
    head, *rest = _LINK.split(line, maxsplit=1)
    if not rest:
        return [], False
    group = shape.values.in_prose(_ASIDE.sub("", head))
    if group is not None and shape.variables.in_prose(head) is None:
        members = shape.all_variables(_items(rest[0])) or []
        return [ValuePair(member, group) for member in members], True
    return _linked_pairs(line, shape), False


def _atoms(line: str, shape: Shape) -> list[ValuePair]:
    if "(" not in line:
        return []
    says_assign = "assign(" in line
    pairs = []
    for name, word in _ATOM.findall(line):
        variable = shape.variables.in_prose(name)
        # Without "assign", (a, b) may as well be an edge.
        if variable is not None and (says_assign or shape.is_value(word)):
            pairs.append(ValuePair(variable, word.strip().strip("\"'")))
    return pairs


def _linked(line: str, shape: Shape) -> str:
    """A row of a table, "a | red" or "a, red", written as "a: red"."""
    if "|" in line:
        cells = line.strip("| ").split("|")
        has_number = len(cells) > 2 and cells[0].strip().isdigit()
        if has_number and shape.variables.in_prose(cells[1]) is not None:
            del cells[0]
        return ": ".join(cells[:2])
    if line.count(",") == 1 and not _LINK.search(line) and shape.is_value(line.partition(",")[2]):
        return line.replace(",", ":")
    return line


def _linked_pairs(line: str, shape: Shape) -> list[ValuePair]:
    """The pairs in text such as "a = red, b = green"."""
    pairs: list[ValuePair] = []
    for piece in _COMMA.split(line):
        *names, word = _LINK.split(piece)
        variable = _variable(names[-1], shape) if names else None
        if variable is not None:
            value = _value(word.strip(), shape, in_a_sentence=" is " in piece)
            if value is not None:
                pairs.append(ValuePair(variable, value))
        elif pairs:  # "a: red, green" gives a two values
            another = shape.values.in_prose(piece.strip(" .").removeprefix("or "))
            if another is not None:
                pairs.append(ValuePair(pairs[-1].variable, another))
    return pairs


def _variable(text: str, shape: Shape) -> str | None:
    """The name may follow a noun, as in "Node a"."""
    variable = shape.variables.in_prose(text)
    if variable is None and (noun := _NOUN.match(text)):
        return shape.variables.in_prose(text[noun.end() :])
    return variable


def _value(word: str, shape: Shape, *, in_a_sentence: bool) -> str | None:
    """A value, or else a word that is meant as one: "a = pink" is a wrong answer."""
    for written in (word, _first_sentence(word)):
        if (value := shape.values.in_prose(written)) is not None:
            return value
    if in_a_sentence or not word or word.startswith("<"):  # "a is adjacent", "a = <colour>"
        return None
    if " " in word and not _CHOICE.search(word):
        return None
    return word.rstrip(".") or word


# Latin squares as a grid: in plain lines, a table or a LaTeX matrix.

_TABLE_RULE = verbose(r"[\s|:+=-]*+ | \s*+\\hline\s*+")  # |---|---|
_GRID_LEAD_IN = verbose(r".{0,60}? answer [*_]{0,3}+ (?::|[ ]is:?) | [\s$]*+ \\boxed")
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


def _in_grids(lines: list[_TextLine], shape: Shape) -> Iterator[Commitment]:
    side = len(shape.cells)
    grid = _Grid(side)
    for line in lines:
        if _TABLE_RULE.fullmatch(line.text):
            if grid.has_only_column_numbers():
                grid.may_have_header = True
            continue
        lead_in = _GRID_LEAD_IN.match(line.text)  # Final answer: 1 2 3
        offset = lead_in.end() if lead_in else 0
        written = _without_lead(_ROW_LABEL, line.text[offset:].replace("**", ""))
        written = _without_markup(_MATRIX.sub("", written))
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


# Answers to a knapsack that list only the items that are taken.

TAKEN = any_of(
    "taken?, pack, packed, select, selected, selection, choose, chosen, pick, picked, included?"
)

_INTRODUCES_SELECTION = verbose(  # "I would pack these items:"
    rf"\b(?:{TAKEN}|answer|solution) (?:[ ]\w+){{0,3}}? (?:[\W_]|json)*+ \Z"
)
_NEGATES = verbose(r"\b(?:not|never|left|leave|cannot)\b | n't")
_SELECTS = verbose(rf"\b(?:{TAKEN}|answer[ ]is) (?:[ ]the)? (?:[ ]items)? [ ]")  # "Take the "


class _Listing(NamedTuple):
    """One line that names only items, after any lead such as "Take" or "Packed:"."""

    line: _TextLine
    lead: str
    variables: list[str]


def introduces_selection(lead: str) -> bool:
    """Whether a list of items after `lead` is of those that are taken."""
    if not _without_markup(lead).removeprefix("json").strip():  # it opens the reply
        return True
    return bool(_INTRODUCES_SELECTION.search(lead)) and not _NEGATES.search(
        last_sentence(lead.rstrip())
    )


def _in_selections(text: str, lines: list[_TextLine], shape: Shape) -> Iterator[Commitment]:
    run: list[_Listing] = []
    for line in lines:
        listing = _listing(line, shape)
        if run and listing and not listing.lead:
            run.append(listing)
            continue
        if run:
            yield _selected(run, shape)
        run = [listing] if listing and _starts_a_selection(text, listing, shape) else []
    if run:
        yield _selected(run, shape)


def _listing(line: _TextLine, shape: Shape) -> _Listing | None:
    written = _ASIDE.sub("", _plain(line.text))
    if ":" in written:
        split = written.index(":") + 1
    else:
        cue = _SELECTS.search(written)
        split = cue.end() if cue else 0
    variables = shape.all_variables(_items(written[split:]))
    return _Listing(line, written[:split], variables) if variables else None


def _starts_a_selection(text: str, listing: _Listing, shape: Shape) -> bool:
    if shape.is_value(listing.lead.removesuffix(":")):  # "packed: a, b" is read as a group
        return False
    earlier = before(text, listing.line.start, MAX_LEAD_LENGTH)
    nearby = earlier + listing.line.text
    if any(nearby.rfind(opens) > nearby.rfind(closes) for opens, closes in ("{}", "[]")):
        return False  # it was cut off
    boxed = not listing.lead and "\\boxed" in listing.line.text
    return boxed or introduces_selection(listing.lead or earlier)


def _selected(run: list[_Listing], shape: Shape) -> Commitment:
    line, lead, _ = run[0]
    start = line.start
    if (words := lead.removesuffix(":")) in line.text:
        start += line.text.index(words) + len(words)
    pairs = shape.selection(variable for listing in run for variable in listing.variables)
    return Commitment(start, run[-1].line.end, shape.assignment(pairs or []))
