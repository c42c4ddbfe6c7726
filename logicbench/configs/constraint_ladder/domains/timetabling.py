"""Timetables in which each exam has two or three possible days, and one exam is left with none.

A part is a tree of arguments that an exam cannot be held on some day. Each is a step or a loop:

- A step: it clashes with another exam, whose other days are ruled out in turn.
- A loop: that day would push a ring of exams, one after another, until the last lands on the same day.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import pairwise, permutations
from typing import NamedTuple

from logicbench.configs.constraint_ladder.hiding import (
    CRITICAL,
    MinimalPart,
    Recipe,
    Restriction,
    Unknown,
    hide,
    planted_values_differ,
)
from logicbench.configs.constraint_ladder.puzzle import (
    LadderDomain,
    StatedRule,
    series,
)
from logicbench.core.randomness import RandomStream, pick, shuffled

DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri")
_EXAMS_TO_A_LOOP = 6
_MAX_RING_LENGTH = 5


class _DayToRuleOut(NamedTuple):
    """A goal of the argument, and the goal that it serves."""

    exam: Unknown
    day: str
    serves: "_DayToRuleOut | None"


def _opening(domains: Mapping[str, Sequence[str]]) -> str:
    size = len(domains)
    lines = [
        f"A school has {size} exams, X1 to X{size}. Each exam must be held on exactly one of the "
        "days listed for it below. These lists always apply, and do not count as rules. "
        "Any number of exams may share a day, unless a rule forbids it.",
        *(f"{exam}: {series(days, 'or')}" for exam, days in domains.items()),
    ]
    return "\n".join(lines)


def _state(names: list[str], _: str) -> StatedRule:
    a, b = names
    constraint = {"type": "not_equal", "a": a, "b": b}
    return StatedRule(f"{a} and {b} must be on different days.", constraint)


def _part(size: int, random: RandomStream) -> MinimalPart:
    steps, rings = _shape(size, random)
    root = _spare(random)
    exams, rules = [root], []
    open_goals = [_DayToRuleOut(root, day, None) for day in root.values]
    # Each goal, with the rule that breaks if its exam takes its day all the same.
    closed: list[tuple[_DayToRuleOut, Restriction]] = []

    for other_days in steps:
        goal = open_goals.pop(int(random() * len(open_goals)))
        days = _days_outside(goal.exam.values, random)[:other_days]
        exam = _exam(goal.day, days)
        exams.append(exam)
        rules.append(Restriction((goal.exam, exam), goal.day))
        closed.append((goal, rules[-1]))
        open_goals += [_DayToRuleOut(exam, day, goal) for day in days]
    for goal, length in zip(open_goals, rings, strict=True):
        ring = _ring(goal, length, random)
        exams += ring
        rules.append(Restriction((goal.exam, ring[0]), goal.day))
        rules += [Restriction(pair, pair[0].planted) for pair in pairwise([*ring, goal.exam])]
        closed.append((goal, rules[-1]))

    granted: _DayToRuleOut | None
    granted, gap = pick(random, closed)
    while granted:
        granted.exam.planted = granted.day
        granted = granted.serves
    return MinimalPart(exams, rules, gap)


def _shape(size: int, random: RandomStream) -> tuple[list[int], list[int]]:
    """How many goals each step opens, and how many exams are in each ring."""
    loops = max(2, size // _EXAMS_TO_A_LOOP)
    steps, rings = [2] * (loops - 2), [2] * loops
    for turn in range(size - 1 - len(steps) - sum(rings)):
        # A ring of two makes a triangle, which is easy to spot, so each ring first gets a third exam.
        ring = turn % loops
        if turn < loops or (rings[ring] < _MAX_RING_LENGTH and random() < 0.3):
            rings[ring] += 1
        else:
            steps.append(1)
    return shuffled(random, steps), shuffled(random, rings)


def _ring(goal: _DayToRuleOut, length: int, random: RandomStream) -> list[Unknown]:
    """Each exam is planted on the day to which the one before would push it."""
    # The first day is none of the goal's exam's, so that the ring rules out only the goal's day.
    days = [goal.day, _days_outside(goal.exam.values, random)[0]]
    while len(days) < length:
        days.append(_days_outside([goal.day, *days[-2:]], random)[0])
    return [_exam(pushed_to, [taken]) for taken, pushed_to in pairwise([*days, goal.day])]


def _days_outside(barred: Collection[str], random: RandomStream) -> list[str]:
    return shuffled(random, (day for day in DAYS if day not in barred))


def _exam(planted: str, others: list[str]) -> Unknown:
    return Unknown([day for day in DAYS if day == planted or day in others], planted)


def _spare(random: RandomStream) -> Unknown:
    planted, other, *_ = shuffled(random, DAYS)
    return _exam(planted, [other])


def _harmless(link: Restriction) -> bool:
    """Whether a decoy's exam is planted on a day that the other exam cannot take."""
    return any(
        keeper.part != CRITICAL and keeper.planted not in other.values
        for keeper, other in permutations(link.members)
    )


_RECIPE = Recipe(
    letter="X",
    opening=_opening,
    state=_state,
    smallest_part=5,
    part=_part,
    spare=_spare,
    kept=planted_values_differ,
    harmless=_harmless,
    planted_link_chance=0.15,
    other_link_chance=0.7,
)

DOMAIN = LadderDomain(partial(hide, _RECIPE))
