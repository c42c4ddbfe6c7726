"""Shrinks a set of demands that cannot all be met."""

from collections.abc import Callable


def minimal_conflict(size: int, conflicts: Callable[[list[int]], bool]) -> list[int]:
    """Indexes below `size` that conflict, and would not without any one of them.

    All of them together must conflict, and so must every superset of a conflict. The result is
    that of trying to drop each index in turn, from the last. While drops succeed, ever more are
    tried at once, so a small conflict among many takes few tests.
    """
    undecided = size  # the indexes below this have not been tried
    needed: list[int] = []
    dropped_in_a_row = 0
    while undecided:
        step = min(max(dropped_in_a_row, 1), undecided)
        if conflicts([*range(undecided - step), *needed]):
            undecided -= step
            dropped_in_a_row += step
        else:
            if step == 1:
                undecided -= 1
                needed.insert(0, undecided)
            dropped_in_a_row = 0
    return needed
