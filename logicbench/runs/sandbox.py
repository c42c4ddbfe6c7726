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
_LONGEST = 1_000_000


def run_program(program: str, seconds: int, megabytes: int) -> dict[str, Any]:
    """A `status` and what goes with it: `solved` an `assignment`, `unsatisfiable` a `core`, and others an `error`."""
    # clingo reads an included file while it parses, so this looks at the raw text, comments and all.
    if found := _REACHES_OUT.search(program):
        return {"status": "refused", "error": f"#{found[1]} is not allowed, not even in a comment"}
    if len(program) > _LONGEST or "\0" in program:
        return {
            "status": "refused",
            "error": f"a program must be text of at most {_LONGEST:,} characters",
        }
    command = [
        sys.executable,
        "-P",
        "-m",
        "logicbench.runs.sandboxed",
        str(seconds),
        str(megabytes),
    ]
    # The child gets no keys, and a session of its own so that Ctrl-C is not taken for its failure.
    environment = {
        name: value
        for name, value in os.environ.items()
        if name in ("PATH", "LD_LIBRARY_PATH", "PYTHONHOME")
    }
    environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    try:
        done = subprocess.run(
            command,
            input=program.encode(errors="replace"),
            capture_output=True,
            timeout=3 * seconds
            + 10,  # the limit proper is on CPU time, which a busy machine does not shorten
            env=environment,
            start_new_session=True,
        )
        output, errors, code = done.stdout, done.stderr, done.returncode
    except subprocess.TimeoutExpired as expired:
        output, errors, code = expired.stdout or b"", b"", -signal.SIGXCPU

    # The child reports that it is ready, then its verdict, and then a core if there is time for one.
    ready, *verdicts = output.split(b"\n")[:-1] or [b""]
    if not ready:
        raise LogicbenchError(
            f"clingo could not be started in a child process: {errors.decode(errors='replace')[-300:]}"
        )
    if verdicts:
        return dict(json.loads(verdicts[-1]))
    if code == -signal.SIGXCPU:
        return {"status": "out of time", "error": f"it was stopped after {seconds} s"}
    if re.search(rb"MemoryError|bad_alloc|allocate memory", errors) or code == -signal.SIGKILL:
        return {"status": "out of memory", "error": f"it was stopped at {megabytes} MB of memory"}
    return {"status": "error", "error": "clingo crashed on it"}
