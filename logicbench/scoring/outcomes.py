"""What a summary needs to know of one scored reply. It is small, so the row itself can be let go."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from logicbench.core.errors import InputError
from logicbench.scoring.horizon import HORIZON_VERSION
from logicbench.scoring.kind import Kind
from logicbench.scoring.rates import ACCURACY, SOLVED, Rate
from logicbench.scoring.scores import MISSING, NO_FAIR_REPLY, SKIPPED

CHOSEN_RUNGS = "rungs:chosen"
"""Among the settings of a run that chose its own rungs."""

_MOST_SETTINGS = 4  # a signature lists this many values of one setting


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


def row_value(samples: Samples, rate: Rate) -> float | None:
    """What the row adds to the rate, or None if it does not count towards it."""
    counted = [sample for sample in samples if rate.counts_skipped or sample.status != SKIPPED]
    values = [sample.values[rate.key] for sample in counted if rate.key in sample.values]
    return fmean(values) if values else None


def no_fair_reply(outcomes: Iterable[Outcome]) -> dict[str, int]:
    """How many samples have each status that is not the model's doing. Those with none are left out."""
    counts = Counter(outcome.status for outcome in outcomes)
    return {status: counts[status] for status in NO_FAIR_REPLY if counts[status]}


def chose_its_rungs(outcomes: Sequence[Outcome]) -> bool:
    """Such a run solves about half of its rows by design, so only its horizon can be compared."""
    return any(CHOSEN_RUNGS in outcome.settings for outcome in outcomes[:1])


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


def grouped(rows: Sequence[Samples], group: str) -> dict[str, list[Samples]]:
    """The rows for each value of `group`: numbers first, by size, and then words."""
    members = defaultdict(list)
    for row in rows:
        members[row[0].groups[group]].append(row)
    order = sorted(
        members, key=lambda name: (0, len(name), name) if name.isdecimal() else (1, 0, name)
    )
    return {name: members[name] for name in order}


def ladder_points(kind: Kind, rows: Sequence[Samples]) -> dict[str, tuple[int, float]]:
    """For each puzzle, its rung and the share solved."""
    rungs, shares = {}, defaultdict(list)
    for row in rows:
        first = row[0]
        rung = first.groups[str(kind.rung)]
        if not rung.isdecimal() or int(rung) < 1:
            raise InputError(f"row {first.id!r} needs a {kind.rung} of 1 or more; keep that column")
        if (share := row_value(row, SOLVED)) is not None:
            puzzle = puzzle_of(row)
            rungs[puzzle] = int(rung)
            shares[puzzle].append(share)
    return {puzzle: (rung, fmean(shares[puzzle])) for puzzle, rung in rungs.items()}


def signature(kind: Kind, outcomes: Sequence[Outcome]) -> str:
    """One line with all that affects the score. `rows` is a hash of their text and their truth, in any order."""
    settings: dict[str, set[str]] = defaultdict(set)
    for line in dict.fromkeys(outcome.settings for outcome in outcomes):
        for setting in line.split("|"):
            name, _, value = setting.partition(":")
            settings[name].add(value)
    fields = [
        f"{name}:{','.join(sorted(values)) if len(values) <= _MOST_SETTINGS else 'mixed'}"
        for name, values in settings.items()
    ]
    if kind.rung:
        fields.append(f"horizon:{HORIZON_VERSION}")
    rows = {outcome.row_key for outcome in outcomes}
    if len(rows) < len(outcomes):
        fields.append(f"samples:{len(outcomes)}")
    hashes = "".join(sorted(truth + text for _, truth, text in rows))
    digest = hashlib.sha256(hashes.encode()).hexdigest()[:12]
    return "|".join([*fields, f"n:{len(rows)}", f"rows:{digest}"])
