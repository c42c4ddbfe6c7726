"""Slices: the statements behind a value."""

from logicbench.worlds.history import History, Value, time_of
from logicbench.worlds.ir import Statement
from logicbench.worlds.vocabulary import CONDITIONALS


def slice_of(value: Value) -> set[Statement]:
    """The statement that wrote `value`, and the slices of all that it read."""
    return {statement for _, statement, _ in values_behind(value)}


def values_behind(value: Value) -> list[Value]:
    """`value`, all that it read, all that those read and so on, each once."""
    found, seen = [value], {id(value)}
    for _, _, sources in found:  # it grows as it is read
        for source in sources:
            if id(source) not in seen:
                seen.add(id(source))
                found.append(source)
    return found


def is_conditional(statement: Statement) -> bool:
    _, op, _ = statement
    return op in CONDITIONALS


def lineage(value: Value) -> list[Value]:
    """`value` and those that it was made from, back to one that was stated outright.

    Conditions are left out: they are never the first thing that a statement reads.
    """
    steps = [value]
    _, _, sources = value
    while sources:
        steps.append(sources[0])
        _, _, sources = sources[0]
    return steps


def events_that_produced(value: Value) -> list[Statement]:
    """Each event that stated `value`, passed it on or changed it, in the order of time."""
    events = []
    for content, statement, sources in reversed(lineage(value)):
        is_false_condition = is_conditional(statement) and content == sources[0][0]
        if time_of(statement) > 0 and not is_false_condition:
            events.append(statement)
    return events


def origin(value: Value) -> Statement:
    """The statement that stated outright what `value` was made from."""
    _, statement, _ = lineage(value)[-1]
    return statement


def tree_slice(value: Value, max_events: int) -> set[Statement] | None:
    """The slice of `value`, or None if it has too many events or reads some written value twice."""
    statements: set[Statement] = set()
    seen: set[int] = set()
    pending, events = [value], 0
    while pending:
        step = pending.pop()
        _, statement, sources = step
        time, _, _ = statement
        if time > 0 and statement not in statements:
            events += 1
        if events > max_events or id(step) in seen:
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
        reset = origins[id(sources[0])] if sources else statement
        origins[id(value)] = reset
        if count < lowest.setdefault(reset, count):
            lowest[reset] = count
    return lowest
