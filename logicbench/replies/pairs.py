"""Assignments that pair each variable with its value: in lines, bullets, tables, atoms or groups."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from logicbench.replies.commitments import Commitment
from logicbench.replies.lines import ASIDE, COMMA, Line, first_sentence, items, plain
from logicbench.replies.patterns import DASH, any_of, verbose
from logicbench.replies.shape import Pair, Shape
from logicbench.replies.text import MASK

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
_LONGEST_LEAD_IN = 80
_LONGEST_LAST_LINE = 200


@dataclass
class _Block:
    """A run of lines that give values."""

    start: int
    end: int
    grouped: bool  # its first line is like "red: a, b"
    pairs: list[Pair] = field(default_factory=list)
    variables: set[str] = field(default_factory=set)


def in_lines(text: str, lines: list[Line], shape: Shape) -> Iterator[Commitment]:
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
    last_line = text[-_LONGEST_LAST_LINE:].rpartition("\n")[2]
    lone_variable = _variable(last_line.strip("-*| "), shape) is not None
    return lone_variable or bool(_BREAKS_OFF.search(last_line))


def _blocks(text: str, lines: list[Line], shape: Shape) -> Iterator[_Block]:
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
    if _RESTARTS.search(head[:_LONGEST_LEAD_IN]) and _LINK.search(rest):
        return head + colon
    return ""


def _is_over(block: _Block, gap: str, next_variables: set[str], shape: Shape) -> bool:
    if gap.strip():  # a block goes on past a heading, unless a variable comes round again
        return bool(block.variables & next_variables or _RESTARTS.search(gap))
    complete = len(block.variables) >= len(shape.asked) and block.variables >= next_variables
    after_blank_line = len(gap) > 1
    return complete and (after_blank_line or len(next_variables) > 1)


def _pairs_in(line: str, shape: Shape) -> tuple[list[Pair], bool]:
    """The pairs on one line, and whether it names a value and then the variables that take it."""
    if atoms := _atoms(line, shape):
        return atoms, False
    line = plain(line)
    if _TRIES.match(line):
        return [], False
    line = _linked(line, shape)
    head, *rest = _LINK.split(line, maxsplit=1)
    if not rest:
        return [], False
    group = shape.values.in_prose(ASIDE.sub("", head))
    if group is not None and shape.variables.in_prose(head) is None:
        members = shape.all_variables(items(rest[0])) or []
        return [Pair(member, group) for member in members], True
    return _linked_pairs(line, shape), False


def _atoms(line: str, shape: Shape) -> list[Pair]:
    if "(" not in line:
        return []
    pairs, says_assign = [], "assign(" in line
    for name, word in _ATOM.findall(line):
        variable = shape.variables.in_prose(name)
        # Without "assign", (a, b) may as well be an edge.
        if variable is not None and (says_assign or shape.is_value(word)):
            pairs.append(Pair(variable, word.strip().strip("\"'")))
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


def _linked_pairs(line: str, shape: Shape) -> list[Pair]:
    """As in "a = red, b = green"."""
    pairs: list[Pair] = []
    for piece in COMMA.split(line):
        *names, word = _LINK.split(piece)
        variable = _variable(names[-1], shape) if names else None
        if variable is not None:
            value = _value(word.strip(), shape, in_a_sentence=" is " in piece)
            if value is not None:
                pairs.append(Pair(variable, value))
        elif pairs:  # "a: red, green" gives a two values
            another = shape.values.in_prose(piece.strip(" .").removeprefix("or "))
            if another is not None:
                pairs.append(Pair(pairs[-1].variable, another))
    return pairs


def _variable(text: str, shape: Shape) -> str | None:
    """The name may follow a noun, as in "Node a"."""
    variable = shape.variables.in_prose(text)
    if variable is None and (noun := _NOUN.match(text)):
        return shape.variables.in_prose(text[noun.end() :])
    return variable


def _value(word: str, shape: Shape, *, in_a_sentence: bool) -> str | None:
    """A value, or else a word that is meant as one: "a = pink" is a wrong answer."""
    for written in (word, first_sentence(word)):
        if (value := shape.values.in_prose(written)) is not None:
            return value
    if in_a_sentence or not word or word.startswith("<"):  # "a is adjacent", "a = <colour>"
        return None
    if " " in word and not _CHOICE.search(word):
        return None
    return word.rstrip(".") or word
