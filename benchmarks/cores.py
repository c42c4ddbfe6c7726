"""`minimal_core` beside a plain deletion loop over one grounded program, and time limits."""

import random
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, combinations

import clingo

import logicbench
from benchmarks.instances import Spec
from benchmarks.measuring import Figure, duel, show

_COLOURING = """
1 { colour(N, 0..2) } 1 :- node(N).
{ on(I) } :- edge(I, _, _).
:- on(I), edge(I, A, B), colour(A, C), colour(B, C).
"""


def cores() -> Iterator[Figure]:
    graphs = {
        "80 random edges": _random_graph(30, 80),
        "130 random edges": _random_graph(50, 130),
        "400 random edges": _random_graph(160, 400),
        "130 edges, all needed": _odd_wheel(65),
    }
    for name, spec in graphs.items():
        assert logicbench.minimal_core(spec) == plain_core(spec)
        seconds = duel(partial(logicbench.minimal_core, spec), partial(plain_core, spec), 5)
        yield f"minimal_core of {name}, beside a plain deletion loop", *seconds, "s", "<= 1.5"


def time_limit() -> Iterator[Figure]:
    """Grounding this problem whole takes half a minute, and cannot be interrupted."""
    names, limit = [f"v{number}" for number in range(300)], 1
    spec = {
        "variables": names,
        "domains": {name: list(range(300)) for name in names},
        "constraints": [{"type": "all_different", "vars": names}],
    }
    start = time.monotonic()
    with suppress(TimeoutError):
        logicbench.ground_truth(spec, limit)
    seconds = time.monotonic() - start
    yield "a 300 x 300 all_different, beside its time limit", seconds, limit, "s", "<= 2"


def plain_core(spec: Spec) -> list[int] | None:
    """For three colours only. It drops each edge in turn, from the last."""
    facts = [f"node({node})." for node in spec["variables"]]
    facts += [f"edge({n},{edge['a']},{edge['b']})." for n, edge in enumerate(spec["constraints"])]
    control = clingo.Control()
    control.add("base", [], _COLOURING + "".join(facts))
    control.ground([("base", [])])
    switches = control.symbolic_atoms.by_signature("on", 1)
    literals = {atom.symbol.arguments[0].number: atom.literal for atom in switches}

    def colourable(edges: list[int]) -> bool:
        return bool(control.solve([literals[edge] for edge in edges]).satisfiable)

    kept = sorted(literals)
    if colourable(kept):
        return None
    for edge in sorted(literals, reverse=True):
        rest = [other for other in kept if other != edge]
        if not colourable(rest):
            kept = rest
    return kept


def _random_graph(nodes: int, edges: int) -> Spec:
    """The first one from a fixed seed that has no colouring."""
    draw = random.Random(0)
    while True:
        spec = _spec(nodes, draw.sample(list(combinations(range(nodes), 2)), edges))
        if not logicbench.ground_truth(spec)["feasible"]:
            return spec


def _odd_wheel(rim: int) -> Spec:
    spokes = [(node, rim) for node in range(rim)]
    return _spec(rim + 1, spokes + [(node, (node + 1) % rim) for node in range(rim)])


def _spec(nodes: int, edges: list[tuple[int, int]]) -> Spec:
    names = [f"n{node}" for node in range(nodes)]
    return {
        "variables": names,
        "domains": {name: ["red", "green", "blue"] for name in names},
        "constraints": [{"type": "not_equal", "a": names[a], "b": names[b]} for a, b in edges],
    }


if __name__ == "__main__":
    sys.exit(show(chain(cores(), time_limit())))
