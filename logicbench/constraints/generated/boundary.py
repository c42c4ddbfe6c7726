"""Finds two problems, one move apart, of which only one has a solution.

Moves keep all that can be counted, and the search is not told which of the two is wanted. So they look alike.
"""

from collections.abc import Callable, Iterator
from itertools import islice

from logicbench.constraints.catalogue.builders import Draft
from logicbench.constraints.problem import read_problem
from logicbench.constraints.solver import Deadline
from logicbench.constraints.truth import is_feasible
from logicbench.core.errors import InputError
from logicbench.core.streams import Stream

Step = Callable[[], Draft]
"""One problem on a walk. Most are never looked at, so each is built only when called."""

Walk = Callable[[int, float, Stream], Iterator[Step]]
"""From a size and a tightness between 0 and 1, an endless run of problems, each one move from the last."""

_ATTEMPTS = 400
_STOPS = (4, 12, 32)


def twins(walk: Walk, size: int, random: Stream, deadline: Deadline) -> dict[bool, Draft]:
    """The two problems, by whether they are feasible."""

    def feasible(step: Step) -> bool:
        return is_feasible(read_problem(step()), deadline)

    tightness = 0.5
    for _ in range(_ATTEMPTS):
        ahead = walk(size, tightness, random)
        steps = [next(ahead)]
        first, low = feasible(steps[0]), 0
        for high in _STOPS:
            steps += islice(ahead, high - low)
            if feasible(steps[high]) != first:
                while high - low > 1:
                    middle = (low + high) // 2
                    low, high = (
                        (middle, high) if feasible(steps[middle]) == first else (low, middle)
                    )
                return {first: steps[low](), not first: steps[high]()}
            low = high
        tightness = min(1, max(0, tightness + (0.125 if first else -0.125)))
    raise InputError(
        f"found no problem of size {size} that is close to being infeasible; raise size"
    )
