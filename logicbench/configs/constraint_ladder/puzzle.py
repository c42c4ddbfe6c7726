"""What a domain of the ladder hands over, and the wording that all domains share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from logicbench.constraints.problem import Problem
from logicbench.core.randomness import RandomStream

CONFIG = "constraint-ladder"
SOLVE, EXPLAIN = "solve", "explain"

HARD_FROM = 80
"""Lower rungs are meant to be easy, so the audit holds lazy methods to a limit only from this size."""

_END_WITH = "You may reason first. End your reply with one JSON object that"


class Puzzle(NamedTuple):
    """A problem with its English. It has a witness, or else a conflict and a limit."""

    description: str
    request: str  # what the reply is asked to give
    domains: Mapping[str, Sequence[str]]
    constraints: list[dict[str, Any]]
    witness: dict[str, str] | None = None
    conflict: list[int] | None = None  # indexes into `constraints`
    most_rules: int | None = None


class Fault(NamedTuple):
    words: str
    lines: Sequence[str] = ()  # of the prompt, that show it


class LadderDomain(NamedTuple):
    """All that is particular to one domain of one task."""

    draw: Callable[[int, RandomStream], Puzzle]
    """Makes a puzzle with that many unknowns. It never gives up."""

    hard_from: int = HARD_FROM

    word_faults: Callable[[Problem, str, Mapping[str, Any]], list[Fault]] | None = None
    """From the English, says what is wrong with an assignment, where the spec's terms are not the prompt's."""


class StatedRule(NamedTuple):
    sentence: str
    constraint: dict[str, Any]


def assignment_request(what: str, variable: str, value: str) -> str:
    """The request of a `solve` puzzle. `variable` and `value` name the placeholders in its example."""
    pair = f'"<{variable}>": "<{value}>"'
    return f"{_END_WITH} gives {what}:\n{{{pair}, {pair}, ...}}"


def conflict_puzzle(
    opening: str,
    domains: Mapping[str, Sequence[str]],
    rules: Sequence[StatedRule],
    conflict: list[int],
    most_rules: int,
) -> Puzzle:
    """An `explain` puzzle. `opening` introduces the unknowns and their values."""
    lines = [f"[{rule_id(index)}] {rule.sentence}" for index, rule in enumerate(rules)]
    paragraphs = [opening, "There is no way to meet all of these rules at once:", "\n".join(lines)]
    request = (
        f"Find a conflict: a set of at most {most_rules} of these rules that cannot all be "
        "met, even if every other rule is dropped. Any such set is accepted, but try to leave out "
        "rules that it does not need.\n"
        f"{_END_WITH} lists the ids of the rules in your set:\n"
        '{"conflict": ["<id>", "<id>", ...]}'
    )
    return Puzzle(
        "\n\n".join(paragraphs),
        request,
        domains,
        [rule.constraint for rule in rules],
        conflict=conflict,
        most_rules=most_rules,
    )


def rule_id(index: int) -> str:
    return f"R{index + 1}"


def numbered(letter: str, count: int) -> list[str]:
    return [f"{letter}{number}" for number in range(1, count + 1)]


def series(words: Sequence[str], conjunction: str = "and") -> str:
    """Joins names into a phrase such as "N1, N2 and N3"."""
    if len(words) == 1:
        return words[0]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"
