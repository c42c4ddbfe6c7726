"""The `generated-constraints` config: fresh problems in the seven domains, from a seed."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from logicbench.configs.problems.catalogue.builders import finished
from logicbench.configs.problems.generated.boundary import twins
from logicbench.configs.problems.generated.domains import WALKS, random_knapsack
from logicbench.constraints.labels import WITNESS
from logicbench.constraints.problem import read_problem
from logicbench.constraints.rows import to_row
from logicbench.constraints.solver import Deadline
from logicbench.constraints.truth import solve
from logicbench.constraints.wording import BY_DOMAIN
from logicbench.core.checks import fraction, integer, some_of
from logicbench.core.errors import InputError
from logicbench.core.parameters import (
    COUNT,
    SEED,
    Parameter,
    seed_and_count,
    with_defaults,
)
from logicbench.core.randomness import shuffled, stream

PROBLEM_GENERATOR_VERSION = 1
"""Part of every id. It is released, so a seed must give the same rows for good."""

DOMAINS = tuple(BY_DOMAIN)


def _one_size(text: str) -> int | str:
    """A list stays text, as `constraint-ladder` shares the flag."""
    return int(text) if text.strip().isdecimal() else text


PARAMETERS = {
    "seed": SEED,
    "count": COUNT,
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
    size: int
    domains: tuple[str, ...]
    infeasible_fraction: float

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        values = with_defaults(given, PARAMETERS)
        parameters = cls(
            *seed_and_count(values["seed"], values["count"]),
            size=integer("size", values["size"], 10, 64),
            domains=some_of("domains", "domain", values["domains"], DOMAINS),
            infeasible_fraction=fraction("infeasible_fraction", values["infeasible_fraction"]),
        )
        if given.get("infeasible_fraction") and parameters.domains == ("knapsack",):
            raise InputError(
                "a knapsack always has a solution; "
                "add another domain, or set infeasible_fraction to 0"
            )
        return parameters


def generate_problem(parameters: ProblemParameters, index: int) -> dict[str, Any]:
    seed, size, domains = parameters.seed, parameters.size, parameters.domains
    block, position = divmod(index, len(domains))
    domain = shuffled(stream("domains", seed, block), domains)[position]
    infeasible = parameters.infeasible_fraction
    random = stream("problem", PROBLEM_GENERATOR_VERSION, seed, index, size, domains, infeasible)

    deadline = Deadline(None)  # a limit would make the rows depend on the machine
    if domain in WALKS:
        # These domains make up for the knapsacks, which all have a solution.
        share_with_twins = sum(name in WALKS for name in domains) / len(domains)
        feasible = random() * share_with_twins >= infeasible
        draft = twins(WALKS[domain], size, random, deadline)[feasible]
    else:
        feasible, draft = True, random_knapsack(size, random)

    spec = finished("", "feasible" if feasible else "infeasible", draft)
    truth = solve(read_problem(spec), deadline, canonical=True)
    digest = hashlib.sha256(spec["nl_description"].encode()).hexdigest()[:12]
    spec |= {
        "id": f"problem-v{PROBLEM_GENERATOR_VERSION}-{seed}-{index}-{digest}",
        "feasible": truth["feasible"],
        "optimal_value": truth["optimal_value"],
        WITNESS: truth["witness"],
    }
    return to_row(spec) | {"file": None}
