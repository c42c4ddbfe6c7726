"""The `generated-constraints` config: fresh problems in the seven domains, from a seed.

A problem is one of twins: two that are one move apart, of which only one has a solution. Moves keep
all that can be counted, and the search is not told which of the two is wanted. So they look alike.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

from logicbench.configs.problems.builders import Draft, finished
from logicbench.configs.problems.walks import WALKS, RandomWalk, random_knapsack
from logicbench.constraints.labels import WITNESS
from logicbench.constraints.problem import read_problem
from logicbench.constraints.rows import to_row
from logicbench.constraints.solver import Deadline
from logicbench.constraints.truth import is_feasible, solve
from logicbench.core.checks import fraction, integer, one_of, some_of
from logicbench.core.errors import InputError
from logicbench.core.parameters import (
    COUNT,
    SEED,
    SPLIT_OR_TRAIN,
    SPLITS,
    TEST,
    VALIDATION,
    Parameter,
    checked_count,
    checked_seed,
    split_key,
    with_defaults,
)
from logicbench.core.randomness import RandomStream, shuffled, stream

PROBLEM_GENERATOR_VERSION = 1
"""Part of every id. It is released, so a seed must give the same rows for good."""

DOMAINS = (
    "graph_coloring",
    "scheduling",
    "knapsack",
    "team_assignment",
    "seating",
    "timetabling",
    "latin_square",
)
"""A seed deals rows over these in this order, so neither may change."""

_NO_DEADLINE = Deadline(None)  # a limit would make the rows depend on the machine
_ATTEMPTS = 400
_STOPS = (4, 12, 32)  # after how many moves a walk is tested, as solving costs more than moving
_NUDGE = 0.125  # what a walk that stays on one side adds to the next one's tightness, or takes off


def _one_size(text: str) -> int | str:
    """A list stays text, as `constraint-ladder` shares the flag."""
    return int(text) if text.strip().isdecimal() else text


PARAMETERS = {
    "seed": SEED,
    "count": COUNT,
    "split": SPLIT_OR_TRAIN,
    "size": Parameter(20, "unknowns in a problem, 10 to 64 (default: 20)", _one_size),
    "domains": Parameter(DOMAINS, "problem domains, with commas between (default: all)"),
    "infeasible_fraction": Parameter(
        0.2, "the share of problems with no solution (default: 0.2)", float
    ),
}


@dataclass(frozen=True)
class ProblemParameters:
    seed: int
    count: int | None
    split: str
    size: int
    domains: tuple[str, ...]
    infeasible_fraction: float

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        values = with_defaults(given, PARAMETERS)
        split = one_of("split", values["split"], SPLITS)
        parameters = cls(
            seed=checked_seed(values["seed"]),
            count=checked_count(values["count"], split),
            split=split,
            size=integer("size", values["size"], 10, 64),
            domains=some_of("domains", "domain", values["domains"], DOMAINS),
            infeasible_fraction=fraction("infeasible_fraction", values["infeasible_fraction"]),
        )
        usual_shares = (0, PARAMETERS["infeasible_fraction"].default)
        if (
            parameters.domains == ("knapsack",)
            and parameters.infeasible_fraction not in usual_shares
        ):
            raise InputError(
                "a knapsack always has a solution; "
                "add another domain, or set infeasible_fraction to 0"
            )
        return parameters


def generate_problem(parameters: ProblemParameters, index: int) -> dict[str, Any]:
    seed, size, domains = parameters.seed, parameters.size, parameters.domains
    block, position = divmod(index, len(domains))
    split, version = split_key(parameters.split), PROBLEM_GENERATOR_VERSION
    domain = shuffled(stream("domains", seed, block, *split), domains)[position]
    infeasible = parameters.infeasible_fraction
    random = stream("problem", version, seed, index, size, domains, infeasible, *split)

    if domain in WALKS:
        # These domains make up for the knapsacks, which all have a solution.
        share_with_twins = sum(name in WALKS for name in domains) / len(domains)
        feasible = random() * share_with_twins >= infeasible
        draft = twins(WALKS[domain], size, random)[feasible]
    else:
        feasible, draft = True, random_knapsack(size, random)

    draft = draft | {"constraints": _in_order_of(parameters.split, draft["constraints"])}
    spec = finished("", "feasible" if feasible else "infeasible", draft)
    truth = solve(read_problem(spec), _NO_DEADLINE, canonical=True)
    digest = hashlib.sha256(spec["nl_description"].encode()).hexdigest()[:12]
    prefix = "-".join([f"problem-v{version}", *split])
    spec |= {
        "id": f"{prefix}-{seed}-{index}-{digest}",
        "feasible": truth["feasible"],
        "optimal_value": truth["optimal_value"],
        WITNESS: truth["witness"],
    }
    return to_row(spec) | {"file": None}


def _in_order_of(split: str, rules: list[Any]) -> list[Any]:
    """The smallest problems can be drawn twice, and `train` may draw any of them.

    So each split lists its rules in an order of its own, and no two splits can share a row.
    """
    if split == TEST:
        return rules[::-1]
    if split == VALIDATION:
        return [rules[-1], *rules[:-1]]
    return rules


def twins(walk: RandomWalk, size: int, random: RandomStream) -> dict[bool, Draft]:
    """The two problems, by whether they are feasible."""
    tightness = 0.5
    for _ in range(_ATTEMPTS):
        ahead = walk(size, tightness, random)
        steps = [next(ahead)]
        starts_feasible = _has_solution(steps[0])
        low = 0
        for high in _STOPS:
            steps += islice(ahead, high - low)
            if _has_solution(steps[high]) != starts_feasible:
                before, after = _crossing(steps[low:], starts_feasible)
                return {starts_feasible: before, not starts_feasible: after}
            low = high
        tightness += _NUDGE if starts_feasible else -_NUDGE
        tightness = min(1, max(0, tightness))
    raise InputError(
        f"found no problem of size {size} that is close to being infeasible; raise size"
    )


def _crossing(steps: list[Draft], starts_feasible: bool) -> tuple[Draft, Draft]:
    """Two neighbours that differ in being feasible, as the first and the last step do."""
    low, high = 0, len(steps) - 1
    while high - low > 1:
        middle = (low + high) // 2
        if _has_solution(steps[middle]) == starts_feasible:
            low = middle
        else:
            high = middle
    return steps[low], steps[high]


def _has_solution(draft: Draft) -> bool:
    return is_feasible(read_problem(draft), _NO_DEADLINE)
