"""Reads a constraint problem's English back into a spec. It sees only the text, and is written apart from it."""

import re
from dataclasses import dataclass, field
from typing import Any

_TASKS = re.compile(
    r"Give each variable exactly one value\.|Paint each node of a network in exactly one colour\."
    r"|Draw up a rota\. A shift is named after a worker and a day, and each shift gets exactly one status\."
    r"|Pack for an expedition\. Each item gets exactly one status\.|Put each player on exactly one team\."
    r"|Find each dinner guest a place at exactly one table\.|Hold each exam in exactly one slot\."
    r"|Complete a square grid with exactly one number in each cell\. A cell is named after its row and its column\."
)
_THINGS = "(?:variables|nodes|shifts|items|players|guests|exams|cells)"
_KINDS = "(?:value|colour|status|statuse|team|table|slot|number)"
_TAKE = "(?:take the value|be painted|be held on|be|play for|sit at|hold)"
_HAVE = "(?:take|have|play for|sit at|be held in|hold)"
_RELATE = rf"{_HAVE} (?:(?P<differ>different {_KINDS}s)|the same {_KINDS})"
_NUMBER = r"-?[\d.]+(?:e[-+]?\d+)?"
_LIMITS = {
    "At most": ("capacity", "max"),
    "At least": ("min_count", "min"),
    "Exactly": ("exact_count", "count"),
}

AMBIGUOUS_NAME = re.compile(
    r"[,;:\n]|(?:^| )(?:and|or|must|can|weighs|adds|painted|held)(?: |$)|^\s|\s$|^$"
)
"""In a name that matches this, the reader could not tell where the name ends."""


@dataclass
class Recovered:
    variables: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    narrowed: dict[str, list[str]] = field(default_factory=dict)
    constraints: list[dict[str, Any]] = field(default_factory=list)
    sense: str | None = None
    gains: dict[tuple[str, str], float] = field(default_factory=dict)
    has_task: bool = False
    goal_is_closed: bool = False
    unread: list[str] = field(default_factory=list)


def read_description(text: str) -> Recovered:
    found = Recovered()
    for line in filter(None, text.split("\n")):
        if not (_read_rule(line[2:], found) if line.startswith("- ") else _read_frame(line, found)):
            found.unread.append(line)
    return found


def _read_frame(line: str, found: Recovered) -> bool:
    if _TASKS.fullmatch(line):
        found.has_task = True
    elif match := re.fullmatch(rf"The {_THINGS}: (.+)\.", line):
        found.variables += match[1].split(", ")
    elif match := re.fullmatch(rf"The {_KINDS}s: (.+)\.", line):
        found.values += match[1].split(", ")
    elif match := re.fullmatch(rf"(.+) can only {_TAKE} (.+)\.", line):
        if not found.narrowed.keys().isdisjoint(variables := match[1].split(", ")):
            return False
        found.narrowed |= dict.fromkeys(variables, match[2].split(" or "))
    elif not found.sense and (
        match := re.fullmatch(r"Make the total \w+ as (large|small) as the rules allow\.", line)
    ):
        found.sense = "max" if match[1] == "large" else "min"
    elif (match := re.fullmatch(r"When (.+?): (.+)\.", line)) and (
        gains := _amounts(match[2], "adds")
    ):
        for variable, gain in gains.items():
            found.gains[variable, match[1]] = found.gains.get((variable, match[1]), 0) + gain
    elif re.fullmatch(r"Nothing else adds to the (?:score|worth)\.", line):
        found.goal_is_closed = True
    else:
        return line == "The rules:"
    return True


def _read_rule(line: str, found: Recovered) -> bool:
    add = found.constraints.append
    if match := re.fullmatch(
        rf"In each of these pairs, the two {_THINGS} must {_RELATE}: (?P<pairs>.+)\.", line
    ):
        for a, _, b in (pair.partition(" and ") for pair in match["pairs"].split("; ")):
            add({"type": "not_equal" if match["differ"] else "equal", "a": a, "b": b})
    elif match := re.fullmatch(
        rf"These {_THINGS} must all {_HAVE} different {_KINDS}s: (.*)\.", line
    ):
        add({"type": "all_different", "vars": match[1].split(", ") if match[1] else []})
    elif match := re.fullmatch(
        rf"(At most|At least|Exactly) (\d+) of (?:all the {_THINGS} (?:may|must) {_TAKE} ([^:]+)"
        rf"|these {_THINGS} (?:may|must) {_TAKE} ([^:]+): (.+))\.",
        line,
    ):
        kind, key = _LIMITS[match[1]]
        scope = match[5].split(", ") if match[5] else found.variables
        add({"type": kind, "value": match[3] or match[4], key: int(match[2]), "vars": scope})
    elif match := re.fullmatch(
        rf"Of these {_THINGS}, the ones that are (.+) may weigh at most ({_NUMBER}) in total: (.*)\.",
        line,
    ):
        weights = _amounts(match[3], "weighs")
        add(
            {
                "type": "weighted_capacity",
                "weights": weights,
                "selected_value": match[1],
                "bound": _number(match[2]),
            }
        )
    elif match := re.fullmatch(rf"(.+) and (.+) must {_RELATE}\.", line):
        add({"type": "not_equal" if match["differ"] else "equal", "a": match[1], "b": match[2]})
    elif match := re.fullmatch(rf"(.+) must (not )?{_TAKE} (.+)\.", line):
        add({"type": "forbidden" if match[2] else "required", "var": match[1], "value": match[3]})
    return match is not None


def _amounts(text: str, verb: str) -> dict[str, float]:
    """Parses "axe weighs 3, map weighs 1". Empty if any part is amiss, or a name is repeated."""
    parts = [re.fullmatch(rf"(.+) {verb} ({_NUMBER})", part) for part in text.split(", ")]
    amounts = {part[1]: _number(part[2]) for part in parts if part}
    return amounts if len(amounts) == len(parts) else {}


def _number(text: str) -> float:
    try:
        return int(text) if text.lstrip("-").isdigit() else float(text)
    except ValueError:
        return float("nan")
