"""The two `evaluate` metrics."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import asdict
from itertools import zip_longest
from typing import Any, ClassVar

import datasets
import evaluate

from logicbench.core.checks import shown
from logicbench.core.errors import InputError
from logicbench.core.rows import as_row, describe
from logicbench.scoring.benchmarks import CONSTRAINTS, WORLDS, benchmark_of
from logicbench.scoring.outcomes import Outcome, outcome
from logicbench.scoring.scores import score
from logicbench.scoring.summary import summarize

_INPUTS = """
Args:
    predictions: one reply for each row: the model's text, an answer as a dict, or None for a failed request.
    references: the rows, in the same order: a dataset, a slice of one, a DataFrame or a list of dicts.
Returns:
    A dict of rates from 0 to 1, each with a 95% interval, overall and by group.
"""
_END = object()


class _Metric(evaluate.Metric):
    """Replies are scored as they are added, so a bad row fails at once, and only small outcomes are stored."""

    benchmark: ClassVar[str]

    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description=self.__doc__ or self.benchmark,
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": text, "references": text}),
        )

    def add(self, *, prediction: object = None, reference: object = None) -> None:
        """Add one reply and its row."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add replies and their rows."""
        outcomes = []
        for reply, reference in _paired(predictions, references):
            row = as_row(reference)
            if (benchmark := benchmark_of(row)) != self.benchmark:
                raise InputError(
                    f"{describe(row)} belongs to the {benchmark} metric, and this is {self.benchmark}; "
                    f"use load_metric({benchmark!r})"
                )
            outcomes.append(json.dumps(asdict(outcome(row, score(row, reply)))))
        super().add_batch(predictions=outcomes, references=[""] * len(outcomes))

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, Any]:
        return summarize(self.benchmark, [Outcome(**json.loads(line)) for line in predictions])


class LogicSkeleton(_Metric):
    """Label accuracy and proof accuracy on logic-skeleton worlds."""

    benchmark = WORLDS


class MinimalCore(_Metric):
    """Accuracy, constraint satisfaction and fabricated solutions on constraint problems."""

    benchmark = CONSTRAINTS


METRICS = {metric.benchmark: metric for metric in (LogicSkeleton, MinimalCore)}


def _paired(predictions: Any, references: Any) -> Iterator[tuple[object, object]]:
    if (
        isinstance(predictions, str | bytes | Mapping | datasets.Dataset)
        or hasattr(predictions, "columns")
        or not isinstance(predictions, Iterable)
    ):
        raise InputError(
            f"predictions must be a list with one reply for each row; got {shown(predictions)}"
        )
    rows = _rows(references)
    if isinstance(predictions, Sized) and isinstance(rows, Sized) and len(predictions) != len(rows):
        raise InputError(
            f"got {len(predictions)} predictions and {len(rows)} references; give one reply for each row"
        )
    for n, (reply, row) in enumerate(zip_longest(predictions, rows, fillvalue=_END)):
        if reply is _END or row is _END:
            shorter, longer = ("predictions", "references")[:: 1 if reply is _END else -1]
            raise InputError(f"got {n} {shorter} and more {longer}; give one reply for each row")
        yield reply, row


def _rows(references: Any) -> Iterable[object]:
    if isinstance(references, datasets.DatasetDict | datasets.IterableDatasetDict):
        return _rows(references["train"]) if list(references) == ["train"] else _rows(None)
    if isinstance(references, datasets.Dataset | datasets.IterableDataset):
        references = references.with_format(None)
    elif hasattr(references, "iloc") and hasattr(references, "columns"):
        references = references.to_dict("records")
    elif isinstance(references, Mapping) and all(
        isinstance(column, list) for column in references.values()
    ):
        references = [
            dict(zip(references, values, strict=True))
            for values in zip(*references.values(), strict=True)
        ]
    if isinstance(references, str | bytes | Mapping) or not isinstance(references, Iterable):
        raise InputError(
            f"references must be a dataset or a list of its rows; got {shown(references)}"
        )
    return references
