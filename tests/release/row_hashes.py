"""Prints the hashes of the rows that a release pins. Any release can run it, as it uses only public commands."""

import contextlib
import hashlib
import io
import json
import sys

import logicbench
from logicbench.cli import main

SMALL = "--entity-count 32 --simulation-steps 200"
FIRST_DOMAINS = "--domains graph_coloring,timetabling,scheduling"
BANDS = [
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
LADDERS = [
    "--name world-ladder --count 55",
    "--name world-ladder --seed 7 --split train --count 20 --depth 3,33 --context 16k,20k",
    "--name world-ladder --seed 8 --split validation --count 4 --depth 5 --families order,number",
    "--name constraint-ladder --count 18",
    f"--name constraint-ladder-explain --count 18 {FIRST_DOMAINS}",
    f"--name constraint-ladder --task explain --seed 7 --split train --count 6 --size 13,1000 {FIRST_DOMAINS}",
]
STYLES_AND_PARITY = [
    "--name world-ladder --depth 1,9 --count 60 --style plain,brief,depot,network,railway,theatre",
    "--name constraint-ladder --task explain --domains parity --count 12",
]
FLAGS = {"v1": BANDS, "v2": LADDERS, "v3": STYLES_AND_PARITY}


def hash_of(flags):
    """Covers every column, what a world hides, and the model's whole input."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed):
        assert main(["generate", *flags.split()]) == 0
    prompts = [logicbench.prompt(json.loads(line)) for line in printed.getvalue().splitlines()]
    return hashlib.sha256("\n".join([printed.getvalue(), *prompts]).encode()).hexdigest()


if __name__ == "__main__":
    print(json.dumps({flags: hash_of(flags) for flags in FLAGS[sys.argv[1]]}, indent=2))
