"""The `generated-constraints` config: fresh problems in the seven domains, from a seed."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from logicbench.constraints.catalogue.builders import finished
from logicbench.constraints.generated.boundary import twins
from logicbench.constraints.generated.domains import WALKS, random_knapsack
from logicbench.constraints.labels import WITNESS
from logicbench.constraints.problem import read_problem
from logicbench.constraints.rows import to_row
from logicbench.constraints.solver import Deadline
from logicbench.constraints.truth import solve
from logicbench.constraints.wording import BY_DOMAIN
from logicbench.core.checks import fraction, integer, some_of, with_defaults
from logicbench.core.errors import InputError
from logicbench.core.seeds import DEFAULT_COUNT, DEFAULT_SEED, seed_and_count
from logicbench.core.streams import shuffled, stream

PROBLEM_GENERATOR_VERSION = 1
"""Part of every id. Raise this whenever a seed would produce other rows."""

DOMAINS = tuple(BY_DOMAIN)


@dataclass(frozen=True)
class ProblemParameters:
    seed: int = DEFAULT_SEED
    count: int | None = DEFAULT_COUNT
    size: int = 20
    domains: tuple[str, ...] = DOMAINS
    infeasible_fraction: float = 0.2

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        values = with_defaults(given, vars(cls()))
        parameters = cls(
            *seed_and_count(values["seed"], values["count"]),
            size=integer("size", values["size"], 10, 64),
            domains=some_of("domains", "domain", values["domains"], DOMAINS),
            infeasible_fraction=fraction("infeasible_fraction", values["infeasible_fraction"]),
        )
        if given.get("infeasible_fraction") and parameters.domains == ("knapsack",):
            raise InputError(
                "a knapsack always has a solution; add another domain, or set infeasible_fraction to 0"
            )
        return parameters


def generate_problem(parameters: ProblemParameters, index: int) -> dict[str, Any]:
    p = parameters
    block, position = divmod(index, len(p.domains))
    domain = shuffled(stream("domains", p.seed, block), p.domains)[position]
    random = stream(
        "problem",
        PROBLEM_GENERATOR_VERSION,
        p.seed,
        index,
        p.size,
        p.domains,
        p.infeasible_fraction,
    )
    # The other domains make up for the knapsacks, which all have a solution.
    share_able = sum(name in WALKS for name in p.domains) / len(p.domains)
    feasible = domain not in WALKS or random() * share_able >= p.infeasible_fraction

    deadline = Deadline(None)  # a limit would make the rows depend on the machine
    draft = (
        twins(WALKS[domain], p.size, random, deadline)[feasible]
        if domain in WALKS
        else random_knapsack(p.size, random)
    )
    spec = finished("", "feasible" if feasible else "infeasible", draft)
    truth = solve(read_problem(spec), deadline, canonical=True)
    digest = hashlib.sha256(spec["nl_description"].encode()).hexdigest()[:12]
    spec |= {
        "id": f"problem-v{PROBLEM_GENERATOR_VERSION}-{p.seed}-{index}-{digest}",
        "feasible": truth["feasible"],
        "optimal_value": truth["optimal_value"],
        WITNESS: truth["witness"],
    }
    return to_row(spec) | {"file": None}
