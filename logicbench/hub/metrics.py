"""The `evaluate` metrics."""

import json
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import zip_longest
from pathlib import Path
from typing import Any, ClassVar, cast

import datasets
import evaluate

from logicbench.configs import KINDS, kind_of
from logicbench.core.checks import listed, shown
from logicbench.core.columns import as_row, describe
from logicbench.core.errors import InputError
from logicbench.results.caveats import describe_short_rows
from logicbench.results.grading import samples_of
from logicbench.results.result import Result
from logicbench.scoring.sample import Sample
from logicbench.scoring.summary import summarize

_INPUTS = """
Args:
    predictions: one reply for each row: text, a response, an answer as a dict, or None if it has no reply.
        A list of texts, or a row that is given again, is several samples.
    references: the rows, in the same order: a dataset, a slice of one, a DataFrame or a list of dicts.
Returns:
    A dict of rates from 0 to 1, each with a 95% interval, overall and by group.
"""
_END = object()


class Metric(evaluate.Metric):
    """Replies are scored as they are added, so a bad row fails at once, and no row is stored."""

    metric_name: ClassVar[str]

    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description=self.__doc__ or self.metric_name,
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": text, "references": text}),
        )

    def add(self, *, prediction: object = None, reference: object = None) -> None:
        """Add one reply and its row."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add replies and their rows."""
        lines = []
        for reply, reference in _paired(predictions, references):
            row = as_row(reference)
            if (metric := kind_of(row).metric) != self.metric_name:
                raise InputError(
                    f"{describe(row)} belongs to the {metric} metric, and this is {self.metric_name}; "
                    f"use load_metric({metric!r})"
                )
            lines += [json.dumps(each.abridged().to_json()) for each in samples_of(row, reply)]
        # `evaluate` stores two columns of one length, and a sample already holds all that its row adds.
        super().add_batch(predictions=lines, references=["" for _ in lines])

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, Any]:
        samples = [Sample.from_json(json.loads(line)) for line in predictions]
        if not samples:
            return summarize(KINDS[self.metric_name], [])
        summary = Result(Path(), samples).summary
        if short_rows := describe_short_rows(summary):
            warnings.warn(short_rows, stacklevel=1)
        return summary


# `evaluate` names a metric after its class. Users hold copies of the scripts in evaluate/, which
# subclass these four by name, so the names stay.


class LogicSkeleton(Metric):
    """Label accuracy and proof accuracy on logic-skeleton worlds."""

    metric_name = "logic_skeleton"


class MinimalCore(Metric):
    """Accuracy, constraint satisfaction and fabricated solutions on constraint problems."""

    metric_name = "minimal_core"


class WorldLadder(Metric):
    """The share solved at each depth of world-ladder, and the horizon."""

    metric_name = "world_ladder"


class ConstraintLadder(Metric):
    """The share solved at each size of constraint-ladder, and the horizon."""

    metric_name = "constraint_ladder"


def metric_class(name: str) -> type[Metric]:
    """Only a metric that `evaluate.load` should find needs a class of its own."""
    for metric in (LogicSkeleton, MinimalCore, WorldLadder, ConstraintLadder):
        if metric.metric_name == name:
            return metric
    return type(name, (Metric,), {"metric_name": name})  # `evaluate` names a metric after its class


def _paired(predictions: Any, references: Any) -> Iterator[tuple[object, object]]:
    is_table = isinstance(predictions, datasets.Dataset) or hasattr(predictions, "columns")
    if is_table or not _is_list(predictions):
        raise InputError(
            f"predictions must be a list with one reply for each row; got {shown(predictions)}"
        )
    rows = _rows(references)
    if isinstance(predictions, Sized) and isinstance(rows, Sized) and len(predictions) != len(rows):
        raise _uneven(f"{len(predictions)} predictions and {len(rows)} references")
    for n, (reply, row) in enumerate(zip_longest(predictions, rows, fillvalue=_END)):
        if reply is _END:
            raise _uneven(f"{n} predictions and more references")
        if row is _END:
            raise _uneven(f"{n} references and more predictions")
        yield reply, row


def _uneven(counts: str) -> InputError:
    return InputError(f"got {counts}; give one reply for each row")


def _rows(references: Any) -> Iterable[object]:
    if isinstance(references, datasets.DatasetDict | datasets.IterableDatasetDict):
        if len(references) != 1:
            raise InputError(f"references holds the splits {listed(references)}; give one of them")
        [references] = references.values()

    if isinstance(references, datasets.Dataset | datasets.IterableDataset):
        references = references.with_format(None)
    elif hasattr(references, "iloc") and hasattr(references, "columns"):  # a DataFrame
        references = references.to_dict("records")
    elif _is_slice(references):
        each_row = zip(*references.values(), strict=True)
        references = [dict(zip(references, values, strict=True)) for values in each_row]
    if not _is_list(references):
        raise InputError(
            f"references must be a dataset or a list of its rows; got {shown(references)}"
        )
    return cast(Iterable[object], references)


def _is_slice(value: object) -> bool:
    """`dataset[:10]` is a dict of columns."""
    return isinstance(value, Mapping) and all(isinstance(column, list) for column in value.values())


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
