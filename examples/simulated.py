"""A simulated reasoner, for trying logicbench without a model. It looks its answers up.

No real model can do that: it gets only the messages. This one listens in on the library, and
remembers the row behind each prompt that is made.
"""

import contextlib
import hashlib
import json
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import logicbench
from logicbench.runs.modes import Mode

Row = dict[str, Any]
Messages = list[dict[str, str]]


@contextlib.contextmanager
def rows_by_prompt() -> Iterator[dict[str, Row]]:
    """While this is open, each row that a run asks about is in the dict, under its last message."""
    rows: dict[str, Row] = {}
    requests = Mode.requests

    def remembered(mode: Mode, row: Row) -> Any:
        made = requests(mode, row)
        rows[made[0].messages[-1]["content"]] = row
        return made

    with mock.patch.object(Mode, "requests", remembered):
        yield rows


def luck(*names: object) -> float:
    """A number from 0 to 1 that is the same for the same names."""
    return int(hashlib.sha256(repr(names).encode()).hexdigest()[:12], 16) / 16**12


def reply_to(row: Row, horizon: float, seed: int = 0) -> str:
    """The chance of solving a row halves with every `horizon` steps that it takes."""
    steps = row.get("depth") or row.get("size") or row["proof_length"]
    if luck(seed, row["id"]) < 0.5 ** (steps / horizon):
        return logicbench.solution(row).rpartition("\n")[2]
    if "proof" in row:  # it cites only the later events
        events = [id_ for id_ in row["proof"] if id_.startswith("E")]
        return json.dumps({"answer": row["answer"], "proof": events[1 + len(events) // 2 :]})
    if row.get("conflict"):
        return json.dumps({"conflict": row["conflict"][1:]})
    return json.dumps({name: values[0] for name, values in json.loads(row["domains"]).items()})


@contextlib.contextmanager
def simulated_reasoner(horizon: float, seed: int = 0) -> Iterator[Callable[[Messages], str]]:
    with rows_by_prompt() as rows:
        yield lambda messages: reply_to(rows[messages[-1]["content"]], horizon, seed)
