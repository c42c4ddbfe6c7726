"""Reads a file of replies, and scores them against their rows, one row at a time."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from logicbench.configs import kind_of
from logicbench.core.checks import listed, shown
from logicbench.core.columns import Row
from logicbench.core.errors import InputError, naming
from logicbench.core.records import Located
from logicbench.core.terminal import progress
from logicbench.replies import NO_ANSWER
from logicbench.replies.files import (
    ID_COLUMNS,
    REPLY_COLUMNS,
    WANTED,
    by_column,
    column_name,
    reply_records,
)
from logicbench.replies.responses import (
    FAILED,
    NOT_A_RESPONSE,
    REFUSED,
    TRUNCATED,
    Output,
    failure,
    finished,
    is_wrapper,
    read_outputs,
)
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
    for where, record in reply_records(path):
        with naming(where):
            id_, outputs = _id_and_outputs(record)
        prediction = predictions.setdefault(id_, Prediction([], []))
        prediction.outputs.extend(outputs)
        prediction.places.extend(where for _ in outputs)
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


def joined(
    rows: Iterable[Located], predictions: Mapping[str, Prediction]
) -> Iterator[tuple[Row, Prediction | None]]:
    """Each row with its prediction, one at a time.

    An id that no row has, or a reply of an unknown shape, is an error at the end.
    """
    seen, first_kind, shapes = set[str](), None, _Shapes()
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
        prediction = predictions.get(id_)
        yield row, prediction
        if prediction:
            for place, output in zip(prediction.places, prediction.outputs, strict=True):
                shapes.look_at(row, place, output)
    for id_, prediction in predictions.items():
        if id_ not in seen:
            raise unknown_id(id_, prediction)
    shapes.refuse_unknown()


def unknown_id(id_: str, prediction: Prediction) -> InputError:
    return InputError(
        f"{prediction.where}: no row has the id {shown(id_)}; give the rows that were asked, "
        "by --rows or by the same --name, --seed, --count and other flags"
    )


class _Shapes:
    """Finds a dict or a list that is neither a known wrapper nor an answer.

    That is the file's fault, and must not count against the model. But where a file holds parsed
    answers, one that says nothing is the model's own, and is just unreadable.
    """

    def __init__(self) -> None:
        self._holds_parsed_answers = False
        self._first_unknown: str | None = None

    def look_at(self, row: Row, where: str, output: Output) -> None:
        if self._holds_parsed_answers:
            return
        for sample in samples_in(row, output):
            if sample.cause or not sample.reply or not isinstance(sample.reply, dict | list):
                continue
            if NO_ANSWER not in (grade(row, sample).reason or "") or _holds_text(sample.reply):
                self._holds_parsed_answers = True
            elif self._first_unknown is None:
                self._first_unknown = f"{where}: {_unknown_shape(sample.reply)}"

    def refuse_unknown(self) -> None:
        if self._first_unknown and not self._holds_parsed_answers:
            raise InputError(self._first_unknown)


def _holds_text(reply: object) -> bool:
    """A message with no role, which the reader unwraps once it proves to be no assignment."""
    return isinstance(reply, dict) and "role" not in reply and isinstance(reply.get("content"), str)


def _unknown_shape(reply: object) -> str:
    return (
        "expected text, an answer, chat messages, content parts, or a response of OpenAI, "
        f"Anthropic, Gemini or Ollama; got {shown(reply)}; save the model's text as the reply"
    )


def _id_and_outputs(record: dict[str, Any]) -> tuple[str, list[Output]]:
    columns = by_column(record)
    id_column = next((name for name in ID_COLUMNS if name in columns), None)
    given = [name for name in REPLY_COLUMNS if name in columns]
    if id_column == "custom_id":
        outputs = _in_batch_line(columns)
    elif id_column and given in ([], ["output"], ["response"]) and is_wrapper(record):
        outputs = read_outputs(record)  # a response that was given the row's id
    elif id_column and given:
        outputs = _in_column(record, given)
    elif id_column and columns.get("error"):
        outputs = [failure(columns["error"])]
    else:
        raise InputError(f"expected {WANTED}; got {listed(list(map(shown, record))) or 'nothing'}")
    id_ = columns[id_column]
    if not isinstance(id_, str | int) or not str(id_).strip():
        raise InputError(f"the id must be the row's id, as text; got {shown(id_)}")
    return str(id_).strip(), [_ended(output, columns) for output in outputs]


def _in_batch_line(columns: dict[str, Any]) -> list[Output]:
    response = columns.get("response") or columns.get("result")
    if not isinstance(response, dict) and not columns.get("error"):
        raise InputError(
            "a batch line needs a response or an error; is this the batch's input file?"
        )
    outputs = read_outputs(columns)
    # With any other status, a body that is no response is a gateway's page, and so a failure.
    if isinstance(response, dict) and response.get("status_code") == 200:
        body = response.get("body")
        if body and isinstance(body, dict) and outputs[0].detail == NOT_A_RESPONSE:
            raise InputError(_unknown_shape(body))
    return outputs


def _in_column(record: dict[str, Any], given: list[str]) -> list[Output]:
    names = ["reply"] if "reply" in given else given
    reply, *rivals = (value for name, value in record.items() if column_name(name) in names)
    if any(rival is not reply and rival != reply for rival in rivals):
        raise InputError(
            f"the columns {listed(given)} hold different replies; call only the right one reply"
        )
    if isinstance(reply, dict) and reply.keys() == {"error"}:  # Ollama's is just text
        return [failure(reply["error"])]
    return read_outputs(reply)


def _ended(output: Output, columns: dict[str, Any]) -> Output:
    """`output` with what the columns beside the reply say of how it ended."""
    if output.cause:
        return output
    if columns.get("status") in (TRUNCATED, REFUSED, FAILED):  # as in our own results
        return replace(output, cause=columns["status"])
    if columns.get("error") and output.reply in (None, ""):
        return failure(columns["error"])
    return finished(output, columns)
