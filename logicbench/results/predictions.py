"""Scores a file of replies against their rows, one row at a time."""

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
from logicbench.replies import NO_ANSWER
from logicbench.replies.files import read_replies, unknown_wrapper
from logicbench.replies.responses import Output
from logicbench.results.grading import grade, outcome, samples_in
from logicbench.scoring.outcomes import Outcome
from logicbench.scoring.scores import MISSING, Score


@dataclass(frozen=True, slots=True)
class Prediction:
    outputs: list[Output]  # one for each sample
    places: list[str]  # the file and line of each

    @property
    def where(self) -> str:
        return self.places[0]


def read_predictions(path: Path) -> dict[str, Prediction]:
    """An id that is given again gets another sample."""
    predictions: dict[str, Prediction] = {}
    for where, id_, output in read_replies(path):
        prediction = predictions.setdefault(id_, Prediction([], []))
        prediction.outputs.append(output)
        prediction.places.append(where)
    if not predictions:
        raise InputError(f"{path} holds no predictions")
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

    An id that no row has, or a reply in an unknown wrapper, is an error at the end.
    """
    wrappers = _UnknownWrappers()
    with progress("scored", len(predictions)) as advance:
        for row, prediction in _joined(rows, predictions):
            for number, (where, sample) in enumerate(_samples(row, prediction)):
                verdict = grade(row, sample)
                wrappers.note(where, sample, verdict)
                yield Graded(row, sample.reply, verdict, outcome(row, verdict), number)
            if prediction:
                advance(1)
    wrappers.refuse()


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
        seen.add(id_)
        yield row, predictions.get(id_)
    for id_, prediction in predictions.items():
        if id_ not in seen:
            raise unknown_id(id_, prediction)


def unknown_id(id_: str, prediction: Prediction) -> InputError:
    return InputError(
        f"{prediction.where}: no row has the id {shown(id_)}; give the rows that were asked, "
        "by --rows or by the same --name, --seed, --count and other flags"
    )


class _UnknownWrappers:
    """Finds a dict or a list that is neither a known wrapper nor an answer.

    That is the file's fault, and must not count against the model. But where a file holds parsed
    answers, one that says nothing is the model's own, and is just unreadable.
    """

    def __init__(self) -> None:
        self._holds_parsed_answers = False
        self._first_unknown: str | None = None

    def note(self, where: str, sample: Output, verdict: Score) -> None:
        if sample.cause or not sample.reply or not isinstance(sample.reply, dict | list):
            return
        if NO_ANSWER not in (verdict.reason or "") or _holds_text(sample.reply):
            self._holds_parsed_answers = True
        elif self._first_unknown is None:
            self._first_unknown = f"{where}: {unknown_wrapper(sample.reply)}"

    def refuse(self) -> None:
        if self._first_unknown and not self._holds_parsed_answers:
            raise InputError(self._first_unknown)


def _holds_text(reply: object) -> bool:
    """A message with no role, which the reader unwraps once it proves to be no assignment."""
    return isinstance(reply, dict) and "role" not in reply and isinstance(reply.get("content"), str)
