"""What `logicbench run` sends and holds, against a stand-in: `python -m benchmarks.running`."""

import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import logicbench
from benchmarks.measuring import peak
from logicbench.configs import open_config

endpoint = import_module("tests.servers").endpoint  # the tests have no types for mypy to follow

FAILS_FROM = 20
LONG_REPLY = "Let me think again. " * 5000  # 100 kB, and no answer
SMALL_ROWS = ["world-ladder", "--depth", "1"]

_NO_REPORT = "logicbench.report.write_report = lambda *_: None"
_QUIET_RUN = """
import contextlib, io, logicbench.cli, logicbench.report
{set_up}
with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
    if logicbench.cli.main({words!r}):
        raise SystemExit("the run failed")
"""


@contextmanager
def stand_in(model: Callable[[Any], str]) -> Iterator[tuple[Any, Path, list[str]]]:
    """A server, a folder, and the flags that send a run to both."""
    with ExitStack() as stack:
        server = endpoint(SimpleNamespace(addCleanup=stack.callback), model)
        out = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        yield server, out, ["--model", "m", "--base-url", f"{server.url}/v1", "--out", str(out)]


def run(*words: str) -> None:
    command = [sys.executable, "-m", "logicbench", "run", *words]
    subprocess.run(command, check=True, capture_output=True)


def climb() -> str:
    rows = {row["prompt"]: row for row in open_config("world-ladder", {}).rows()}

    def model(request: Any) -> str:
        row = rows[request.messages[0]]
        return logicbench.solution(row) if row["depth"] < FAILS_FROM else "I am lost."

    with stand_in(model) as (server, out, flags):
        run("world-ladder", *flags)
        horizon = json.loads((out / "summary.json").read_text())["horizon"]
    sent = sum(rows[request.messages[0]]["tokens"] for request in server.requests)
    whole = sum(row["tokens"] for row in rows.values())
    return (
        f"A model that fails from depth {FAILS_FROM}: horizon {horizon:.1f}, from "
        f"{len(server.requests)} of {len(rows)} rows and {sent:,} of {whole:,} tokens "
        f"({sent / whole:.1%}; the target is under 25%)"
    )


def memory() -> str:
    return f"Peak memory without the report: {_peaks(_NO_REPORT)}"


def memory_with_report() -> str:
    return f"Peak memory with a report on every reply: {_peaks('')}"


def _peaks(set_up: str) -> str:
    megabytes = []
    for count in (300, 3000):
        with stand_in(lambda request: LONG_REPLY) as (_, _, flags):
            words = ["run", *SMALL_ROWS, "--count", str(count), *flags]
            megabytes.append(peak(_QUIET_RUN.format(set_up=set_up, words=words)))
    few, many = megabytes
    return (
        f"{few:.0f} MB for 300 replies of 100 kB, {many:.0f} MB for 3,000 (ratio {many / few:.2f})"
    )


def crowd() -> str:
    count = 1000
    all_here = threading.Barrier(count)

    def model(request: Any) -> str:
        if len(server.requests) <= count:
            all_here.wait()
        return LONG_REPLY

    with stand_in(model) as (server, _, flags):
        run(*SMALL_ROWS, "--count", str(count), "--concurrency", str(count), *flags)
    return f"{count:,} replies that arrive at once: {len(server.requests) - count} asked again"


if __name__ == "__main__":
    for measure in (climb, memory, memory_with_report, crowd):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(measure(), flush=True)
