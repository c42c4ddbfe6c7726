"""Scores a file of replies against its rows, one row at a time."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from logicbench.core.progress import progress
from logicbench.core.records import Located
from logicbench.core.rows import Row
from logicbench.scoring.grading import MISSING, grade, samples_in
from logicbench.scoring.outcomes import Outcome, outcome
from logicbench.scoring.predictions import Prediction, joined
from logicbench.scoring.responses import Output
from logicbench.scoring.scores import Score


class Graded(NamedTuple):
    """One sample, with the fields that `result_line` takes."""

    row: Row
    reply: object
    score: Score
    outcome: Outcome
    sample: int


def graded(rows: Iterable[Located], predictions: Mapping[str, Prediction]) -> Iterator[Graded]:
    """A row with no prediction has one sample, which is missing."""
    with progress("scored", len(predictions)) as advance:
        for row, prediction in joined(rows, predictions):
            outputs = prediction.outputs if prediction else [Output(None, MISSING)]
            samples = [sample for output in outputs for sample in samples_in(row, output)]
            for number, sample in enumerate(samples):
                verdict = grade(row, sample)
                yield Graded(row, sample.reply, verdict, outcome(row, verdict), number)
            if prediction:
                advance(1)
