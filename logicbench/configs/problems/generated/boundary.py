"""Finds two problems, one move apart, of which only one has a solution.

Moves keep all that can be counted, and the search is not told which of the two is wanted. So they
look alike.
"""

from collections.abc import Callable, Iterator
from itertools import islice

from logicbench.configs.problems.catalogue.builders import Draft
from logicbench.constraints.problem import read_problem
from logicbench.constraints.solver import Deadline
from logicbench.constraints.truth import is_feasible
from logicbench.core.errors import InputError
from logicbench.core.randomness import RandomStream

Step = Callable[[], Draft]
"""One problem on a walk. Most are never looked at, so each is built only when called."""

Walk = Callable[[int, float, RandomStream], Iterator[Step]]
"""From a size and a tightness between 0 and 1, endless problems, each one move from the last."""

_ATTEMPTS = 400
_STOPS = (4, 12, 32)  # after how many moves a walk is tested, as solving costs more than moving
_NUDGE = 0.125  # what a walk that stays on one side adds to the next one's tightness, or takes off


def twins(walk: Walk, size: int, random: RandomStream, deadline: Deadline) -> dict[bool, Draft]:
    """The two problems, by whether they are feasible."""

    def feasible(step: Step) -> bool:
        return is_feasible(read_problem(step()), deadline)

    tightness = 0.5
    for _ in range(_ATTEMPTS):
        ahead = walk(size, tightness, random)
        steps = [next(ahead)]
        starts_feasible = feasible(steps[0])
        low = 0
        for high in _STOPS:
            steps += islice(ahead, high - low)
            if feasible(steps[high]) != starts_feasible:
                before, after = _crossing(steps[low:], feasible, starts_feasible)
                return {starts_feasible: before(), not starts_feasible: after()}
            low = high
        tightness += _NUDGE if starts_feasible else -_NUDGE
        tightness = min(1, max(0, tightness))
    raise InputError(
        f"found no problem of size {size} that is close to being infeasible; raise size"
    )


def _crossing(
    steps: list[Step], feasible: Callable[[Step], bool], starts_feasible: bool
) -> tuple[Step, Step]:
    """Two neighbours that differ in being feasible, as the first and the last step do."""
    low, high = 0, len(steps) - 1
    while high - low > 1:
        middle = (low + high) // 2
        if feasible(steps[middle]) == starts_feasible:
            low = middle
        else:
            high = middle
    return steps[low], steps[high]
