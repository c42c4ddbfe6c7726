"""Prints a hash of each set of pinned rows. It uses only public commands, so any release can run it."""

import contextlib
import hashlib
import io
import json

import logicbench
from logicbench.cli import main

SMALL = "--entity-count 32 --simulation-steps 200"
FLAGS = [
    "--name default",
    "--name logic-skeleton --count 16",
    "--name logic-skeleton-medium --count 8",
    "--name logic-skeleton-long --count 8",
    "--seed 7 --count 32 --unknown-fraction 0.3",
    "--seed 8 --count 16 --length 10",
    f"--seed 1 --count 32 --length 3 {SMALL}",
    f"--seed 2 --count 12 --families route,conditional {SMALL}",
    "--seed 9223372036854775807 --count 16 --entity-count 16 --simulation-steps 100",
    "--seed 3 --count 8 --entity-count 640 --simulation-steps 5000",
    "--name generated-constraints --count 21",
    "--name generated-constraints --seed 7 --count 21 --size 10 --infeasible-fraction 0.5",
    "--name generated-constraints --seed 8 --count 4 --size 36 --domains latin_square,seating",
]


def hash_of(flags):
    """Covers every column, what a world hides, and the model's whole input."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed):
        assert main(["generate", *flags.split()]) == 0
    prompts = [logicbench.prompt(json.loads(line)) for line in printed.getvalue().splitlines()]
    return hashlib.sha256("\n".join([printed.getvalue(), *prompts]).encode()).hexdigest()


if __name__ == "__main__":
    print(json.dumps({flags: hash_of(flags) for flags in FLAGS}, indent=2))
