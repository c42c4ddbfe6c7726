"""A run of statements, and the state that they leave behind."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeAlias

from logicbench.worlds.compiler import compile_replay
from logicbench.worlds.ir import Atom, Operator, State, Statement, Withdraw
from logicbench.worlds.vocabulary import OPERATORS, SYMMETRIC_RELATIONS, VOCABULARY

Value: TypeAlias = "tuple[Any, Statement, tuple[Value, ...]]"
"""One written value: its content, the statement that wrote it, and the values that were read.

Values nest as deep as a slice is long. Hashing, comparing or printing one would recurse that far,
so they are told apart by `id`.
"""

Fact: TypeAlias = tuple[str, ...]
"""`(relation, entity, entity)`."""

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


def withdrawals(history: History) -> dict[Statement, Statement]:
    """For each statement of a fact that is no longer in force, the statement that withdrew it."""
    found = {}
    standing: dict[Fact, list[Statement]] = defaultdict(list)
    for statement in history.statements:
        _, op, arguments = statement
        operator = OPERATORS[op]
        for effect in operator.effects:
            if isinstance(effect, State):
                standing[_fact(effect.fact, operator, arguments)].append(statement)
            elif isinstance(effect, Withdraw):
                for source in standing.pop(_fact(effect.fact, operator, arguments), ()):
                    found[source] = statement
    return found


def _fact(atom: Atom, operator: Operator, arguments: tuple[Any, ...]) -> Fact:
    variables = [name for name, _ in operator.parameters]
    relation, *pair = atom
    entities = [arguments[variables.index(variable)] for variable in pair]
    if relation in SYMMETRIC_RELATIONS:
        entities.sort()
    return (relation, *entities)


def events_in(statements: Iterable[Statement]) -> int:
    return len([time for time, _, _ in statements if time > 0])
