"""Histories of lights and purses, in which nobody recorded how the lights began."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from logicbench.configs.constraint_ladder.puzzle import (
    Fault,
    LadderDomain,
    Puzzle,
    assignment_request,
    numbered,
    series,
)
from logicbench.constraints.oracle import check
from logicbench.constraints.problem import Problem
from logicbench.core.randomness import RandomStream, pick, shuffled

LIT, DARK = STATES = ("lit", "dark")
_PEOPLE = "Ada Boris Chen Dalia Emeka Farid Greta Hugo Ines Jonas Keiko Lucia".split()
_CAST = 3

# A count of 12 lights tells about 4 bits, so these counts just pin the lights down, where search is hardest.
_LIGHTS_TO_A_COUNT = 12
_COUNTS_TO_A_LIGHT = 0.3
_COINS = (1, 2, 3)
_FLIP_CHANCE = 0.3  # before each earning

_FLIP_LINE = re.compile(r"(?P<light>\w+) is flipped\.")
_EARNING_LINE = re.compile(r"(?P<person>\w+) earns (?P<coins>\d) \w+ if (?P<light>\w+) is lit\.")
_COUNT_LINE = re.compile(r"(?P<person>\w+)'s purse is counted .* held (?P<coins>\d{1,9}) \w+\.")


class _Earning(NamedTuple):
    light: str
    coins: int


class _Replayed(NamedTuple):
    """An earning, under a reply's starting states."""

    line: str  # with a note of what comes of it
    coins: int
    has_state: bool  # whether the reply gives its light one


def _draw(size: int, random: RandomStream) -> Puzzle:
    lights = numbered("L", size)
    witness = {light: pick(random, STATES) for light in lights}
    people = sorted(shuffled(random, _PEOPLE)[:_CAST])
    groups = _groups(lights, random)

    lines: list[str] = []
    constraints: list[dict[str, Any]] = []
    flipped = dict.fromkeys(lights, False)
    # Of each purse: the lights still to come before its count, and what it has had so far.
    ahead = {person: groups.pop() for person in people}
    if_began_lit: dict[str, list[_Earning]] = {person: [] for person in people}
    held = dict.fromkeys(people, 0)
    while ahead:
        person = pick(random, list(ahead))
        light, coins = ahead[person].pop(), pick(random, _COINS)
        if random() < _FLIP_CHANCE:
            flipped[light] = not flipped[light]
            lines.append(f"{light} is flipped.")
        lines.append(f"{person} earns {_coins(coins)} if {light} is lit.")
        if_began_lit[person].append(_Earning(light, -coins if flipped[light] else coins))
        if (witness[light] == LIT) != flipped[light]:
            held[person] += coins
        if ahead[person]:
            continue
        lines.append(f"{person}'s purse is counted and emptied: it held {_coins(held[person])}.")
        constraints += _count_rules(if_began_lit[person], held[person])
        if_began_lit[person], held[person] = [], 0
        if groups:
            ahead[person] = groups.pop()
        else:
            del ahead[person]

    paragraphs = [
        f"A town has {size} lights, L1 to L{size}. Each light is either lit or dark, and nobody "
        f"recorded which were lit at the start. {series(people)} each start with an empty purse.",
        "Everything that happened is listed below, in order. A flip makes a lit light dark, and a "
        'dark light lit. A line with "earns" applies once, at that moment: if the light is lit, '
        "the coins go into that person's purse, and if it is dark, nothing happens.",
        "\n".join(lines),
        "Find a starting state for each light that makes every count come true. "
        "There is at least one solution, and any solution is accepted.",
    ]
    return Puzzle(
        "\n\n".join(paragraphs),
        assignment_request("the state of every light at the start, lit or dark", "light", "state"),
        dict.fromkeys(lights, STATES),
        constraints,
        witness=witness,
    )


def _groups(lights: list[str], random: RandomStream) -> list[list[str]]:
    """The lights of each count. None is in a count twice, and all are used as evenly as can be."""
    width = min(_LIGHTS_TO_A_COUNT, len(lights) // 2)
    groups: list[list[str]] = []
    deck: list[str] = []
    for _ in range(round(_COUNTS_TO_A_LIGHT * len(lights))):
        group = [deck.pop() for _ in range(min(width, len(deck)))]
        if len(group) < width:
            deck = shuffled(random, lights)
            fresh = [light for light in deck if light not in group][: width - len(group)]
            deck = [light for light in deck if light not in fresh]
            group += fresh
        groups.append(group)
    return shuffled(random, groups)


def _count_rules(earnings: list[_Earning], total: int) -> Iterator[dict[str, Any]]:
    """A count as an upper and a lower limit on the lights that began lit.

    A light that stands flipped pays if it began dark: its coins are taken as paid, and it weighs minus that many.
    """
    bound = total + sum(coins for _, coins in earnings if coins < 0)
    for sign in (1, -1):
        yield {
            "type": "weighted_capacity",
            "weights": {light: sign * coins for light, coins in earnings},
            "selected_value": LIT,
            "bound": sign * bound,
        }


def _coins(number: int) -> str:
    return "1 coin" if number == 1 else f"{number} coins"


def _miscounts(problem: Problem, description: str, start: Mapping[str, Any]) -> list[Fault]:
    """The lights that have no state, and then each count of other lights that comes out wrong."""
    faults = list(map(Fault, check(Problem(problem.domains, (), None), start).violations))
    flips: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    earnings: dict[str, list[_Replayed]] = defaultdict(list)  # since each purse's last count
    for line in description.split("\n"):
        if event := _FLIP_LINE.fullmatch(line):
            flips[event["light"]] += 1
        elif event := _EARNING_LINE.fullmatch(line):
            earning = _replayed(event, start.get(event["light"]), flips[event["light"]])
            earnings[event["person"]].append(earning)
        elif event := _COUNT_LINE.fullmatch(line):
            person, held = event["person"], int(event["coins"])
            counts[person] += 1
            counted = earnings.pop(person, [])
            total = sum(earning.coins for earning in counted)
            if total != held and all(earning.has_state for earning in counted):
                count = f"count {counts[person]} of {person}'s purse"
                lines = [*(earning.line for earning in counted), line]
                faults.append(Fault(f"{count} is {held}, but this start makes it {total}", lines))
    return faults


def _replayed(earning: re.Match[str], began: object, flips: int) -> _Replayed:
    is_lit = (began == LIT) != (flips % 2 == 1)
    coins = int(earning["coins"]) if is_lit else 0
    since = f", and after {flips} flip{'s' if flips > 1 else ''} is {LIT if is_lit else DARK}"
    note = f"began {began}{since if flips else ''}: +{coins}"
    return _Replayed(f"{earning[0]}  ({note})", coins, has_state=began in STATES)


DOMAIN = LadderDomain(_draw, word_faults=_miscounts)
