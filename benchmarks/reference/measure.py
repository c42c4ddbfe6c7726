"""Serves a model with llama-server, and measures it with `logicbench run`.

Replies are saved as they arrive, so the same command resumes.
"""

import argparse
import os
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.reference import RUNS

SECONDS_TO_LOAD = 600
SLOTS = 16


class Measurement(NamedTuple):
    what: str  # the words after `logicbench run`
    prompt_tokens: int  # the room that each slot has for its prompt; slots share what is unused
    max_tokens: int = 2048
    thinks: bool = False


MEASUREMENTS = {
    "default": Measurement("default", prompt_tokens=2048),
    "default-reasoned": Measurement("default --mode reasoned", prompt_tokens=2048),
    "world-ladder": Measurement("world-ladder --depth 1,2 --count 40", prompt_tokens=1024),
    "constraint-ladder": Measurement("constraint-ladder --size 10 --count 12", prompt_tokens=1024),
    "explain": Measurement("constraint-ladder-explain --size 10 --count 12", prompt_tokens=1024),
    "thinking": Measurement(
        "world-ladder --depth 1,2,4,8 --families location,number,conditional --count 48",
        prompt_tokens=1024,
        max_tokens=8192,
        thinks=True,
    ),
}


@contextmanager
def served(arguments: argparse.Namespace, measurement: Measurement) -> Iterator[str]:
    """Gives the server's base URL, once it has loaded the model."""
    url = f"http://127.0.0.1:{arguments.port}"
    command = [arguments.server, "-m", arguments.model, "--jinja", "-fa", "on", "--cache-ram", 0]
    command += ["--host", "127.0.0.1", "--port", arguments.port, "-t", arguments.threads]
    command += ["--alias", arguments.model.stem]  # or every saved response holds the file's path
    context = SLOTS * (measurement.prompt_tokens + measurement.max_tokens)
    command += ["-np", SLOTS, "-c", context, "--kv-unified"]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(list(map(str, command)), stdout=quiet, stderr=quiet) as server:
        try:
            deadline = time.monotonic() + SECONDS_TO_LOAD
            while not is_ready(url):
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"the server did not start; try: {' '.join(map(str, command))}")
                time.sleep(1)
            yield f"{url}/v1"
        finally:
            server.kill()


def is_ready(url: str) -> bool:
    try:
        with urllib.request.urlopen(f"{url}/health", timeout=10):
            return True
    except OSError:
        return False


def measure(arguments: argparse.Namespace, name: str) -> None:
    measurement, model = MEASUREMENTS[name], arguments.model.stem
    command: list[object] = [sys.executable, "-m", "logicbench", "run", *measurement.what.split()]
    command += ["--model", model, "--out", RUNS / f"{model}-{name}"]
    command += ["--max-tokens", measurement.max_tokens, "--temperature", arguments.temperature]
    command += ["--concurrency", SLOTS]
    environment = dict(os.environ)
    if arguments.can_think:
        environment["SOLVER_ENABLE_THINKING"] = str(measurement.thinks)
    with served(arguments, measurement) as url:
        subprocess.run([*map(str, command), "--base-url", url], env=environment, check=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("model", type=Path, help="a GGUF file, named after the model and its quantisation")
    add("--only", nargs="+", choices=MEASUREMENTS, help="default: all that suit the model")
    add("--server", default="llama-server", help="the path of llama-server")
    add("--can-think", action="store_true", help="the model's thinking can be switched on and off")
    add("--temperature", type=float, default=0.6)
    add("--threads", type=int, default=os.cpu_count())
    add("--port", type=int, default=8931)
    arguments = parser.parse_args()
    if not arguments.model.is_file():
        parser.error(f"{arguments.model} is not a file")
    suited = [name for name, each in MEASUREMENTS.items() if arguments.can_think or not each.thinks]
    for name in arguments.only or suited:
        measure(arguments, name)


if __name__ == "__main__":
    main()
