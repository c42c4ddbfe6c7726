"""Says what is wrong with some `logic-skeleton` parameters before the long work starts."""

import warnings

from logicbench.configs.skeleton import families
from logicbench.configs.skeleton.generator import family_and_label, search_effort
from logicbench.configs.skeleton.mix import build_program
from logicbench.configs.skeleton.parameters import SkeletonParameters
from logicbench.core.checks import listed
from logicbench.core.collector import collector_paused
from logicbench.worlds.ir import Pick
from logicbench.worlds.vocabulary import VALUE_DOMAINS

_FEW_ROWS = 32  # up to here, a row that fails does so early anyway
_ACCEPTED_RISK = 0.02  # for each family, that some row which was not tried will fail
_MOST_EFFORT = 25  # for each family, in whole searches that find nothing

_LATE_SPAN = 0.12
"""Measured: below this span, half or more of a family's proofs lie wholly in the last tenth."""


def check_ahead(parameters: SkeletonParameters) -> None:
    """For a caller that needs every row. It raises the error that one of the rows would raise."""
    warn_of_late_proofs(parameters)
    if parameters.count is not None and parameters.count > _FEW_ROWS:
        _try_rows(parameters, parameters.count)


def warn_of_late_proofs(parameters: SkeletonParameters) -> None:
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
    domains = families.BY_NAME[name].domains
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


class _Trials:
    """The rows of one family that were tried, and the effort of their searches."""

    def __init__(self) -> None:
        self.rows = 0
        self.effort = 0.0

    def risk(self, rows_left: float) -> float:
        """About the chance that one of the rows left fails.

        Attempts are independent, so a row's effort is close to exponential, and it fails at 1.
        This is the tail of that distribution, allowing for how few rows it is estimated from.
        """
        one_fails = (self.effort / (self.effort + 1)) ** self.rows
        return float(1 - (1 - one_fails) ** rows_left)


def _try_rows(parameters: SkeletonParameters, count: int) -> None:
    """Searches for each family's questions in turn, until it is clear that they are easy to find.

    That usually takes one row. Only a row that really fails is refused, so no parameters that
    would work are lost to an estimate.
    """
    in_doubt = {name: _Trials() for name in parameters.families}
    for index in range(count):
        if not in_doubt:
            return
        name, _ = family_and_label(parameters, index)
        if name not in in_doubt:
            continue
        trials = in_doubt[name]
        trials.rows += 1
        with collector_paused():
            trials.effort += search_effort(parameters, index)
        risk = trials.risk((count - 1 - index) / len(parameters.families))
        if risk < _ACCEPTED_RISK:
            del in_doubt[name]
        elif trials.effort >= _MOST_EFFORT:
            del in_doubt[name]
            warnings.warn(
                f"fair {name} questions are hard to find with these parameters, and the chance "
                f"that a later row cannot be made is about {risk:.0%}; to be safe, raise "
                "entity_count or simulation_steps, or lower length",
                stacklevel=1,
            )
