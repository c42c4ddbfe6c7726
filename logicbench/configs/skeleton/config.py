"""The config `logic-skeleton`, and its two longer forms."""

import warnings
from collections.abc import Mapping
from typing import Any

from logicbench.configs.skeleton.generator import (
    COLUMNS,
    GENERATOR_VERSION,
    check_first_rows,
    generate,
    to_row,
)
from logicbench.configs.skeleton.mix import build_program
from logicbench.configs.skeleton.parameters import FAMILIES, PARAMETERS, SkeletonParameters
from logicbench.configs.skeleton.skeleton import make_skeleton
from logicbench.configs.source import Source
from logicbench.core.checks import listed
from logicbench.core.collector import collector_paused
from logicbench.core.parameters import SPLITS
from logicbench.worlds.ir import Pick
from logicbench.worlds.vocabulary import VALUE_DOMAINS

_FEW_ROWS = 32  # up to here, a row that fails does so early anyway

_LATE_SPAN = 0.12
"""Measured: below this span, half or more of a family's proofs lie wholly in the last tenth."""


class Worlds(Source):
    name = "logic-skeleton"
    kind_name = "logic_skeleton"
    columns = COLUMNS
    accepted = PARAMETERS
    version = GENERATOR_VERSION
    splits = SPLITS

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.parameters = SkeletonParameters(given)
        self.count, self.split = self.parameters.count, self.parameters.split
        _warn_of_late_proofs(self.parameters)

    def check_ahead(self) -> None:
        if self.count is not None and self.count > _FEW_ROWS:
            check_first_rows(self.parameters)

    def identity(self) -> dict[str, Any]:
        return vars(self.parameters)

    def row(self, position: int) -> dict[str, Any]:
        with collector_paused():
            return to_row(generate(self.parameters, position))

    def skeleton(self, position: int) -> dict[str, Any]:
        return make_skeleton(self.parameters, position)

    def max_shard_size(self) -> int:
        """A shard holds as many steps and entities as a thousand default worlds."""
        bulk = self.parameters.simulation_steps + self.parameters.entity_count
        return max(1, min(1000, 1_200_000 // bulk))


class MediumWorlds(Worlds):
    """The Hub package has static configs of this name and the next, so they must be known here."""

    name = "logic-skeleton-medium"
    length = "medium"

    def __init__(self, given: Mapping[str, Any]) -> None:
        super().__init__({"length": self.length, **given})


class LongWorlds(MediumWorlds):
    name = "logic-skeleton-long"
    length = "long"


def _warn_of_late_proofs(parameters: SkeletonParameters) -> None:
    late = [name for name in parameters.families if _proofs_are_late(name, parameters)]
    if late:
        warnings.warn(
            f"with simulation_steps={parameters.simulation_steps} and entity_count="
            f"{parameters.entity_count}, most proofs in {listed(late)} lie in the last tenth of "
            "the history, so a model need not read the rest. To test a long context, use "
            "world-ladder and its context parameter",
            stacklevel=1,  # so that it is shown once, whoever asks
        )


def _proofs_are_late(name: str, parameters: SkeletonParameters) -> bool:
    """A slice reaches back about as far as it takes each owner to get `length` events."""
    domains = FAMILIES[name].domains
    if not set(domains).issubset(VALUE_DOMAINS):
        return False
    length, steps = parameters.length, parameters.simulation_steps
    program = build_program(name, length, parameters.entity_count, steps)
    sizes = {pool.name: pool.size for pool in program.pools}
    spans = []
    for domain in program.domains:
        if domain.name in domains:
            owner = domain.openings[0].draws[0]
            assert isinstance(owner, Pick)
            events = steps * sum(rule.probability for rule in domain.transitions)
            spans.append(length * sizes[owner.pool] / events)
    return max(spans) < _LATE_SPAN
