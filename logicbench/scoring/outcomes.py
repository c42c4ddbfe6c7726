"""What a summary needs to know of one scored reply. It is small, so the row itself can be let go."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from logicbench.scoring.rates import ACCURACY
from logicbench.scoring.scores import MISSING, SKIPPED


@dataclass(frozen=True, slots=True)
class Outcome:
    kind: str
    id: str
    groups: Mapping[str, str]  # the row's value in each of its kind's groups
    settings: str  # what made and read the row, as in a signature
    truth_hash: str
    text_hash: str
    answer_hash: str | None  # equal for equal answers, and None for no answer
    status: str
    solved: bool
    values: Mapping[str, float]  # what it adds to each rate that it counts towards
    puzzle: str | None = None  # shared by rows that ask one question in several ways

    @property
    def row_key(self) -> tuple[str, str, str]:
        """The same for every sample of one row."""
        return self.id, self.truth_hash, self.text_hash


Samples = Sequence[Outcome]
"""The one or more outcomes of one row."""


def by_row(outcomes: Iterable[Outcome]) -> list[Samples]:
    rows = defaultdict(list)
    for outcome in outcomes:
        rows[outcome.row_key].append(outcome)
    return list(rows.values())


def puzzle_of(row: Samples) -> str:
    """Rows that ask one question, as at several contexts, share this. They are one piece of evidence."""
    first = row[0]
    return first.puzzle or first.id + first.truth_hash


def row_value(samples: Samples, key: str) -> float | None:
    """What the row adds to the rate `key`, or None if it does not count towards it."""
    values = [sample.values[key] for sample in samples if key in sample.values]
    return fmean(values) if values else None


def fewest_samples(rows: Iterable[Samples]) -> int:
    """A row that got no reply at all would make this 1, so it is passed over."""
    return min((len(row) for row in rows if row[0].status not in (MISSING, SKIPPED)), default=1)


def pass_at(k: int, samples: Samples) -> float:
    """The chance that k of the samples, drawn at random, include a solved one."""
    unsolved = sum(not sample.solved for sample in samples)
    k = min(k, len(samples))
    return 1 - math.comb(unsolved, k) / math.comb(len(samples), k)


def majority_is_right(samples: Samples) -> float:
    """Tied answers share the point, so the order of the samples never matters."""
    votes = defaultdict(list)
    for sample in samples:
        if sample.answer_hash is not None:
            votes[sample.answer_hash].append(sample.values[ACCURACY.key])
    if not votes:
        return 0.0
    most = max(map(len, votes.values()))
    return fmean(fmean(marks) for marks in votes.values() if len(marks) == most)
