"""Prints the table of docs/performance.md, and exits 1 if a ratio passes its bound."""

import argparse
import json
import os
import random
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import logicbench
from benchmarks.instances import pigeonholes, published
from benchmarks.measuring import (
    TABLE_HEADER,
    Cost,
    Figure,
    Work,
    cpu_seconds,
    in_turns,
    peak_megabytes,
    python,
)

MAX_GROWTH = 20  # in cost, for ten times the size
TIMED_WORLDS = 160  # ten blocks, each with every family as true and as false
TIME_LIMIT = 10  # seconds, for `ground_truth`

FAMILIES = ("location", "number", "conditional", "connectivity", "order")
DOMAINS = {
    "solve": ("graph_coloring", "latin_square", "history"),
    "explain": ("graph_coloring", "timetabling", "scheduling", "parity"),
}

# Each piece is repeated to fill a reply: nested brackets, unclosed tags, answers and plain text.
REPLY_PIECES = ("[", '{"a":', "<answer>", "Answer: 1 or ", "So it is.\n")


class Rows(NamedTuple):
    """Some rows of one cell of a ladder."""

    ladder: str
    parameters: dict[str, Any]
    number: int

    def made(self) -> Iterator[dict[str, Any]]:
        # A curriculum of one rung gives plain dicts, so no time goes to `datasets`.
        return islice(logicbench.Curriculum(self.ladder, **self.parameters), self.number)


def worlds() -> Iterator[Figure]:
    from reasoning_core.tasks.tracking import ReferenceTracking, ReferenceTrackingConfig

    random.seed(0)
    as_large = ReferenceTrackingConfig(n_balls=90, n_boxes=38, n_steps=400, winograd_p=0)
    peer = ReferenceTracking(as_large)

    def generate_with_peer() -> None:
        for _ in range(TIMED_WORLDS):
            peer.render_prompt(peer.generate_entry().metadata)

    ours, theirs = in_turns(_generate_worlds, generate_with_peer, rounds=7)
    yield Figure(
        Cost("Generating a default world", ours / TIMED_WORLDS),
        Cost("reasoning-core", theirs / TIMED_WORLDS),
        "s",
        bound=1,
    )


def problems() -> Iterator[Figure]:
    figures, count = [], 32
    for cell in _constraint_cells():
        rows = Rows("constraint-ladder", cell | {"size": 320}, count)
        ours, theirs = in_turns(_generating(rows), partial(_generate_worlds, count), rounds=3)
        problem = Cost("Generating a problem of size 320", ours / count)
        figures.append(Figure(problem, Cost("a default world", theirs / count), "s", bound=20))
    yield _worst(figures)


def loading() -> Iterator[Figure]:
    def load(count: int) -> None:
        with tempfile.TemporaryDirectory() as cache:
            logicbench.load_dataset("logic-skeleton", seed=1, count=count, cache_dir=cache)

    load(16)  # imports `datasets`
    ours, theirs = in_turns(partial(load, 1000), partial(_generate_worlds, 1000), rounds=2)
    yield Figure(
        Cost("A cold load of 1,000 worlds", ours), Cost("generating", theirs), "s", bound=1.3
    )


def streaming() -> Iterator[Figure]:
    def peak(count: int) -> float:
        parameters = f"seed=1, count={count}, split='train', streaming=True"
        return peak_megabytes(
            f"for _ in logicbench.load_dataset('logic-skeleton', {parameters}): pass"
        )

    yield Figure(
        Cost("Streaming 10,000 worlds", peak(10_000)), Cost("1,000", peak(1000)), "MB", bound=1.1
    )


def growth() -> Iterator[Figure]:
    """At the top of each range, where a row outgrows the processor's caches."""
    families = [{"families": family} for family in FAMILIES]
    shallow = [cell | {"depth": 16} for cell in families]
    yield from _growth("world-ladder", families, "depth", 16_000, number=1)
    yield from _growth("world-ladder", shallow, "context", 1_000_000, number=1)
    yield from _growth("constraint-ladder", _constraint_cells(), "size", 1000, number=4)


def _growth(
    ladder: str, cells: list[dict[str, Any]], parameter: str, top: int, number: int
) -> Iterator[Figure]:
    # Certifying takes seconds, which is long enough to time once.
    for stage, work_on, rounds in (
        ("Generating", _generating, 2),
        ("Scoring", _scoring, 2),
        ("Certifying", _certifying, 1),
    ):
        figures = []
        for cell in cells:
            # Ten small rows take as long as a large one, so a busy machine slows both alike.
            large = Rows(ladder, cell | {parameter: top}, number)
            small = Rows(ladder, cell | {parameter: top // 10}, 10 * number)
            ours, theirs = in_turns(work_on(large), work_on(small), rounds)
            at_top = Cost(f"{stage} at {parameter} {top:,}", ours / large.number)
            at_tenth = Cost(f"{top // 10:,}", theirs / small.number)
            figures.append(Figure(at_top, at_tenth, "s", MAX_GROWTH))
        yield _worst(figures)


def replies() -> Iterator[Figure]:
    rows = [
        next(logicbench.generate_worlds()),
        next(logicbench.Curriculum("world-ladder", families="location")),
        next(logicbench.Curriculum("constraint-ladder", domains="latin_square")),
    ]

    def slowest(length: int) -> float:
        texts = (piece * (length // len(piece)) for piece in REPLY_PIECES)
        return max(
            cpu_seconds(partial(logicbench.score, row, text)) for text in texts for row in rows
        )

    long = Cost("Scoring a reply of 10 MB", slowest(10**7))
    yield Figure(long, Cost("1 MB", slowest(10**6)), "s", MAX_GROWTH)


def running() -> Iterator[Figure]:
    def peak(count: int) -> float:
        model = (
            "lambda messages: 'Let me think again. ' * 5000"  # no answer, so the report lists it
        )
        with tempfile.TemporaryDirectory() as out:
            return peak_megabytes(
                f"logicbench.run({model}, 'world-ladder', depth=1, count={count}, out={out!r})"
            )

    yield Figure(
        Cost("A run with 2,000 replies of 100 kB", peak(2000)), Cost("200", peak(200)), "MB"
    )


def ground_truth(folder: Path | None = None) -> Iterator[Figure]:
    instances = list(pigeonholes())
    if folder:
        instances += published(folder)

    def check(name: str, spec: dict[str, Any], feasible: bool, optimum: float | None) -> None:
        truth = logicbench.ground_truth(spec, time_limit=TIME_LIMIT)
        if (truth["feasible"], truth["optimal_value"]) != (feasible, optimum):
            raise RuntimeError(f"the ground truth of {name} is not its known answer")

    slowest = max(cpu_seconds(partial(check, *instance)) for instance in instances)
    ours = Cost(f"`ground_truth`, the slowest of {len(instances)}", slowest)
    yield Figure(ours, Cost("its time limit", TIME_LIMIT), "s", bound=1)


def _constraint_cells() -> list[dict[str, Any]]:
    return [{"task": task, "domains": domain} for task in DOMAINS for domain in DOMAINS[task]]


def _worst(figures: list[Figure]) -> Figure:
    return max(figures, key=lambda figure: figure.ratio)


def _generate_worlds(count: int = TIMED_WORLDS) -> None:
    deque(logicbench.generate_worlds(seed=1, count=count), maxlen=0)


def _generating(rows: Rows) -> Work:
    return lambda: deque(rows.made(), maxlen=0)


def _scoring(rows: Rows) -> Work:
    answered = [(row, _gold_reply(row)) for row in rows.made()]

    def score() -> None:
        for row, reply in answered:
            if not logicbench.score(row, reply).solved:
                raise RuntimeError(f"the gold reply to {row['id']} is not solved")

    return score


def _gold_reply(row: dict[str, Any]) -> str:
    if "proof" in row:  # a world's worked solution would take longer to write than all the rest
        return json.dumps({"answer": row["answer"], "proof": row["proof"]})
    return logicbench.solution(row)


def _certifying(rows: Rows) -> Work:
    """The command generates the rows too, which is a small part of its time."""
    flags = [f"--{name}={value}" for name, value in rows.parameters.items()]
    return partial(
        python, "-m", "logicbench", "certify", rows.ladder, f"--count={rows.number}", *flags
    )


PARTS = (worlds, problems, loading, streaming, growth, replies, running, ground_truth)


def main() -> None:
    parts: dict[str, Callable[[], Iterator[Figure]]] = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--instances", type=Path, help="a folder of published graphs and knapsacks")
    arguments = parser.parse_args()
    for name in arguments.parts:
        if name not in parts:
            parser.error(f"unknown part {name!r}; accepted: {', '.join(parts)}")
    parts["ground_truth"] = partial(ground_truth, arguments.instances)

    os.environ.update(HF_HUB_OFFLINE="1", HF_DATASETS_DISABLE_PROGRESS_BARS="1")
    print(TABLE_HEADER)
    missed = False
    for name in arguments.parts or parts:
        for figure in parts[name]():
            print(figure.table_row(), flush=True)
            missed |= figure.missed
    sys.exit(missed)


if __name__ == "__main__":
    main()
