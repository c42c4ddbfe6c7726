"""Shrinks a set of demands that cannot all be met."""

from collections.abc import Callable


def minimal_conflict(size: int, conflicts: Callable[[list[int]], bool]) -> list[int]:
    """Indexes below `size` that conflict, and would not without any one of them.

    All of them together must conflict, and so must every superset of a conflict. Blocks are dropped first, and
    halved where that fails, so a small conflict among many takes few tests.
    """
    kept, blocks = list(range(size)), [range(size)]
    while blocks:
        block = blocks.pop()
        rest = [index for index in kept if index not in block]
        if conflicts(rest):
            kept = rest
        elif len(block) > 1:
            blocks += [block[: len(block) // 2], block[len(block) // 2 :]]
    return kept
