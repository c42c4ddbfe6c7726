"""A run of statements, and the state that they leave behind."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeAlias

from logicbench.worlds.compiler import compile_replay
from logicbench.worlds.ir import Statement
from logicbench.worlds.vocabulary import VOCABULARY

Value: TypeAlias = "tuple[Any, Statement, tuple[Value, ...]]"
"""One written value: what it is, the statement that wrote it, and the values that were read for it."""

Facts: TypeAlias = dict[str, dict[tuple[str, str], tuple[Statement, ...]]]
"""For each relation, the pairs that it holds of, and the statements that say so."""


@dataclass(frozen=True)
class History:
    statements: list[Statement] = field(default_factory=list)
    in_force: Facts = field(default_factory=lambda: defaultdict(dict))
    ever: Facts = field(default_factory=lambda: defaultdict(dict))  # as if nothing had been withdrawn
    cells: dict[str, dict[str, Value]] = field(default_factory=lambda: defaultdict(dict))
    logs: dict[str, list[tuple[str, Value]]] = field(default_factory=lambda: defaultdict(list))


def replay(statements: Iterable[Statement]) -> History:
    history = History(list(statements))
    _replay()(history.statements, history)
    return history


@cache
def _replay() -> Callable[..., None]:
    return compile_replay(VOCABULARY)


def events_in(statements: Iterable[Statement]) -> int:
    return sum(statement[0] > 0 for statement in statements)
