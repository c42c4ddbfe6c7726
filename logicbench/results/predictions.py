"""Scores a file of replies against their rows, one row at a time."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from logicbench.configs import kind_of
from logicbench.core.checks import shown
from logicbench.core.columns import Row
from logicbench.core.errors import InputError, naming
from logicbench.core.records import Located
from logicbench.core.terminal import progress
from logicbench.replies.files import read_replies
from logicbench.replies.messages import FAILED, Output
from logicbench.replies.responses import unknown_shape
from logicbench.results.grading import grade, has_unknown_shape, outcome, samples_in
from logicbench.scoring.outcomes import Outcome
from logicbench.scoring.scores import MISSING, Score

_BATCH_KEY = re.compile(r"row-[0-9a-f]{24}")


@dataclass(frozen=True, slots=True)
class Prediction:
    outputs: list[Output]  # one for each sample
    places: list[str]  # the file and line of each

    @property
    def where(self) -> str:
        return self.places[0]


def batch_id(row_id: str, sample: int) -> str:
    """The id of one request in a batch. Anthropic takes 64 characters, and a row's id may have more."""
    return f"{_batch_key(row_id)}-{sample}"


def is_batch_key(id_: str) -> bool:
    """Only the rows can tell which of them such a key of the predictions stands for."""
    return bool(_BATCH_KEY.fullmatch(id_))


def _batch_key(row_id: str) -> str:
    return "row-" + hashlib.sha256(row_id.strip().encode(errors="replace")).hexdigest()[:24]


def read_predictions(*paths: Path) -> dict[str, Prediction]:
    """An id that is given again gets another sample. A batch's retry takes its failure's place."""
    replies = [reply for path in paths for reply in read_replies(path)]
    if not replies:
        raise InputError(f"{' and '.join(map(str, paths))}: there are no predictions")
    answered = {id_ for _, id_, output in replies if output.cause != FAILED}
    predictions: dict[str, Prediction] = {}
    for where, id_, output in replies:
        key = id_.rpartition("-")[0]
        if not is_batch_key(key):
            key = id_
        elif output.cause == FAILED and id_ in answered:
            continue
        prediction = predictions.setdefault(key, Prediction([], []))
        prediction.outputs.append(output)
        prediction.places.append(where)
    return predictions


class Graded(NamedTuple):
    """One sample, with the fields that `result_line` takes."""

    row: Row
    reply: object
    score: Score
    outcome: Outcome
    sample: int


def graded(rows: Iterable[Located], predictions: Mapping[str, Prediction]) -> Iterator[Graded]:
    """A row with no prediction has one sample, which is missing.

    An id that no row has, or a reply of an unknown shape, is an error at the end.
    """
    shapes = _UnknownShapes()
    with progress("scored", len(predictions)) as advance:
        for row, prediction in _joined(rows, predictions):
            for number, (where, sample) in enumerate(_samples(row, prediction)):
                verdict = grade(row, sample, warns=False)
                shapes.note(where, sample, verdict)
                yield Graded(row, sample.reply, verdict, outcome(row, verdict), number)
            if prediction:
                advance(1)
    shapes.refuse()


def _samples(row: Row, prediction: Prediction | None) -> Iterator[tuple[str, Output]]:
    """Each sample of the row, after its file and line."""
    if prediction is None:
        yield "", Output(None, MISSING)
        return
    for where, output in zip(prediction.places, prediction.outputs, strict=True):
        for sample in samples_in(row, output):
            yield where, sample


def _joined(
    rows: Iterable[Located], predictions: Mapping[str, Prediction]
) -> Iterator[tuple[Row, Prediction | None]]:
    seen: set[str] = set()
    first_kind = None
    for where, row in rows:
        with naming(where):
            if row.get("id") is None:
                raise InputError("the row has no id")
            kind = kind_of(row)
            first_kind = first_kind or kind
            if kind is not first_kind:
                raise InputError(
                    f"{first_kind.title} and {kind.title} are mixed; score each kind on its own"
                )
            if (id_ := str(row["id"]).strip()) in seen:
                raise InputError(f"a second row has the id {id_!r}")
        key = id_ if id_ in predictions else _batch_key(id_)
        seen |= {id_, key}
        yield row, predictions.get(key)
    for id_, prediction in predictions.items():
        if id_ not in seen:
            raise unknown_id(id_, prediction)


def unknown_id(id_: str, prediction: Prediction) -> InputError:
    return InputError(
        f"{prediction.where}: no row has the id {shown(id_)}; give the rows that were asked, "
        "by --rows or by the same --name, --seed, --count and other flags"
    )


class _UnknownShapes:
    """A reply of an unknown shape is the file's fault, and must not count against the model.

    But where a file holds parsed answers, one that says nothing is the model's own.
    """

    def __init__(self) -> None:
        self._holds_parsed_answers = False
        self._first_unknown: str | None = None

    def note(self, where: str, sample: Output, verdict: Score) -> None:
        if has_unknown_shape(sample, verdict):
            self._first_unknown = self._first_unknown or f"{where}: {unknown_shape(sample.reply)}"
        elif sample.cause is None and sample.reply and isinstance(sample.reply, dict | list):
            self._holds_parsed_answers = True

    def refuse(self) -> None:
        if self._first_unknown and not self._holds_parsed_answers:
            raise InputError(self._first_unknown)
