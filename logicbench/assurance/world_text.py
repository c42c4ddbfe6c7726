"""Reads a world's English back into statements. It sees only the text, and is written apart from the templates."""

import re
from collections.abc import Mapping
from typing import Any

Read = tuple[str, list[Any]]
"""An operator and its arguments, with names in place of symbols."""

_SLOTS = {
    "person": r"(?P<{}>[A-Z][a-z]+)",
    "light": r"[Tt]he (?P<{}>[A-Z][a-z]+ (?:lamp|lantern|beacon))",
    "group": r"[Tt]he (?P<{}>[A-Z][a-z]+ (?:Guild|League|Circle|Society))",
    "place": r"(?P<{}>[A-Z][a-z]+ (?:Hall|Court|Cove|Market|Mill|Wharf|Yard|Abbey))",
    "coins": r"(?P<{}>1(?= coin\b)|\d+(?= coins\b)) coins?",
    "state": r"(?P<{}>lit|alight|dark|unlit)",
}
_ABOVE, _BELOW = "(?:above|higher than)", "(?:below|lower than)"
_HANGS = "(?:The lamplighter records that )?<light1> (?:hangs|is fixed|is found to hang somewhere)"
_SETTLED = "(?:It is settled for good that |From now on, )?"
_GETS, _PAYS = "(?:earns|finds|is paid)", "(?:spends|loses|pays a toll of)"
_NOW = "(?:just now|at this moment)"

# The digit in a slot is the argument's position. A minus before an operator negates its number.
_SENTENCES = (
    ("above", f"{_HANGS} {_ABOVE} <light2>"),
    ("below", f"{_HANGS} {_BELOW} <light2>"),
    ("unfix", "The record comparing the heights of <light1> and <light2> is struck out"),
    ("unfix", "The lamplighter withdraws the note on which of <light1> and <light2> hangs higher"),
    ("member", "<person1> (?:is (?:listed as )?a member of|belongs to|is enrolled in) <group2>"),
    ("member", "<group2> admits <person1>"),
    ("unlist", "The record that <person1> is in <group2> is struck out"),
    ("unlist", "The clerk withdraws the entry that lists <person1> in <group2>"),
    ("subset", f"{_SETTLED}[Ee]very member of <group1> is also in <group2>"),
    ("subset", f"{_SETTLED}[Ww]hoever belongs to <group1> belongs to <group2> too"),
    ("subset", "A charter places everyone in <group1> in <group2> as well"),
    ("disjoint", f"{_SETTLED}[Nn]obody is in both <group1> and <group2>"),
    ("disjoint", "<group1> and <group2> have no member in common"),
    ("disjoint", "A charter establishes that <group1> and <group2> never share a member"),
    ("link", "A passage (?:joins|opens between) <place1> and <place2>"),
    (
        "link",
        "(?:There is an open passage between|Workers clear a passage joining) <place1> and <place2>",
    ),
    ("link", "<place1> and <place2> are joined by a passage"),
    ("unlink", "The passage between <place1> and <place2> closes"),
    ("unlink", "Workers wall up the passage joining <place1> and <place2>"),
    (
        "apart",
        "(?:No|Surveyors establish that no) route joins <place1> and <place2>, and none ever will",
    ),
    ("apart", "<place1> and <place2> (?:are|prove to be) cut off from each other for good"),
    (
        "move",
        "(?:At dawn, )?<person1> (?:is at|starts out at|goes to|arrives at|turns up at) <place2>",
    ),
    ("follow", "<person1> (?:goes to|arrives at the place) where <person2> is(?: now)?"),
    ("follow", "<person1> joins <person2>, who stays put"),
    ("swap", "<person1> and <person2> (?:trade places|swap locations)"),
    ("swap", "<person1> changes places with <person2>"),
    ("turn", "(?:The keeper makes sure that )?<light1> is (?:set to |now )?<state2>"),
    ("toggle", "<light1> (?:is flipped|changes to its other state)"),
    ("toggle", "Someone flips <light1>"),
    ("match", "<light1> (?:is set to match|takes on the same state as) <light2>"),
    ("oppose", "<light1> is set to the opposite of <light2>"),
    ("oppose", "<light1> takes on the state that <light2> is not in"),
    ("toggle_if", f"If <person2> is at <place3> {_NOW}, <light1> is flipped"),
    ("toggle_if", f"<light1> is flipped if <person2> is at <place3> {_NOW}"),
    ("set", "<person1> (?:has|starts with|now has exactly) <coins2>"),
    ("set", "The treasurer resets <person1>'s purse to <coins2>"),
    ("add", f"<person1> {_GETS} <coins2>"),
    ("-add", f"<person1> {_PAYS} <coins2>"),
    ("give", "<person1> gives <coins2> to <person3>"),
    ("give", "<person1> hands <person3> <coins2>"),
    ("give", "<person3> receives <coins2> from <person1>"),
    ("copy", "The treasurer resets <person1>'s purse to the amount that <person2> has now"),
    ("copy", "<person1>'s purse is adjusted to hold as many coins as <person2>'s"),
    ("add_if", f"If <light3> is lit {_NOW}, <person1> {_GETS} <coins2>"),
    ("add_if", f"<person1> {_GETS} <coins2> if <light3> is lit {_NOW}"),
    ("-add_if", f"If <light3> is lit {_NOW}, <person1> {_PAYS} <coins2>"),
    ("-add_if", f"<person1> {_PAYS} <coins2> if <light3> is lit {_NOW}"),
)
_QUESTIONS = (
    ("above", "does <light1> hang above <light2>"),
    ("below", "does <light1> hang below <light2>"),
    ("member", "is <person1> a member of <group2>"),
    ("connected", "does a route join <place1> and <place2>"),
    ("at", "is <person1> at <place2>"),
    ("holds", "does <person1> have exactly <coins2>"),
    ("on", "is <light1> lit"),
    ("reach", "does a route join the place where <person1> is and the place where <person2> is"),
)


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(
        re.sub(
            r"<([a-z]+)(\d)>", lambda slot: _SLOTS[slot[1]].format(f"a{slot[2]}_{slot[1]}"), pattern
        )
    )


_SENTENCE_PATTERNS = [(op, _compiled(rf"{pattern}\.")) for op, pattern in _SENTENCES]
_QUESTION_PATTERNS = [(op, _compiled(rf"At the end, {pattern}\?")) for op, pattern in _QUESTIONS]


def read_sentence(text: str) -> Read | None:
    return _read(text, _SENTENCE_PATTERNS)


def read_question(text: str) -> Read | None:
    return _read(text, _QUESTION_PATTERNS)


def _read(text: str, patterns: list[tuple[str, re.Pattern[str]]]) -> Read | None:
    for op, pattern in patterns:
        if match := pattern.fullmatch(text):
            return op.lstrip("-"), _arguments(match.groupdict(), -1 if op[0] == "-" else 1)
    return None


def _arguments(slots: Mapping[str, str], sign: int) -> list[Any]:
    return [
        sign * int(word[:18])
        if slot.endswith("coins")
        else word in ("lit", "alight")
        if slot.endswith("state")
        else word
        for slot, word in sorted(slots.items())
    ]
