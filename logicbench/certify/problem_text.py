"""Reads a constraint problem's English back into a spec.

It sees only the text, and imports nothing of the wording that wrote it.
"""

import re
from dataclasses import dataclass, field
from typing import Any

WrittenConstraint = dict[str, Any]
"""A constraint as a spec writes it."""

_TASKS = (
    "Give each variable exactly one value.",
    "Paint each node of a network in exactly one colour.",
    "Draw up a rota. A shift is named after a worker and a day, and each shift gets exactly one "
    "status.",
    "Pack for an expedition. Each item gets exactly one status.",
    "Put each player on exactly one team.",
    "Find each dinner guest a place at exactly one table.",
    "Hold each exam in exactly one slot.",
    "Complete a square grid with exactly one number in each cell. A cell is named after its row "
    "and its column.",
)

# Each domain has its own words for the variables, for the values, and for taking a value.
_VARIABLES = "(?:variables|nodes|shifts|items|players|guests|exams|cells)"
_VALUE = "(?:value|colour|status|team|table|slot|number)"
_VALUES = "(?:values|colours|statuses|teams|tables|slots|numbers)"
_TAKE = "(?:take the value|be painted|be held on|be|play for|sit at|hold)"
_HAVE = "(?:take|have|play for|sit at|be held in|hold)"
_RELATE = rf"{_HAVE} (?:(?P<differ>different {_VALUES})|the same {_VALUE})"
_NUMBER = r"-?[\d.]+(?:e[-+]?\d+)?"

# The nodes: a, b, c.
_VARIABLE_LIST = re.compile(rf"The {_VARIABLES}: (?P<names>.+)\.")
# The colours: red, green.
_VALUE_LIST = re.compile(rf"The {_VALUES}: (?P<names>.+)\.")
# a, b can only be painted red or green.
_NARROWING = re.compile(rf"(?P<variables>.+) can only {_TAKE} (?P<values>.+)\.")
_GOAL = re.compile(r"Make the total \w+ as (?P<size>large|small) as the rules allow\.")
# When packed: axe adds 3, map adds 1.
_GAINS = re.compile(r"When (?P<value>.+?): (?P<amounts>.+)\.")
_NO_OTHER_GAINS = re.compile(r"Nothing else adds to the (?:score|worth)\.")

# In each of these pairs, the two nodes must have different colours: a and b; b and c.
_PAIRS = re.compile(
    rf"In each of these pairs, the two {_VARIABLES} must {_RELATE}: (?P<pairs>.+)\."
)
# a and b must have the same colour.
_PAIR = re.compile(rf"(?P<a>.+) and (?P<b>.+) must {_RELATE}\.")
_ALL_DIFFERENT = re.compile(
    rf"These {_VARIABLES} must all {_HAVE} different {_VALUES}: (?P<variables>.*)\."
)
_LIMIT = r"(?P<limit>At most|At least|Exactly) (?P<count>\d{1,100})"
_AMOUNT = rf"(?:{_LIMIT}|(?P<odd>An odd number)|An even number \(possibly zero\))"
_MAY_TAKE = rf"{_VARIABLES} (?:may|must) {_TAKE} (?P<value>[^:]+)"
# At most 2 of all the exams may be held on Monday.
_TALLY_OF_ALL = re.compile(rf"{_AMOUNT} of all the {_MAY_TAKE}\.")
# Exactly 1 of these players must play for Reds: Ada, Cleo.
_TALLY_OF_SOME = re.compile(rf"{_AMOUNT} of these {_MAY_TAKE}: (?P<variables>.+)\.")
# Of these items, the ones that are packed may weigh at most 9 in total: axe weighs 3, map weighs 1.
_WEIGHT_LIMIT = re.compile(
    rf"Of these {_VARIABLES}, the ones that are (?P<value>.+) "
    rf"may weigh at most (?P<bound>{_NUMBER}) in total: (?P<amounts>.*)\."
)
# a must not be painted red.
_ONE_VALUE = re.compile(rf"(?P<variable>.+) must (?P<negated>not )?{_TAKE} (?P<value>.+)\.")

_LIMIT_TYPE_AND_KEY = {
    "At most": ("capacity", "max"),
    "At least": ("min_count", "min"),
    "Exactly": ("exact_count", "count"),
}

AMBIGUOUS_NAME = re.compile(
    r"""
      [,;:\n]                                                       # "Smith, Ada"
    | (?:^|\ ) (?:and|or|must|can|weighs|adds|painted|held) (?:\ |$)  # "salt and pepper"
    | ^\s | \s$ | ^$                                                # a space at an end, or nothing
    """,
    re.VERBOSE,
)
"""In a name that matches this, the reader could not tell where the name ends."""


@dataclass
class Recovered:
    """What a description says."""

    variables: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    narrowed: dict[str, list[str]] = field(default_factory=dict)
    constraints: list[WrittenConstraint] = field(default_factory=list)
    sense: str | None = None
    gains: dict[tuple[str, str], float] = field(default_factory=dict)  # by variable and value
    has_task: bool = False
    goal_is_closed: bool = False  # it says that there are no other gains
    unread: list[str] = field(default_factory=list)


def read_description(text: str) -> Recovered:
    found = Recovered()
    for line in filter(None, text.split("\n")):
        if line.startswith("- "):
            constraints = _read_rule(line.removeprefix("- "), found.variables)
            found.constraints += constraints or []
            was_read = constraints is not None
        else:
            was_read = _read_declaration(line, found) or _read_objective(line, found)
        if not was_read:
            found.unread.append(line)
    return found


def _read_rule(sentence: str, variables: list[str]) -> list[WrittenConstraint] | None:
    """The constraints that one sentence states. `variables` are those that "all" refers to."""
    if match := _PAIRS.fullmatch(sentence):
        pairs = [pair.partition(" and ") for pair in match["pairs"].split("; ")]
        return [_pair(a, b, differ=bool(match["differ"])) for a, _, b in pairs]
    if match := _ALL_DIFFERENT.fullmatch(sentence):
        scope = match["variables"].split(", ") if match["variables"] else []
        return [{"type": "all_different", "vars": scope}]
    if match := _TALLY_OF_ALL.fullmatch(sentence):
        return [_tally(match, variables)]
    if match := _TALLY_OF_SOME.fullmatch(sentence):
        return [_tally(match, match["variables"].split(", "))]
    if match := _WEIGHT_LIMIT.fullmatch(sentence):
        return [
            {
                "type": "weighted_capacity",
                "weights": _amounts(match["amounts"], "weighs"),
                "selected_value": match["value"],
                "bound": _number(match["bound"]),
            }
        ]
    # These two start with a name, so they would also match parts of the sentences above.
    if match := _PAIR.fullmatch(sentence):
        return [_pair(match["a"], match["b"], differ=bool(match["differ"]))]
    if match := _ONE_VALUE.fullmatch(sentence):
        kind = "forbidden" if match["negated"] else "required"
        return [{"type": kind, "var": match["variable"], "value": match["value"]}]
    return None


def _read_declaration(line: str, found: Recovered) -> bool:
    if line in _TASKS:
        found.has_task = True
    elif match := _VARIABLE_LIST.fullmatch(line):
        found.variables += match["names"].split(", ")
    elif match := _VALUE_LIST.fullmatch(line):
        found.values += match["names"].split(", ")
    elif match := _NARROWING.fullmatch(line):
        variables = match["variables"].split(", ")
        if any(variable in found.narrowed for variable in variables):
            return False  # a second list would hide the first from the comparison
        found.narrowed |= dict.fromkeys(variables, match["values"].split(" or "))
    else:
        return line == "The rules:"
    return True


def _read_objective(line: str, found: Recovered) -> bool:
    if (match := _GOAL.fullmatch(line)) and found.sense is None:
        found.sense = "max" if match["size"] == "large" else "min"
        return True
    if match := _GAINS.fullmatch(line):
        gains = _amounts(match["amounts"], "adds")
        for variable, gain in gains.items():
            key = (variable, match["value"])
            found.gains[key] = found.gains.get(key, 0) + gain
        return bool(gains)
    if _NO_OTHER_GAINS.fullmatch(line):
        found.goal_is_closed = True
        return True
    return False


def _pair(a: str, b: str, *, differ: bool) -> WrittenConstraint:
    return {"type": "not_equal" if differ else "equal", "a": a, "b": b}


def _tally(match: re.Match[str], variables: list[str]) -> WrittenConstraint:
    counted = {"value": match["value"], "vars": variables}
    if not match["limit"]:
        return {"type": "parity", "odd": bool(match["odd"]), **counted}
    kind, key = _LIMIT_TYPE_AND_KEY[match["limit"]]
    return {"type": kind, key: int(match["count"]), **counted}


def _amounts(text: str, verb: str) -> dict[str, float]:
    """Parses "axe weighs 3, map weighs 1". Empty if any part is amiss, or a name is repeated."""
    pattern = re.compile(rf"(?P<name>.+) {verb} (?P<amount>{_NUMBER})")
    parts = [pattern.fullmatch(part) for part in text.split(", ")]
    amounts = {part["name"]: _number(part["amount"]) for part in parts if part}
    return amounts if len(amounts) == len(parts) else {}


def _number(text: str) -> float:
    """Text such as "1.2.3" gives NaN, which equals no number of a spec."""
    try:
        return int(text) if text.lstrip("-").isdigit() else float(text)
    except ValueError:
        return float("nan")
