"""Scores files of replies against their rows, one row at a time."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from logicbench.configs import kind_of
from logicbench.configs.ladder import row_with_id
from logicbench.core.checks import shown
from logicbench.core.columns import Row
from logicbench.core.errors import InputError, naming
from logicbench.core.records import UNDECODED, Located
from logicbench.core.status import Status
from logicbench.core.terminal import progress
from logicbench.replies.files import ReplyRecord, read_reply_file
from logicbench.replies.reply import Reply
from logicbench.replies.responses import unknown_shape
from logicbench.results.grading import grade, has_unknown_shape, make_sample, replies_in, row_info
from logicbench.scoring.sample import Sample, by_row
from logicbench.scoring.scores import Score
from logicbench.scoring.signature import digest

Predictions = Mapping[str, Sequence[ReplyRecord]]
"""The records of each row, by its id or by its key in a batch."""

_BATCH_ID = re.compile(r"(?P<key>row-[0-9a-f]{24})(?:-(?P<sample>[0-9]{1,9}))?")


def batch_id(row_id: str, sample: int) -> str:
    """The id of one request in a batch. Anthropic takes 64 characters, and a row's id may have more."""
    return f"{batch_key(row_id)}-{sample}"


def is_batch_key(id_: str) -> bool:
    """Such a key is a hash, so only the rows can tell which of them it stands for."""
    return bool(_BATCH_ID.fullmatch(id_))


def batch_key(row_id: str) -> str:
    return f"row-{digest(row_id.strip(), 24)}"


def read_predictions(*paths: Path) -> Predictions:
    predictions, files = defaultdict(list), defaultdict(set)
    for path in paths:
        for record in read_reply_file(path):
            if (found := _BATCH_ID.fullmatch(record.id)) and found["sample"]:
                record = record._replace(id=found["key"], sample=int(found["sample"]))
            predictions[record.id].append(record)
            files[record.id].add(path)
    if not predictions:
        raise InputError(f"{' and '.join(map(str, paths))}: there are no predictions")
    for id_, records in predictions.items():
        # A retry replaces its failure whichever file was given first.
        if len(files[id_]) > 1 or all(record.sample is not None for record in records):
            records.sort(key=lambda record: (record.sample or 0, not record.replies[0].is_unknown))
    return dict(predictions)


def rows_from_ids(predictions: Predictions, folder: Path) -> Iterator[Located]:
    """The ladder rows that have these ids. A user's style must be in `folder`."""
    for id_, records in predictions.items():
        with naming(records[0].where):
            row = row_with_id(id_, folder)
        if row is None:
            raise unknown_id(records[0])
        yield records[0].where, row


def graded(rows: Iterable[Located], predictions: Predictions) -> Iterator[tuple[Row, Sample]]:
    """A row with no prediction has one sample, which is missing.

    An id that no row has, or a reply of an unknown shape, is an error at the end.
    """
    shapes = _UnknownShapes()
    with progress("scored", len(predictions)) as advance:
        for row, records in _joined(rows, predictions):
            info, samples = row_info(row), []
            for where, number, reply in _numbered_replies(row, records):
                verdict = grade(row, reply, warns=False)
                shapes.note(where, reply, verdict)
                _refuse_garbled(where, row, reply, verdict)
                samples.append(make_sample(row, info, number, reply, verdict))
            [kept] = by_row(samples)
            for number, sample in enumerate(kept):
                yield row, replace(sample, number=number)
            advance(bool(records))
    shapes.refuse()


def _refuse_garbled(where: str, row: Row, reply: Reply, verdict: Score) -> None:
    """A sheet's code page is never guessed, so it must not be the reason why a reply fails."""
    if verdict.solved or not isinstance(reply.text, str) or not UNDECODED.search(reply.text):
        return
    kind = kind_of(row)
    has_accents = any(letter.isalpha() and not letter.isascii() for letter in set(kind.text(row)))
    hides_answer = verdict.answer is None and kind.expected(row).lower() in reply.text.lower()
    if has_accents or hides_answer:
        raise InputError(
            f"{where}: this reply is not UTF-8 text, so its answer may be garbled; "
            'save the file as "CSV UTF-8"'
        )


def _numbered_replies(row: Row, records: Sequence[ReplyRecord]) -> Iterator[tuple[str, int, Reply]]:
    if not records:
        yield "", 0, Reply(None, Status.MISSING)
    for record in records:
        replies = (inner for reply in record.replies for inner in replies_in(row, reply))
        for number, reply in enumerate(replies, record.sample or 0):
            yield record.where, number, reply


def _joined(
    rows: Iterable[Located], predictions: Predictions
) -> Iterator[tuple[Row, Sequence[ReplyRecord]]]:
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
                    f"{first_kind.name} and {kind.name} rows are mixed; score each kind on its own"
                )
            if (id_ := str(row["id"]).strip()) in seen:
                raise InputError(f"a second row has the id {id_!r}")
        key = batch_key(id_)
        seen |= {id_, key}
        yield row, [*predictions.get(key, ()), *predictions.get(id_, ())]
    for id_, records in predictions.items():
        if id_ not in seen:
            raise unknown_id(records[0])


def unknown_id(record: ReplyRecord) -> InputError:
    return InputError(
        f"{record.where}: no row has the id {shown(record.id)}; give the rows that were asked, by "
        "--rows or by the same --name, --seed, --count and other flags (with no flags, a ladder's "
        "rows are made from their ids)"
    )


class _UnknownShapes:
    """A reply of an unknown shape is the file's fault, and must not count against the model.

    But where a file holds parsed answers, one that says nothing is the model's own.
    """

    def __init__(self) -> None:
        self._holds_parsed_answers = False
        self._first_unknown: str | None = None

    def note(self, where: str, reply: Reply, verdict: Score) -> None:
        if has_unknown_shape(reply, verdict):
            self._first_unknown = self._first_unknown or f"{where}: {unknown_shape(reply.text)}"
        elif reply.status is None and reply.text and isinstance(reply.text, dict | list):
            self._holds_parsed_answers = True

    def refuse(self) -> None:
        if self._first_unknown and not self._holds_parsed_answers:
            raise InputError(self._first_unknown)
