"""Prints each speed and memory target as a ratio within this run. `make bench` installs the peers and runs it."""

import argparse
import compileall
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import logicbench
from benchmarks.measuring import Figure, Work, cpu, duel, peak, show

_seeds = count(1)


def generating(n: int, **parameters: Any) -> Work:
    return lambda: deque(logicbench.generate_worlds(seed=next(_seeds), count=n, **parameters), 0)


def worlds() -> Iterator[Figure]:
    from reasoning_core.tasks.tracking import ReferenceTracking, ReferenceTrackingConfig

    random.seed(0)
    peer = ReferenceTracking(
        ReferenceTrackingConfig(n_balls=90, n_boxes=38, n_steps=400, winograd_p=0)
    )
    for length, target in (("short", "<= 1"), ("long", "<= 2")):
        ours, theirs = duel(
            generating(160, length=length),
            lambda: deque(
                (peer.render_prompt(peer.generate_entry().metadata) for _ in range(160)), 0
            ),
            rounds=9,
        )
        yield f"a {length} world / reasoning-core", ours / 0.16, theirs / 0.16, "ms", target


def scoring() -> Iterator[Figure]:
    rows = list(logicbench.generate_worlds(seed=1, count=320))
    replies = [json.dumps({"answer": row["answer"], "proof": row["proof"]}) for row in rows]
    ours, theirs = duel(
        lambda: deque(map(logicbench.score, rows, replies), 0),
        lambda: deque((json.loads(row["statements"]) for row in rows), 0),
        rounds=9,
    )
    yield "score / json.loads of the statements", ours / 0.32, theirs / 0.32, "ms", "<= 3"


def verifying() -> Iterator[Figure]:
    import reasoning_gym

    size = {
        "min_num_vertices": 128,
        "max_num_vertices": 128,
        "edge_probability": 0.0714,
        "num_colors": 8,
    }
    peer = reasoning_gym.create_dataset("graph_color", seed=1, size=100, **size)
    entries = list(peer)
    answers = [json.dumps(entry["metadata"]["possible_answer"]) for entry in entries]
    specs = [
        {
            "variables": [f"n{vertex}" for vertex in puzzle["vertices"]],
            "domains": {
                f"n{vertex}": [f"c{colour}" for colour in puzzle["color_options"]]
                for vertex in puzzle["vertices"]
            },
            "constraints": [
                {"type": "not_equal", "a": f"n{a}", "b": f"n{b}"} for a, b in puzzle["edges"]
            ],
        }
        for puzzle in (entry["metadata"]["puzzle"] for entry in entries)
    ]
    colourings = [
        {f"n{vertex}": f"c{colour}" for vertex, colour in json.loads(answer).items()}
        for answer in answers
    ]
    if (
        not all(v.feasible for v in map(logicbench.verify, specs, colourings))
        or min(map(peer.score_answer, answers, entries)) < 1
    ):
        raise RuntimeError("both sides must accept every colouring, or one would stop early")
    ours, theirs = duel(
        lambda: deque(map(logicbench.verify, specs, colourings), 0),
        lambda: deque(map(peer.score_answer, answers, entries), 0),
        rounds=25,
    )
    yield "verify / reasoning-gym", ours / 0.1, theirs / 0.1, "ms", "<= 1"


def loading() -> Iterator[Figure]:
    def cold(n: int = 2000, **options: Any) -> None:
        with tempfile.TemporaryDirectory() as cache:
            logicbench.load_dataset(
                "logic-skeleton", seed=next(_seeds), count=n, cache_dir=cache, **options
            )

    cold(16)  # imports `datasets`
    yield "cold load of 2,000 / generate_worlds", *duel(cold, generating(2000), 5), "s", "<= 1.3"
    yield (
        "one process / num_proc=2, by the clock",
        *duel(cold, lambda: cold(num_proc=2), 5, time.perf_counter),
        "s",
        ">= 1.6",
    )

    def bare(processes: int) -> None:
        script = f"import logicbench\nfor _ in logicbench.generate_worlds(count={2000 // processes}): pass"
        for process in [subprocess.Popen([sys.executable, "-c", script]) for _ in range(processes)]:
            process.wait()

    yield (
        "the same for bare processes: the ceiling",
        *duel(lambda: bare(1), lambda: bare(2), 5, time.perf_counter),
        "s",
        "",
    )


def scaling() -> Iterator[Figure]:
    for scale, n, target in ((10, 32, "<= 15"), (100, 16, "<= 200")):
        large = generating(n, entity_count=128 * scale, simulation_steps=1000 * scale)
        ours, theirs = duel(large, generating(320), rounds=3)
        yield f"a {scale}x world / a default world", 1000 * ours / n, theirs / 0.32, "ms", target


def streaming() -> Iterator[Figure]:
    script = "for _ in logicbench.load_dataset('logic-skeleton', seed=1, count={}, split='train', streaming=True): pass"
    yield (
        "peak memory, streaming 20,000 / 2,000",
        peak(script.format(20_000)),
        peak(script.format(2000)),
        "MB",
        "<= 1.1",
    )


def starting() -> Iterator[Figure]:
    def python(*words: str) -> Work:
        return lambda: subprocess.run(
            [sys.executable, *words], check=True, stdout=subprocess.DEVNULL
        )

    # As pip does, and as a first run would.
    compileall.compile_dir(Path(logicbench.__file__).parent, quiet=1)
    ours, theirs = duel(
        python("-m", "logicbench", "generate", "--count", "1"), python("-c", "pass"), rounds=31
    )
    yield "generate --count 1 / python -c pass", 1000 * ours, 1000 * theirs, "ms", "<= 8"


def largest() -> Iterator[Figure]:
    script, start = "for _ in logicbench.generate_worlds(count=16, {}): pass", cpu()
    memory = peak(script.format("entity_count=100_000, simulation_steps=1_000_000"))
    seconds, (default, _) = (cpu() - start) / 16, duel(generating(320), lambda: None, rounds=3)
    yield "the largest world / a default world", 1000 * seconds, default / 0.32, "ms", ""
    yield "their peak memory", memory, peak(script.format("")), "MB", ""


def replies() -> Iterator[Figure]:
    from logicbench.configs import open_config

    domains = ["graph_coloring", "knapsack", "latin_square"]  # each has layouts of its own
    rows = [
        next(logicbench.generate_worlds()),
        *open_config("generated-constraints", {"count": 3, "domains": domains}).rows(),
    ]
    kinds = {
        "nested brackets": ["[", "{", '{"a":', "[{"],
        "unclosed tags": ["<think>", "<answer>", "<"],
        "plain text": ["The lamp is lit and no one moves. ", "So it is.\n", "a"],
    }
    for kind, pieces in kinds.items():
        times = [
            duel(
                partial(logicbench.score, row, text),
                partial(logicbench.score, row, text[: 10**6]),
                rounds=1,
            )
            for text in (piece * (10**7 // len(piece)) for piece in pieces)
            for row in rows
        ]
        yield (
            f"10 MB / 1 MB of {kind}, slowest",
            max(big for big, _ in times),
            max(small for _, small in times),
            "s",
            "",
        )


PARTS = {
    part.__name__: part
    for part in (
        worlds,
        scoring,
        verifying,
        loading,
        scaling,
        streaming,
        starting,
        largest,
        replies,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    if unknown := set(parts := parser.parse_args().parts) - set(PARTS):
        parser.error(f"unknown part {unknown.pop()!r}; accepted: {', '.join(PARTS)}")
    os.environ.update(HF_HUB_OFFLINE="1", HF_DATASETS_DISABLE_PROGRESS_BARS="1")
    sys.exit(show(figure for part in parts or PARTS for figure in PARTS[part]()))


if __name__ == "__main__":
    main()
