"""Solves a model's ASP program in a child process, under limits of time and memory."""

import json
import os
import re
import signal
import subprocess
import sys
from typing import Any

from logicbench.core.errors import LogicbenchError

_REACHES_OUT = re.compile(r"#\s*(script|include)")
_NO_MEMORY = re.compile(rb"MemoryError|bad_alloc|allocate memory")
_INHERITED = ("PATH", "LD_LIBRARY_PATH", "PYTHONHOME")  # the child gets no keys
_MAX_LENGTH = 1_000_000


def run_program(program: str, seconds: int, megabytes: int) -> dict[str, Any]:
    """A `status`. With `solved` comes an `assignment`, with `unsatisfiable` a `core`, else an `error`."""
    # clingo reads an included file while it parses, so this looks at the raw text, comments and all.
    if found := _REACHES_OUT.search(program):
        return _failure("refused", f"#{found[1]} is not allowed, not even in a comment")
    if len(program) > _MAX_LENGTH or "\0" in program:
        return _failure("refused", f"a program must be text of at most {_MAX_LENGTH:,} characters")
    child = _run_child(program, seconds, megabytes)

    # The child reports that it is ready, then its verdict, and then a core if there is time for one.
    whole_lines = child.stdout.split(b"\n")[:-1]
    if not whole_lines:
        said = child.stderr.decode(errors="replace")[-300:]
        raise LogicbenchError(f"clingo could not be started in a child process: {said}")
    if verdicts := whole_lines[1:]:
        return dict(json.loads(verdicts[-1]))
    if child.returncode == -signal.SIGXCPU:
        return _failure("out of time", f"it was stopped after {seconds} s")
    if _NO_MEMORY.search(child.stderr) or child.returncode == -signal.SIGKILL:
        return _failure("out of memory", f"it was stopped at {megabytes} MB of memory")
    return _failure("error", "clingo crashed on it")


def _run_child(program: str, seconds: int, megabytes: int) -> subprocess.CompletedProcess[bytes]:
    limits = [str(seconds), str(megabytes)]
    command = [sys.executable, "-P", "-m", "logicbench.runs.programs.sandboxed", *limits]
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    # The limit proper is on CPU time, which a busy machine does not shorten.
    wall_seconds = 3 * seconds + 10
    try:
        return subprocess.run(
            command,
            input=program.encode(errors="replace"),
            capture_output=True,
            timeout=wall_seconds,
            env=environment,
            start_new_session=True,  # so that Ctrl-C is not taken for the program's failure
        )
    except subprocess.TimeoutExpired as expired:
        return subprocess.CompletedProcess(command, -signal.SIGXCPU, expired.stdout or b"", b"")


def _failure(status: str, error: str) -> dict[str, Any]:
    return {"status": status, "error": error}
