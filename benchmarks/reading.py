"""The reader's speed beside the first release's, and how its time grows with a reply's length.

Run it with `python -m benchmarks.reading`, in a clone that has the release's commit.
"""

import importlib
import io
import json
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple
from unittest import mock

import logicbench
from benchmarks.measuring import Figure, duel, show
from logicbench import replies as our_replies
from logicbench.constraints import problem as our_problem

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "5f91536"

_LABEL = '{"answer": "true", "proof": ["O1", "E2", "E3"]}'
_WORKING = "E5 moves Ana to the mill, so the lamp is lit, and it is not dark.\n" * 300
_DEGENERATE = {
    "brackets": ["[", "{", '{"a":', "{a:#", '{\\"a\\": '],
    "tags": ["<think>", "<answer>", "\\boxed{", "<|user|>"],
    "answers": ["Answer: true\n", "Answer: 1 or ", "conflict: R1, ", "r1c1 = 1\n", "1 2 3\n"],
    "one character": ["a", " ", "\n", "*", "1"],
}
_SHORT, _LONG = 10_000, 100_000


class _Reader(NamedTuple):
    replies: ModuleType
    problem: ModuleType


def figures() -> Iterator[Figure]:
    yield from beside_the_release()
    yield from growth()


def beside_the_release() -> Iterator[Figure]:
    ours, released = _workloads(_Reader(our_replies, our_problem)), _workloads(_released_reader())
    for name in ours:
        now, before = duel(ours[name], released[name], rounds=15)
        yield f"{name} / the release", 1000 * now, 1000 * before, "ms", "<= 1"


def growth() -> Iterator[Figure]:
    square = next(row for row in _lines("data/instances.jsonl") if row["id"] == "latin_3")
    shape = our_replies.Shape(our_problem.read_problem(logicbench.to_spec(square)))
    readers: list[Callable[[str], object]] = [
        our_replies.read_label,
        our_replies.read_count,
        our_replies.read_conflict,
        partial(our_replies.read_name, names=["Toruba Yard", "Melik Mill"]),
        partial(our_replies.read_assignment, shape=shape),
    ]
    for kind, pieces in _DEGENERATE.items():
        times = [
            duel(
                partial(read, _repeated(piece, _LONG)),
                partial(read, _repeated(piece, _SHORT)),
                rounds=2,
            )
            for piece in pieces
            for read in readers
        ]
        long, short = (1000 * sum(column) for column in zip(*times, strict=True))
        yield f"100 kB / 10 kB of {kind}", long, short, "ms", "<= 15"


def _repeated(piece: str, length: int) -> str:
    return f"So {piece * (length // len(piece))} it is."


def _workloads(reader: _Reader) -> dict[str, Callable[[], object]]:
    def labels(texts: list[str]) -> list[object]:
        return [reader.replies.read_label(text) for text in texts]

    def assignments(pairs: list[tuple[str, Any]]) -> list[object]:
        read, shape = reader.replies.read_assignment, reader.replies.Shape
        return [read(text, shape(problem)) for text, problem in pairs]

    def problem_over(domains: dict[str, Any]) -> Any:
        spec = {"variables": list(domains), "domains": domains, "constraints": []}
        return reader.problem.read_problem(spec)

    gold = [
        (
            row["reference_witness"] or "unsatisfiable",
            reader.problem.read_problem(logicbench.to_spec(row)),
        )
        for row in _lines("data/instances.jsonl")
    ]
    label_cases = [case["reply"] for case in _lines("tests/cases/label_replies.jsonl")]
    assignment_cases = [
        (case["reply"], problem_over(case["domains"]))
        for case in _lines("tests/cases/assignment_replies.jsonl")
    ]
    return {
        "labels as asked": partial(labels, [_LABEL] * 1000),
        "labels after reasoning": partial(labels, [f"<think>{_WORKING}</think>{_LABEL}"] * 50),
        "labels after prose": partial(labels, [_WORKING + _LABEL] * 20),
        "the label cases": partial(labels, label_cases * 5),
        "assignments as asked": partial(assignments, gold * 5),
        "assignments after prose": partial(assignments, [(_WORKING + g, p) for g, p in gold[::8]]),
        "the assignment cases": partial(assignments, assignment_cases * 5),
    }


def _released_reader() -> _Reader:
    """Both versions live in one process, so that they can take turns."""
    command = ["git", "archive", "--format=zip", RELEASE, "logicbench"]
    archive = zipfile.ZipFile(io.BytesIO(subprocess.check_output(command, cwd=ROOT)))
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(sys.modules):
        archive.extractall(folder)
        for name in [name for name in sys.modules if name.partition(".")[0] == "logicbench"]:
            del sys.modules[name]
        with mock.patch.object(sys, "path", [folder, *sys.path]):
            replies = importlib.import_module("logicbench.scoring.replies")
            problem = importlib.import_module("logicbench.constraints.problem")
    if replies.READER_VERSION != 1:
        raise RuntimeError("the release's reader was not the one imported")
    return _Reader(replies, problem)


def _lines(path: str) -> list[Any]:
    return [json.loads(line) for line in (ROOT / path).read_bytes().splitlines()]


if __name__ == "__main__":
    sys.exit(show(figures()))
