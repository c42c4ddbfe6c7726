"""A run of statements, and the state that they leave behind."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeAlias

from logicbench.worlds.compiler import compile_replay
from logicbench.worlds.ir import Statement
from logicbench.worlds.vocabulary import VOCABULARY

Value: TypeAlias = "tuple[Any, Statement, tuple[Value, ...]]"
"""One written value: its content, the statement that wrote it, and the values that were read.

Values nest as deep as a slice is long. Hashing, comparing or printing one would recurse that far,
so they are told apart by `id`.
"""

Facts: TypeAlias = dict[str, dict[tuple[str, str], list[Statement]]]
"""For each relation, the pairs that it holds of, and the statements that say so."""


class History:
    def __init__(self, statements: Iterable[Statement] = ()) -> None:
        self.statements = list(statements)
        self.in_force: Facts = defaultdict(dict)
        self.ever: Facts = defaultdict(dict)  # as if nothing had been withdrawn
        # For each cell: every owner's last value, and every write in the order of time.
        self.cells: dict[str, dict[str, Value]] = defaultdict(dict)
        self.logs: dict[str, list[tuple[str, Value]]] = defaultdict(list)


def replay(statements: Iterable[Statement]) -> History:
    history = History(statements)
    _replay()(history.statements, history)
    return history


@cache
def _replay() -> Callable[..., None]:
    return compile_replay(VOCABULARY)


def events_in(statements: Iterable[Statement]) -> int:
    return len([time for time, _, _ in statements if time > 0])
