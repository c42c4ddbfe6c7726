"""Slices: the statements behind a value."""

from logicbench.worlds.history import History, Value
from logicbench.worlds.ir import Statement


def slice_of(value: Value) -> set[Statement]:
    """The statement that wrote `value`, and the slices of all that it read."""
    statements, seen, pending = set(), {id(value)}, [value]
    while pending:
        _, statement, sources = pending.pop()
        statements.add(statement)
        for source in sources:
            if id(source) not in seen:
                seen.add(id(source))
                pending.append(source)
    return statements


def is_conditional(statement: Statement) -> bool:
    return statement[1] in ("add_if", "toggle_if")


def lineage(value: Value) -> list[Value]:
    """`value` and the values that it was made from, back to one that was stated outright. Conditions are left out."""
    steps = [value]
    while steps[-1][2]:
        steps.append(steps[-1][2][0])
    return steps


def tree_slice(value: Value, most_events: int) -> set[Statement] | None:
    """The slice of `value`, or None if it has too many events or reads some written value twice."""
    statements, seen, pending, events = set[Statement](), set[int](), [value], 0
    while pending:
        step = pending.pop()
        _, statement, sources = step
        events += statement[0] > 0 and statement not in statements
        if events > most_events or id(step) in seen:
            return None
        seen.add(id(step))
        statements.add(statement)
        pending += sources
    return statements


def lowest_counts(history: History) -> dict[Statement, int]:
    """For each `set`, the lowest count that was ever made from it."""
    origins: dict[int, Statement] = {}
    lowest: dict[Statement, int] = {}
    for _, value in history.logs["count"]:
        count, statement, sources = value
        origin = origins[id(value)] = origins[id(sources[0])] if sources else statement
        if count < lowest.setdefault(origin, count):
            lowest[origin] = count
    return lowest
