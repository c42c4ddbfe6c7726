"""What a summary needs to know of one scored reply. It is small, so the row itself can be let go."""

import hashlib
import json
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from logicbench.core.rows import Row, optional
from logicbench.core.version import __version__
from logicbench.scoring.grading import SKIPPED
from logicbench.scoring.kinds import Kind, kind_of
from logicbench.scoring.rates import ACCURACY, FORMAT_COMPLIANCE, SOLVED, UNREADABLE_RATE
from logicbench.scoring.replies import READER_VERSION
from logicbench.scoring.scores import Score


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


def outcome(row: Row, score: Score) -> Outcome:
    kind = kind_of(row)
    return Outcome(
        kind=kind.name,
        id=str(row.get("id")),
        groups={name: sys.intern(_group(row, name)) for name in kind.groups},
        settings=sys.intern(_settings(kind, row)),
        truth_hash=_hash(kind.truth(row)),
        text_hash=_hash(kind.text(row)),
        answer_hash=answer_hash(score.answer),
        status=score.status,
        solved=score.solved,
        values=_values(kind, row, score),
        puzzle=_puzzle(kind, row),
    )


def answer_hash(answer: object) -> str | None:
    if answer is None:
        return None
    if isinstance(answer, list):  # a set of ids
        answer = sorted(set(answer))
    return _hash(json.dumps(answer, sort_keys=True))


def _values(kind: Kind, row: Row, score: Score) -> dict[str, float]:
    values: dict[str, float | None] = {SOLVED.key: score.solved, ACCURACY.key: score.correct}
    if score.status != SKIPPED:  # a row that was never asked says nothing of how the model replies
        values[UNREADABLE_RATE.key] = score.answer is None
        values[FORMAT_COMPLIANCE.key] = score.well_formed
    values |= kind.values(row, score)
    found = ((rate.key, values.get(rate.key)) for rate in kind.rates)
    return {key: float(value) for key, value in found if value is not None}


def _puzzle(kind: Kind, row: Row) -> str | None:
    if not kind.puzzle_columns or not all(column in row for column in kind.puzzle_columns):
        return None
    return "|".join(_spelt(row[column]) for column in kind.puzzle_columns)


def _group(row: Row, name: str) -> str:
    if name not in row:
        return "all"
    value = optional(row, name)
    return "none" if value is None else _spelt(value)


def _settings(kind: Kind, row: Row) -> str:
    ours = {"logicbench": __version__, "metric": kind.metric, "reader": READER_VERSION}
    return "|".join(
        f"{name}:{_spelt(value)}" for name, value in {**ours, **kind.settings(row)}.items()
    )


def _spelt(value: object) -> str:
    """pandas turns the integers of a column with nulls into floats."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
