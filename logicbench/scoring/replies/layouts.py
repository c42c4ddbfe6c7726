"""Assignments that are laid out in lines: pairs, atoms, tables, groups, grids and lists of items."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from logicbench.scoring.replies.commitments import Commitment
from logicbench.scoring.replies.shape import Pairs, Shape
from logicbench.scoring.replies.text import MASK

TAKEN = r"(?:taken?|pack(?:ed)?|select(?:ed|ion)?|cho(?:ose|sen)|pick(?:ed)?|included?)"

_LINE = re.compile(r"[^\n]++")
_WINDOW = 200_000  # lines are dear to read, so only those in a reply's last characters are
_BULLET = re.compile(r"\s*+(?:[-*•+>]\s|\d{1,4}[.)]\s)?")
_WRAPPER = re.compile(r"</?answer>|\\boxed\{|\\text\{|[{}]|\*\*|`")
_TERM = r'\s*+("(?:[^"\\]|\\.){0,200}+"|[^,()"]{1,200}+)\s*+'
_ATOM = re.compile(rf"(?:assign|(?<!\w))\({_TERM},{_TERM}\)")
_ARROW = re.compile(r"->|=>|→|↦|:=|(?<![!<>=])=(?!=)|:| [-\u2013\u2014] | is ")
_TRIES = re.compile(r"(?:if|suppose|assume|try|say|let)\b[^:]*\Z", re.I)
_DANGLES = re.compile(r"[(,=:]\s*\Z|\([^)]*\Z")
_NOUN = re.compile(r"^\s*(?:node|vertex|variable|cell|item|player|guest|exam|course|shift) ", re.I)
_COMMA = re.compile(r"[,;]| and ")
_ASIDE = re.compile(r"\([^()]*+\)")
_CHOICE = re.compile(r" or |/")
_RULE = re.compile(r"[\s|:+=-]*+")
_ROW_LABEL = re.compile(r"^\W*+(?:row ?|r)\d+\b", re.I)
_CELL = re.compile(r"[^\s|,;:&\[\]()\\]++")
_INTRODUCES = re.compile(rf"\b(?:{TAKEN}|answer|solution)(?: \w+){{0,3}}?(?:[\W_]|json)*+\Z", re.I)
_NEGATES = re.compile(r"\b(?:not|never|left|leave|cannot)\b|n't", re.I)
_SELECTS = re.compile(rf"\b(?:{TAKEN}|answer is)(?: the)?(?: items)? ", re.I)
_RESTARTS = re.compile(
    r"\b(?:or|wait|try|attempt|final|instead|actually|correct\w+|option)\b", re.I
)


@dataclass
class _Block:
    start: int
    end: int
    pairs: Pairs
    grouped: bool


def in_lines(prose: str, shape: Shape) -> Iterator[Commitment]:
    lines = list(_LINE.finditer(prose, max(0, len(prose) - _WINDOW)))[len(prose) > _WINDOW :]
    last_break = prose.rfind("\n")
    for block in _blocks(prose, lines, shape):
        pairs = completed(block.pairs, shape) if block.grouped else block.pairs
        covered = len({variable for variable, _ in pairs})
        if 2 * covered > len(shape.domains):  # a few values are working, not an answer
            last_line = block.end >= last_break and prose[last_break + 1 :][-200:]
            dangles = (
                covered < len(shape.domains)
                and last_line
                and (_DANGLES.search(last_line) or _variable(last_line.strip("-*| "), shape))
            )
            cut = dangles or (block.end == len(prose) and not _is_value(pairs[-1][1], shape))
            hedged = any(
                shape.values.find(value) is None and _CHOICE.search(value) for _, value in pairs
            )
            yield Commitment(
                block.start, block.end, None if cut or hedged else shape.assignment(pairs)
            )
    if shape.cells:
        yield from _grids(lines, shape)
    if shape.selected is not None:
        yield from _selections(prose, lines, shape)


def completed(grouped: Pairs, shape: Shape) -> Pairs:
    """In a knapsack, naming only the items that are taken leaves the rest."""
    if all(value == shape.selected for _, value in grouped):
        return shape.selection([variable for variable, _ in grouped]) or grouped
    return grouped


def introduces_a_selection(lead: str) -> bool:
    """Whether a list of items after `lead` is the ones that are taken."""
    if not _WRAPPER.sub("", lead).removeprefix("json").strip():
        return True
    return bool(_INTRODUCES.search(lead)) and not _NEGATES.search(
        lead.rstrip().rpartition("\n")[2].rpartition(". ")[2]
    )


def _blocks(prose: str, lines: list[re.Match[str]], shape: Shape) -> Iterator[_Block]:
    """Runs of lines that give values. A run goes on past a heading, unless a variable comes round again."""
    block, seen = None, set[str]()
    for line in lines:
        pairs, grouped = _pairs_in(line[0], shape)
        if not pairs:
            continue
        variables = {variable for variable, _ in pairs}
        if block and (gap := prose[block.end : line.start()].strip()):
            if not seen.isdisjoint(variables) or MASK in gap or _RESTARTS.search(gap):
                yield block
                block = None
        elif (
            block
            and len(seen) == len(shape.domains)
            and (len(variables) > 1 or line.start() > block.end + 1)
        ):
            yield block
            block = None
        if block is None:
            # A lead-in such as "Final:" belongs to the gap before the block.
            lead = line[0].find(":") + 1 if _RESTARTS.search(line[0].partition(":")[0][:80]) else 0
            block, seen = _Block(line.start() + lead, line.end(), [], grouped), set()
        block.pairs += pairs
        block.end = line.end()
        seen |= variables
    if block:
        yield block


def _pairs_in(line: str, shape: Shape) -> tuple[Pairs, bool]:
    """The pairs on one line, and whether it names a value and then the variables that take it."""
    atoms = [
        (shape.variables.find(atom[1]), atom[2].strip().strip("\"'"))
        for atom in _ATOM.finditer(line)
    ]
    if stated := [
        (v, word)
        for v, word in atoms
        if v is not None and ("assign(" in line or _is_value(word, shape))
    ]:
        return stated, False
    if _TRIES.match(line := _plain(line)):
        return [], False
    if "|" in line:
        cells = line.strip("| ").split("|")
        numbered = (
            len(cells) > 2
            and cells[0].strip().isdigit()
            and shape.variables.find(cells[1]) is not None
        )
        line = ": ".join(cells[numbered:][:2])
    elif (
        line.count(",") == 1
        and not _ARROW.search(line)
        and _is_value(line.partition(",")[2], shape)
    ):
        line = line.replace(",", ":")
    head, *rest = _ARROW.split(line, 1)
    if not rest:
        return [], False
    if (
        shape.variables.find(head) is None
        and (value := shape.values.find(_ASIDE.sub("", head))) is not None
    ):
        members = [shape.variables.find(item) for item in _items(rest[0])]
        return ([] if None in members else [(str(member), value) for member in members]), True
    pairs: Pairs = []
    for piece in _COMMA.split(line):
        parts = _ARROW.split(piece)
        if len(parts) > 1 and (variable := _variable(parts[-2], shape)) is not None:
            word = parts[-1].strip()
            value = shape.values.find(word) or shape.values.find(
                _ASIDE.sub("", word).partition(". ")[0].strip(" .")
            )
            if value or (
                word
                and word[0] != "<"
                and " is " not in piece
                and (" " not in word or _CHOICE.search(word))
            ):
                pairs.append((variable, value or word.rstrip(".")))
        elif (
            pairs
            and (other := shape.values.find(piece.strip(" .").removeprefix("or "))) is not None
        ):
            pairs.append((pairs[-1][0], other))  # "a: red, green" gives a two values
    return pairs, False


def _variable(text: str, shape: Shape) -> str | None:
    """The name may follow a noun, as in "Node a"."""
    return shape.variables.find(text) or shape.variables.find(_NOUN.sub("", text))


def _is_value(text: str, shape: Shape) -> bool:
    return shape.values.find(text) is not None


def _grids(lines: list[re.Match[str]], shape: Shape) -> Iterator[Commitment]:
    side = len(shape.cells)
    run: list[tuple[re.Match[str], list[str]]] = []
    for line in [*lines, None]:
        if line and _RULE.fullmatch(line[0]):
            if len(run) == 1 and [cell[-1] for cell in run[0][1]] == [
                str(n + 1)[-1] for n in range(side)
            ]:
                # Either a header of column numbers or the first row: the number of rows tells which.
                run.insert(0, (run[0][0], []))
            continue
        cells = _CELL.findall(_ROW_LABEL.sub("", _WRAPPER.sub("", line[0]))) if line else []
        if len(cells) == side + 1 and cells[0].rstrip(".") == str(
            sum(len(row) > 0 for _, row in run) + 1 - _headed(run)
        ):
            cells = cells[1:]
        is_row = len(cells) == side and all(shape.values.find(cell) is not None for cell in cells)
        full = len(run) - 2 * _headed(run) >= side
        if run and (not line or not is_row or (full and line.start() > run[-1][0].end() + 1)):
            rows = [row for _, row in run if row]
            if len(rows) >= side or (line is None and len(rows) > 1):
                pairs = shape.grid(rows[len(rows) == side + 1 and _headed(run) :])
                yield Commitment(
                    run[0][0].start(), run[-1][0].end(), pairs and shape.assignment(pairs)
                )
            run = []
        if line and is_row:
            run.append((line, cells))


def _headed(run: list[tuple[re.Match[str], list[str]]]) -> bool:
    return bool(run) and not run[0][1]


def _selections(prose: str, lines: list[re.Match[str]], shape: Shape) -> Iterator[Commitment]:
    """Items after a word such as "take", on its line or on the lines below it."""
    start, end, taken = 0, 0, list[str]()
    for line in [*lines, None]:
        text = _plain(line[0]) if line else ""
        lead, colon, listed = _ASIDE.sub("", text).partition(":")
        if not colon:
            cue = _SELECTS.search(lead)
            lead, listed = (lead[: cue.end()], lead[cue.end() :]) if cue else ("", lead)
        items = _items(listed)
        named = bool(items) and all(shape.variables.find(item) is not None for item in items)
        if taken and line and named and not lead:
            taken, end = taken + items, line.end()
            continue
        if taken and (pairs := shape.selection(taken)):
            yield Commitment(start, end, shape.assignment(pairs))
        taken = []
        if line and named and shape.values.find(lead) is None:
            before = lead + colon if lead else prose[max(0, line.start() - 80) : line.start()]
            nearby = prose[max(0, line.start() - 80) : line.end()]
            cut_off = any(
                nearby.rfind(opens) > nearby.rfind(closes) for opens, closes in ("{}", "[]")
            )
            if introduces_a_selection(before) and not cut_off:
                start, end, taken = (
                    line.start() + max(0, line[0].find(lead) + len(lead)),
                    line.end(),
                    items,
                )


def _plain(line: str) -> str:
    bullet = _BULLET.match(line)
    return _WRAPPER.sub("", line[bullet.end() if bullet else 0 :]).strip()


def _items(text: str) -> list[str]:
    pieces = _COMMA.split(_ASIDE.sub("", text).partition(". ")[0].strip(" .[]"))
    return [
        item
        for piece in pieces
        if (item := piece.strip().removeprefix("and ").removeprefix("the "))
    ]
