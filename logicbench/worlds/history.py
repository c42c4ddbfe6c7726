"""A run of statements, and the state that they leave behind."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from functools import cache
from typing import Any, TypeAlias

from logicbench.worlds.compiler import compile_replay
from logicbench.worlds.ir import State, Statement, Withdraw
from logicbench.worlds.vocabulary import OPERATORS, SYMMETRIC_RELATIONS, VOCABULARY

Value: TypeAlias = "tuple[Any, Statement, tuple[Value, ...]]"
"""One written value: its content, the statement that wrote it, and the values that were read.

Values nest as deep as a slice is long. Hashing, comparing or printing one would recurse that far,
so they are told apart by `id`.
"""

Fact: TypeAlias = tuple[str, tuple[str, str]]
"""A relation and a pair. A symmetric relation's pair is sorted."""

Facts: TypeAlias = dict[str, dict[tuple[str, str], list[Statement]]]
"""For each relation, the pairs that it holds of, and the statements that say so."""

_Patterns: TypeAlias = dict[str, list[tuple[str, int, int]]]
"""For each operator, its facts: a relation, and the positions of the two arguments."""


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
        for fact in facts_stated(statement):
            standing[fact].append(statement)
        for fact in _facts(statement, _WITHDRAWN):
            for source in standing.pop(fact, ()):
                found[source] = statement
    return found


def writes_to(statement: Statement, cell: str, owners: Container[str]) -> bool:
    _, op, arguments = statement
    return any(arguments[position] in owners for position in _owner_positions(op, cell))


@cache
def _owner_positions(op: str, cell: str) -> list[int]:
    """Which of an operator's arguments have their `cell` written."""
    operator = OPERATORS[op]
    return [
        operator.variables.index(write.owner) for write in operator.writes if write.cell == cell
    ]


def facts_stated(statement: Statement) -> list[Fact]:
    return _facts(statement, _STATED)


def _facts(statement: Statement, patterns: _Patterns) -> list[Fact]:
    _, op, arguments = statement
    facts = []
    for relation, first, second in patterns[op]:
        one, other = arguments[first], arguments[second]
        if relation in SYMMETRIC_RELATIONS and other < one:
            one, other = other, one
        facts.append((relation, (one, other)))
    return facts


def _patterns(kind: type[State] | type[Withdraw]) -> _Patterns:
    patterns = {}
    for op, operator in OPERATORS.items():
        position = operator.variables.index
        atoms = [effect.fact for effect in operator.effects if isinstance(effect, kind)]
        patterns[op] = [(relation, position(x), position(y)) for relation, x, y in atoms]
    return patterns


_STATED, _WITHDRAWN = _patterns(State), _patterns(Withdraw)


def time_of(statement: Statement) -> int:
    time, _, _ = statement
    return time


def events_in(statements: Iterable[Statement]) -> int:
    return len([time for time, _, _ in statements if time > 0])
