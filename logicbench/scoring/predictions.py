"""Reads a file of replies, and pairs them with their rows."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from logicbench.core.checks import listed, shown
from logicbench.core.errors import InputError, naming
from logicbench.core.records import Located, head_of, read_records, text_lines
from logicbench.core.rows import Row
from logicbench.core.sheets import read_sheet
from logicbench.scoring.kinds import kind_of
from logicbench.scoring.responses import FAILED, Output, read_outputs

_REPLY_COLUMNS = ("reply", "prediction", "response", "output", "completion")
_WANTED = f"an id column and one of {listed(_REPLY_COLUMNS)}"


@dataclass(frozen=True, slots=True)
class Prediction:
    where: str
    outputs: list[Output]  # one for each sample

    @property
    def reply(self) -> object:
        return self.outputs[0].reply


def read_predictions(path: Path) -> dict[str, Prediction]:
    predictions: dict[str, Prediction] = {}
    for where, record in _records(path):
        id_, outputs = _id_and_reply(where, record)
        predictions.setdefault(id_, Prediction(where, [])).outputs.extend(outputs)
    if not predictions:
        raise InputError(f"{path} holds no predictions")
    return predictions


def joined(
    rows: Iterable[Located], predictions: Mapping[str, Prediction]
) -> Iterator[tuple[Row, Prediction | None]]:
    """Each row with its prediction, one at a time. An id that no row has is an error at the end."""
    seen, first_kind = set[str](), None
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
        f"{prediction.where}: no row has the id {shown(id_)}; "
        "give the rows that were asked, by --rows or by the same --name, --seed, --count and other flags"
    )


def _records(path: Path) -> Iterator[Located]:
    if not head_of(path).startswith(b"PAR1"):
        first = next((line.lstrip() for line in text_lines(path) if line.strip()), "{")
        if path.suffix.lower() in (".csv", ".tsv") or not (
            first[0] in "{[" or "json" in path.suffix.lower()
        ):
            yield from read_sheet(path, _is_header, _WANTED)
            return
    for where, record in read_records(path):
        lists = [
            value
            for value in record.values()
            if isinstance(value, list) and value and isinstance(value[0], dict)
        ]
        if {"id", "custom_id", *_REPLY_COLUMNS}.isdisjoint(map(_folded, record)) and len(
            lists
        ) == 1:
            # A wrapper, such as {"model": ..., "predictions": [...]}.
            yield from (
                (f"{where}, item {n}", item if isinstance(item, dict) else {})
                for n, item in enumerate(lists[0], 1)
            )
        else:
            yield where, record


def _is_header(cells: Iterable[str]) -> bool:
    names = set(map(_folded, cells))
    return "id" in names and not names.isdisjoint(_REPLY_COLUMNS)


def _folded(name: str) -> str:
    return name.strip().casefold()


def _id_and_reply(where: str, record: dict[str, Any]) -> tuple[str, list[Output]]:
    columns = {_folded(name): value for name, value in record.items()}
    if "custom_id" in columns:  # OpenAI batch output, whose own `id` names the request
        response = columns.get("response")
        if not isinstance(response or columns.get("result"), dict) and not columns.get("error"):
            raise InputError(
                f"{where}: a batch line needs a response or an error; is this the batch's input file?"
            )
        return _checked_id(where, columns["custom_id"]), read_outputs(columns)

    given = [name for name in _REPLY_COLUMNS if name in columns]
    if "id" not in columns or not (given or columns.get("error")):
        raise InputError(
            f"{where}: expected {_WANTED}; got {listed(list(map(shown, record))) or 'nothing'}"
        )
    rivals = [
        value
        for name, value in record.items()
        if _folded(name) in (["reply"] if "reply" in given else given)
    ]
    if any(value is not rivals[0] and value != rivals[0] for value in rivals):
        raise InputError(
            f"{where}: the columns {listed(given)} hold different replies; call only the right one reply"
        )
    outputs = read_outputs(columns[given[0]]) if given else [Output(None, FAILED)]
    return _checked_id(where, columns["id"]), outputs


def _checked_id(where: str, value: object) -> str:
    if not isinstance(value, str | int) or not str(value).strip():
        raise InputError(f"{where}: the id must be the row's id, as text; got {shown(value)}")
    return str(value).strip()
