"""Learns from clues, and guesses between two labels."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from logicbench.audit.clues import Clues
from logicbench.audit.findings import FEWEST_ROWS, Finding, Group
from logicbench.audit.learners import predict
from logicbench.scoring.statistics import wilson

BAND = (0.45, 0.55)
"""A fair guesser's accuracy lies within this."""

_FEWEST_OF_A_LABEL = 10  # on each side


class Task(NamedTuple):
    name: str
    label: str  # the one that is told from the rest
    balanced: bool  # whether both answers weigh the same, however rare one is


TRUE_OR_FALSE = Task("true or false", "true", balanced=False)
UNKNOWN_OR_NOT = Task("unknown or not", "unknown", balanced=True)
FEASIBLE_OR_NOT = Task("feasible or not", "feasible", balanced=True)
TASKS = (TRUE_OR_FALSE, UNKNOWN_OR_NOT, FEASIBLE_OR_NOT)


def label_findings(
    group: Group, fitting: Sequence[Clues], scoring: Sequence[Clues]
) -> Iterator[Finding]:
    """The findings of each task that has enough rows."""
    decided = [
        [clues for clues in side if clues.label in ("true", "false")] for side in (fitting, scoring)
    ]
    if all(len(side) >= FEWEST_ROWS for side in decided):
        yield from _findings(group, TRUE_OR_FALSE, *decided)
    for task in (UNKNOWN_OR_NOT, FEASIBLE_OR_NOT):
        if _has_both_answers(task, fitting) and _has_both_answers(task, scoring):
            yield from _findings(group, task, fitting, scoring)


def _has_both_answers(task: Task, side: Sequence[Clues]) -> bool:
    with_label = sum(clues.label == task.label for clues in side)
    return min(with_label, len(side) - with_label) >= _FEWEST_OF_A_LABEL


def _findings(
    group: Group, task: Task, fitting: Sequence[Clues], scoring: Sequence[Clues]
) -> Iterator[Finding]:
    known = [clues.label == task.label for clues in fitting]
    truths = [clues.label == task.label for clues in scoring]
    for guesser in scoring[0].by_guesser:
        seen = [clues.by_guesser[guesser] for clues in fitting]
        unseen = [clues.by_guesser[guesser] for clues in scoring]
        guesses = predict(seen, known, unseen, task.balanced)
        accuracy, n = _accuracy(truths, guesses, task.balanced)

        # A small sample strays outside the band by chance, so a leak must also be beyond doubt.
        surely_above, surely_below = wilson(accuracy, n, 0.999)
        leaks = not BAND[0] <= accuracy <= BAND[1] and not surely_above <= 0.5 <= surely_below
        low, high = wilson(accuracy, n)
        yield Finding(
            group.name, task.name, guesser, len(truths), accuracy, low, high, leaks, 0.5, BAND[1]
        )


def _accuracy(truths: list[bool], guesses: list[bool], balanced: bool) -> tuple[float, float]:
    """The accuracy, and the size of an evenly split sample that would be as precise."""
    hits: dict[bool, list[bool]] = {False: [], True: []}
    for truth, guess in zip(truths, guesses, strict=True):
        hits[truth].append(truth == guess)
    if not balanced:
        return sum(map(sum, hits.values())) / len(truths), len(truths)
    mean_accuracy = sum(sum(side) / len(side) for side in hits.values()) / 2
    return mean_accuracy, 4 / sum(1 / len(side) for side in hits.values())
