"""Answers to a knapsack that list only the items that are taken."""

from collections.abc import Iterator
from typing import NamedTuple

from logicbench.replies.commitments import Commitment
from logicbench.replies.lines import ASIDE, Line, items, plain, without_markup
from logicbench.replies.patterns import any_of, verbose
from logicbench.replies.pipeline import LONGEST_LEAD
from logicbench.replies.shape import Shape
from logicbench.replies.text import before, last_sentence

TAKEN = any_of(
    "taken?, pack, packed, select, selected, selection, choose, chosen, pick, picked, included?"
)

_INTRODUCES = verbose(  # "I would pack these items:"
    rf"\b(?:{TAKEN}|answer|solution) (?:[ ]\w+){{0,3}}? (?:[\W_]|json)*+ \Z"
)
_NEGATES = verbose(r"\b(?:not|never|left|leave|cannot)\b | n't")
_SELECTS = verbose(rf"\b(?:{TAKEN}|answer[ ]is) (?:[ ]the)? (?:[ ]items)? [ ]")  # "Take the "


class _Listing(NamedTuple):
    """One line that names only items, after any lead such as "Take" or "Packed:"."""

    line: Line
    lead: str
    variables: list[str]


def is_introduced(lead: str) -> bool:
    """Whether a list of items after `lead` is of those that are taken."""
    if not without_markup(lead).removeprefix("json").strip():  # it opens the reply
        return True
    return bool(_INTRODUCES.search(lead)) and not _NEGATES.search(last_sentence(lead.rstrip()))


def in_lines(text: str, lines: list[Line], shape: Shape) -> Iterator[Commitment]:
    run: list[_Listing] = []
    for line in lines:
        listing = _listing(line, shape)
        if run and listing and not listing.lead:
            run.append(listing)
            continue
        if run:
            yield _commitment(run, shape)
        run = [listing] if listing and _starts_a_selection(text, listing, shape) else []
    if run:
        yield _commitment(run, shape)


def _listing(line: Line, shape: Shape) -> _Listing | None:
    written = ASIDE.sub("", plain(line.text))
    if ":" in written:
        split = written.index(":") + 1
    else:
        cue = _SELECTS.search(written)
        split = cue.end() if cue else 0
    variables = shape.all_variables(items(written[split:]))
    return _Listing(line, written[:split], variables) if variables else None


def _starts_a_selection(text: str, listing: _Listing, shape: Shape) -> bool:
    if shape.is_value(listing.lead.removesuffix(":")):  # "packed: a, b" is read as a group
        return False
    earlier = before(text, listing.line.start, LONGEST_LEAD)
    nearby = earlier + listing.line.text
    if any(nearby.rfind(opens) > nearby.rfind(closes) for opens, closes in ("{}", "[]")):
        return False  # it was cut off
    boxed = not listing.lead and "\\boxed" in listing.line.text
    return boxed or is_introduced(listing.lead or earlier)


def _commitment(run: list[_Listing], shape: Shape) -> Commitment:
    line, lead, _ = run[0]
    start = line.start
    if (words := lead.removesuffix(":")) in line.text:
        start += line.text.index(words) + len(words)
    pairs = shape.selection(variable for listing in run for variable in listing.variables)
    return Commitment(start, run[-1].line.end, shape.assignment(pairs or []))
