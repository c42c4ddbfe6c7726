"""Reads a constraint ladder's prompt back into a spec.

It states the wording again and imports nothing of the generator, so a slip in either one shows.
Every character of a prompt must be accounted for. Each domain has a section, and a line in a table
at the end.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from logicbench.certify.problem_text import WrittenConstraint
from logicbench.core.checks import one_of, shown
from logicbench.core.errors import InputError


class ReadPrompt(NamedTuple):
    """All that a prompt says."""

    description: str  # the prompt without its request
    unknowns: int
    domains: dict[str, list[str]]
    constraints: list[WrittenConstraint]
    most_rules: int | None = None


# In a template, # stands for a number, @ for one name, and & for names as in "A, B and C".
_BLANKS = {"#": r"(0|[1-9][0-9]{0,8})", "@": r"(\w+)", "&": r"(\w+(?:(?:, \w+)* and \w+)?)"}

_MAX_UNKNOWNS = 1000
_SOLVABLE = " There is at least one solution, and any solution is accepted."
_UNSOLVABLE = "There is no way to meet all of these rules at once:"
_END_WITH = "You may reason first. End your reply with one JSON object that "
_FIND_A_CONFLICT = (
    "Find a conflict: a set of at most # of these rules that cannot all be met, "
    "even if every other rule is dropped. "
    "Any such set is accepted, but try to leave out rules that it does not need.\n"
    f"{_END_WITH}lists the ids of the rules in your set:\n"
    '{"conflict": ["<id>", "<id>", ...]}'
)


def read_solve_prompt(domain: str, prompt: str) -> ReadPrompt:
    read, wanted, pair = _SOLVE[one_of("solve domain", domain, _SOLVE)]
    description, _, request = prompt.rpartition("\n\n")
    _fill(f"{_END_WITH}gives {wanted}:\n{{{pair}, {pair}, ...}}", request)
    return read(description)


def read_explain_prompt(domain: str, prompt: str) -> ReadPrompt:
    read_opening, read_rule = _EXPLAIN[one_of("explain domain", domain, _EXPLAIN)]
    opening, claim, rules, request = _paragraphs(prompt, 4)
    _fill(_UNSOLVABLE, claim)
    [most_rules] = _fill(_FIND_A_CONFLICT, request)
    domains, constraints = read_opening(opening), []
    for number, line in enumerate(rules.split("\n"), 1):
        label, _, sentence = line.partition(" ")
        _require(label == f"[R{number}]", f"rule {number} is labelled {shown(label)}")
        constraints.append(read_rule(sentence))
    description = "\n\n".join([opening, claim, rules])
    return ReadPrompt(description, len(domains), domains, constraints, int(most_rules))


def _fill(template: str, text: str) -> tuple[str, ...]:
    """What `text` has in the template's blanks."""
    found = _pattern(template).fullmatch(text)
    if found is None:
        raise InputError(f"the prompt says {shown(text)}, where {shown(template)} is expected")
    return found.groups()


@cache
def _pattern(template: str) -> re.Pattern[str]:
    return re.compile("".join(_BLANKS.get(sign) or re.escape(sign) for sign in template))


def _paragraphs(text: str, count: int) -> list[str]:
    paragraphs = text.split("\n\n")
    _require(len(paragraphs) == count, "a paragraph is missing, or there is one too many")
    return paragraphs


def _numbered(letter: str, count: str, last: str) -> list[str]:
    _require(count == last, f"{letter}1 to {letter}{last} are not {count} names")
    _require(int(count) <= _MAX_UNKNOWNS, f"there are {count} unknowns, more than any rung has")
    return [f"{letter}{number}" for number in range(1, int(count) + 1)]


def _names(series: str) -> list[str]:
    return re.split(", | and ", series)


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise InputError(f"in the prompt, {fault}")


# graph_coloring

_COLOURS = ["red", "green", "blue"]
_NETWORK = (
    "A network has # nodes, N1 to N#. "
    "Each node must be painted in exactly one colour: red, green or blue."
)
_JOINS = (
    " Two nodes that are joined must have different colours. "
    "A join works both ways, and is listed only once."
)


def _network(description: str) -> ReadPrompt:
    opening, joins, closing = _paragraphs(description, 3)
    nodes = _numbered("N", *_fill(_NETWORK + _JOINS, opening))
    _fill(f"Paint the nodes.{_SOLVABLE}", closing)
    pairs = []
    for line in joins.split("\n"):
        node, others = _fill("@ is joined to &.", line)
        pairs += [(node, other) for other in _names(others)]
    _require(len(set(map(frozenset, pairs))) == len(pairs), "a join is listed twice")
    constraints = [{"type": "not_equal", "a": a, "b": b} for a, b in pairs]
    return ReadPrompt(description, len(nodes), dict.fromkeys(nodes, _COLOURS), constraints)


def _nodes(opening: str) -> dict[str, list[str]]:
    return dict.fromkeys(_numbered("N", *_fill(_NETWORK, opening)), _COLOURS)


def _colour_rule(sentence: str) -> WrittenConstraint:
    a, b = _fill("@ and @ must have different colours.", sentence)
    return {"type": "not_equal", "a": a, "b": b}


# latin_square

_GRID = (
    "A square grid has # rows and # columns. Each cell must hold one of the numbers 1 to #, "
    "and no number may appear twice in a row or twice in a column. "
    "The grid is shown below, one row to a line. A cell that shows a number keeps it. "
    "The other # cells are empty, and show their names instead: "
    "a name such as r2c3 means row 2, column 3."
)


def _square(description: str) -> ReadPrompt:
    opening, grid, closing = _paragraphs(description, 3)
    *sides, empty = map(int, _fill(_GRID, opening))
    _fill(f"Fill the empty cells.{_SOLVABLE}", closing)
    rows = [line.split(" ") for line in grid.split("\n")]
    _require(len({*sides, len(rows), *map(len, rows)}) == 1, "the grid has another size")

    span = range(1, len(rows) + 1)
    numbers = list(map(str, span))
    domains, holes = {}, 0
    for row in span:
        for column in span:
            name, written = f"r{row}c{column}", rows[row - 1][column - 1]
            _require(written == name or written in numbers, f"{name} shows {shown(written)}")
            domains[name] = numbers if written == name else [written]
            holes += written == name
    _require(holes == empty, f"{holes} cells are empty, not {empty}")
    lines = [[f"r{row}c{column}" for column in span] for row in span]
    lines += [[f"r{row}c{column}" for row in span] for column in span]
    return ReadPrompt(
        description, holes, domains, [{"type": "all_different", "vars": line} for line in lines]
    )


# history

_LIGHT_STATES = ["lit", "dark"]
_TOWN = (
    "A town has # lights, L1 to L#. Each light is either lit or dark, "
    "and nobody recorded which were lit at the start. & each start with an empty purse."
)
_HOW_EVENTS_WORK = (
    "Everything that happened is listed below, in order. "
    "A flip makes a lit light dark, and a dark light lit. "
    'A line with "earns" applies once, at that moment: if the light is lit, '
    "the coins go into that person's purse, and if it is dark, nothing happens."
)


def _history(description: str) -> ReadPrompt:
    opening, rules, events, closing = _paragraphs(description, 4)
    count, last, people = _fill(_TOWN, opening)
    lights = _numbered("L", count, last)
    _fill(_HOW_EVENTS_WORK, rules)
    _fill(
        f"Find a starting state for each light that makes every count come true.{_SOLVABLE}",
        closing,
    )
    constraints = list(_counts(events.split("\n"), lights, _names(people)))
    return ReadPrompt(description, len(lights), dict.fromkeys(lights, _LIGHT_STATES), constraints)


class _Purse:
    """A purse holds `certain` coins, plus the weight of each light that began lit."""

    def __init__(self) -> None:
        self.certain = 0
        self.weights: dict[str, int] = {}

    def earn(self, coins: int, light: str, flips: int) -> None:
        if flips % 2:  # the light is lit at this moment unless it began lit
            self.certain += coins
            coins = -coins
        self.weights[light] = self.weights.get(light, 0) + coins

    def holds(self, coins: int) -> list[WrittenConstraint]:
        rule = {"type": "weighted_capacity", "selected_value": "lit"}
        negated = {light: -weight for light, weight in self.weights.items()}
        return [
            {**rule, "weights": self.weights, "bound": coins - self.certain},
            {**rule, "weights": negated, "bound": self.certain - coins},
        ]


def _counts(events: list[str], lights: list[str], people: list[str]) -> Iterator[WrittenConstraint]:
    flips = dict.fromkeys(lights, 0)
    purses = {person: _Purse() for person in people}
    for event in events:
        line = event.replace(" 1 coin ", " 1 coins ").replace(" 1 coin.", " 1 coins.")
        if " earns " in line:
            person, coins, light = _fill("@ earns # coins if @ is lit.", line)
            _require(person in purses and light in flips, f"{shown(event)} has an unknown name")
            purses[person].earn(int(coins), light, flips[light])
        elif " purse " in line:
            person, coins = _fill("@'s purse is counted and emptied: it held # coins.", line)
            _require(person in purses, f"{shown(event)} has an unknown name")
            yield from purses[person].holds(int(coins))
            purses[person] = _Purse()
        else:
            [light] = _fill("@ is flipped.", line)
            _require(light in flips, f"{shown(event)} has an unknown name")
            flips[light] += 1


# timetabling

_DAY = "(?:Mon|Tue|Wed|Thu|Fri)"
_DAY_LIST = re.compile(rf"(?P<exam>\w+): (?P<days>{_DAY}(?:, {_DAY})* or {_DAY})")
_SCHOOL = (
    "A school has # exams, X1 to X#. "
    "Each exam must be held on exactly one of the days listed for it below. "
    "These lists always apply, and do not count as rules. "
    "Any number of exams may share a day, unless a rule forbids it."
)


def _exams(opening: str) -> dict[str, list[str]]:
    first, *lines = opening.split("\n")
    exams = _numbered("X", *_fill(_SCHOOL, first))
    _require(len(lines) == len(exams), f"{len(lines)} exams have a list of days, not {len(exams)}")
    domains = {}
    for exam, line in zip(exams, lines, strict=True):
        found = _DAY_LIST.fullmatch(line)
        if not found or found["exam"] != exam:
            raise InputError(f"in the prompt, {shown(line)} is not {exam}'s days")
        domains[exam] = re.split(", | or ", found["days"])
    return domains


def _exam_rule(sentence: str) -> WrittenConstraint:
    a, b = _fill("@ and @ must be on different days.", sentence)
    return {"type": "not_equal", "a": a, "b": b}


# scheduling

_SHIFT_STATES = ["staffed", "empty"]
_ROTA = "A rota has # shifts, S1 to S#. Each shift must be either staffed or empty."


def _shifts(opening: str) -> dict[str, list[str]]:
    return dict.fromkeys(_numbered("S", *_fill(_ROTA, opening)), _SHIFT_STATES)


def _shift_rule(sentence: str) -> WrittenConstraint:
    if sentence.startswith("At least"):
        [shifts] = _fill("At least one of & must be staffed.", sentence)
        return {"type": "min_count", "value": "staffed", "min": 1, "vars": _names(shifts)}
    [shifts] = _fill("At most one of & may be staffed.", sentence)
    return {"type": "capacity", "value": "staffed", "max": 1, "vars": _names(shifts)}


# parity

_LIGHTS = (
    "A town has # lights, L1 to L#. Each light must be either lit or dark. "
    "Each rule counts how many of three lights are lit. "
    "An odd number means exactly one or all three, and an even number means none or exactly two."
)


def _lights(opening: str) -> dict[str, list[str]]:
    return dict.fromkeys(_numbered("L", *_fill(_LIGHTS, opening)), _LIGHT_STATES)


def _light_rule(sentence: str) -> WrittenConstraint:
    parity, *lights = _fill("An @ number of @, @ and @ must be lit.", sentence)
    _require(parity in ("odd", "even"), f"{shown(sentence)} says neither odd nor even")
    return {"type": "parity", "vars": lights, "value": "lit", "odd": parity == "odd"}


# What reads the description, what the reply is asked to give, and a pair of the example reply.
_SOLVE: Mapping[str, tuple[Callable[[str], ReadPrompt], str, str]] = {
    "graph_coloring": (_network, "the colour of every node", '"<node>": "<colour>"'),
    "latin_square": (_square, "the number in every empty cell", '"<cell>": "<number>"'),
    "history": (
        _history,
        "the state of every light at the start, lit or dark",
        '"<light>": "<state>"',
    ),
}

# What reads the opening, and what reads one rule.
_EXPLAIN = {
    "graph_coloring": (_nodes, _colour_rule),
    "timetabling": (_exams, _exam_rule),
    "scheduling": (_shifts, _shift_rule),
    "parity": (_lights, _light_rule),
}
