"""Tries to guess labels without reasoning. Each guesser is fitted on one set of rows and scored on another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from logicbench.assurance.audit.clues import Clues
from logicbench.assurance.audit.learners import predict
from logicbench.scoring.statistics import wilson

BAND = (0.45, 0.55)
_FEWEST = 10  # rows of each label, on each side


@dataclass(frozen=True)
class Finding:
    group: str
    task: str
    guesser: str
    n: int
    accuracy: float
    low: float
    high: float
    leaks: bool


def audit(fitting: Sequence[Clues], scoring: Sequence[Clues]) -> Iterator[Finding]:
    """The findings for each family or domain that has enough rows with each label."""
    for group in dict.fromkeys(clues.group for clues in scoring):
        ours = [[clues for clues in side if clues.group == group] for side in (fitting, scoring)]
        decided = [[clues for clues in side if clues.label != "unknown"] for side in ours]
        yield from _findings(group, "true or false", "true", *decided, balanced=False)
        yield from _findings(group, "unknown or not", "unknown", *ours, balanced=True)
        yield from _findings(group, "feasible or not", "feasible", *ours, balanced=True)


def _findings(
    group: str, task: str, label: str, fitting: list[Clues], scoring: list[Clues], *, balanced: bool
) -> Iterator[Finding]:
    known, truth = ([clues.label == label for clues in side] for side in (fitting, scoring))
    if balanced:
        if min(side.count(answer) for side in (known, truth) for answer in (True, False)) < _FEWEST:
            return
    elif min(len(known), len(truth)) < 2 * _FEWEST or not any(
        c.label in ("true", "false") for c in scoring
    ):
        return
    for guesser in scoring[0].by_guesser:
        seen, unseen = (
            [clues.by_guesser[guesser] for clues in side] for side in (fitting, scoring)
        )
        accuracy, n = _accuracy(
            zip(truth, predict(seen, known, unseen, balanced), strict=True), balanced
        )
        # A small sample strays outside the band by chance, so a leak must also be beyond doubt.
        surely_above, surely_below = wilson(accuracy, n, 0.999)
        leaks = not BAND[0] <= accuracy <= BAND[1] and not surely_above <= 0.5 <= surely_below
        yield Finding(group, task, guesser, len(truth), accuracy, *wilson(accuracy, n), leaks)


def _accuracy(pairs: Iterable[tuple[bool, bool]], balanced: bool) -> tuple[float, float]:
    """The accuracy, and the size of an evenly split sample that would be as precise."""
    hits: tuple[list[bool], list[bool]] = ([], [])
    for truth, guess in pairs:
        hits[truth].append(truth == guess)
    if balanced:
        return sum(sum(side) / len(side) for side in hits) / 2, 4 / sum(
            1 / len(side) for side in hits
        )
    return sum(map(sum, hits)) / sum(map(len, hits)), sum(map(len, hits))
