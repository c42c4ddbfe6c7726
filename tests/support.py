"""What the tests share. Importing this keeps the Hugging Face libraries offline and out of the user's cache."""

import atexit
import contextlib
import io
import json
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OUTSIDE = Path(os.environ.get("LOGICBENCH_OUTSIDE", ROOT.parent / "shared/outside"))

_home = tempfile.TemporaryDirectory()
atexit.register(_home.cleanup)
os.environ.update(
    HF_HOME=_home.name,
    HF_HUB_OFFLINE="1",
    HF_EVALUATE_OFFLINE="1",
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_DATASETS_DISABLE_PROGRESS_BARS="1",
)

# This process and its children may reach only loopback.
os.environ["PYTHONPATH"] = os.pathsep.join([str(ROOT / "tests/loopback"), str(ROOT)])
os.environ["NO_PROXY"] = os.environ["no_proxy"] = "*"
runpy.run_path(str(ROOT / "tests/loopback/sitecustomize.py"))

GUARD_ONLY = {"PYTHONPATH": str(ROOT / "tests/loopback")}

needs_outside = unittest.skipUnless(
    OUTSIDE.is_dir(), "other people's data is absent; set LOGICBENCH_OUTSIDE"
)

TINY = {"entity_count": 32, "simulation_steps": 200}
LADDERS = ("world-ladder", "constraint-ladder", "constraint-ladder-explain")


class Case(unittest.TestCase):
    def folder(self):
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    @contextlib.contextmanager
    def refused(self, *words):
        """Expects a ValueError whose message holds all of `words`."""
        with self.assertRaises(ValueError) as caught:
            yield
        for word in words:
            self.assertIn(word, str(caught.exception))

    def python(self, *arguments, cwd=ROOT, python=sys.executable, env=None, status=0):
        done = subprocess.run(
            [python, *map(str, arguments)],
            cwd=cwd,
            env=os.environ | GUARD_ONLY | (env or {}),
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr[-4000:])
        return done.stderr if status else done.stdout

    def spawn(self, *arguments, **options):
        """Starts Python in the background. It is killed when the test ends."""
        options = {
            "stdout": subprocess.DEVNULL,
            "stderr": subprocess.DEVNULL,
            "start_new_session": True,
        } | options
        # A shell's background job ignores Ctrl-C, and its children would inherit that.
        options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        process = self.enterContext(
            subprocess.Popen([sys.executable, *map(str, arguments)], cwd=ROOT, **options)
        )
        self.addCleanup(process.kill)
        return process

    def wait_for(self, condition):
        for _ in range(12_000):
            if result := condition():
                return result
            time.sleep(0.01)
        self.fail("it never happened")

    def command(self, *words, status=0):
        """Runs the command line in this process, and returns what it printed."""
        from logicbench.cli import main

        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            self.assertEqual(
                main([str(word) for word in words]), status, out.getvalue()[-2000:] + err.getvalue()
            )
        if status == 2:
            self.assertEqual(err.getvalue().count("logicbench: "), 1, err.getvalue())
            return err.getvalue()
        return out.getvalue()


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def cases(name):
    return read_lines(ROOT / "tests/cases" / f"{name}.jsonl")


@cache
def problems():
    return read_lines(ROOT / "data/instances.jsonl")


def problem(name):
    return next(row for row in problems() if row["id"] == name)


@cache
def worlds():
    import logicbench

    return list(logicbench.generate_worlds(seed=7, count=48, unknown_fraction=0.3))


@cache
def ladder(name, **parameters):
    from logicbench.configs import open_config

    return list(open_config(name, parameters).rows())


def gold(row):
    if row.get("conflict"):
        return json.dumps({"conflict": row["conflict"]})
    if "domains" in row:
        return row["reference_witness"] or "unsatisfiable"
    return json.dumps({"answer": row["answer"], "proof": row["proof"]})


@cache
def _simulated():
    return runpy.run_path(str(ROOT / "examples/simulated.py"))


def rows_by_prompt():
    """A context manager that gives a dict with the row behind each prompt that a run makes."""
    return _simulated()["rows_by_prompt"]()


def reply_to(row, horizon, seed=0):
    """The reply of a simulated reasoner. It is the same whenever it is asked."""
    return _simulated()["reply_to"](row, horizon, seed)


def luck(*names):
    return _simulated()["luck"](*names)
