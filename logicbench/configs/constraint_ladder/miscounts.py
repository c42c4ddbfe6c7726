"""What is wrong with a start for a history, in the prompt's terms and not as weights."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from logicbench.configs.constraint_ladder.solvable.histories import STATES
from logicbench.constraints.kinds import WeightedCapacity
from logicbench.constraints.problem import Problem

_COUNT_LINE = re.compile(r"^(\w+)'s purse is counted and emptied: it held (\d+) ", re.M)


def miscounts(problem: Problem, description: str, start: Mapping[str, object]) -> Iterator[str]:
    """One sentence for each count that comes out wrong, of those whose lights all have a state."""
    # A count is an upper limit and then its mirror image, so every second rule says it all.
    limits = [rule for rule in problem.constraints[::2] if isinstance(rule, WeightedCapacity)]
    so_far: Counter[str] = Counter()
    for limit, (person, held) in zip(limits, _COUNT_LINE.findall(description), strict=False):
        so_far[person] += 1
        if any(start.get(light) not in STATES for light in limit.scope):
            continue
        weights = zip(limit.scope, limit.weights, strict=True)
        excess = (
            sum(weight for light, weight in weights if start[light] == limit.value) - limit.bound
        )
        if excess:
            yield (
                f"count {so_far[person]} of {person}'s purse is {held}, "
                f"but this start makes it {int(held) + excess}"
            )
