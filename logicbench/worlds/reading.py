"""Reads the public part of a stored row back: its statements, its query and its names."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from logicbench.core.checks import one_of
from logicbench.core.collector import collector_paused
from logicbench.core.columns import Row, describe, json_column, need_columns, optional
from logicbench.core.errors import InputError
from logicbench.worlds.history import History, replay
from logicbench.worlds.ir import Statement
from logicbench.worlds.proofs import Proof, prove
from logicbench.worlds.queries import QUERIES, Query
from logicbench.worlds.vocabulary import OPERATORS


class Record:
    """A world as its prompt tells it: the statements with their ids, and the query."""

    def __init__(self, ids: Sequence[str], history: History, query: Query) -> None:
        self.history, self.query = history, query
        self.by_id = dict(zip(ids, history.statements, strict=True))
        self._id_at = {time: id_ for id_, (time, _, _) in self.by_id.items()}

    @cached_property
    def gold(self) -> Proof:
        """The answer that the statements give, and a shortest proof."""
        return prove(self.history, self.query)

    def statements(self, ids: Iterable[str]) -> set[Statement]:
        """Ids that do not exist are passed over."""
        return {self.by_id[id_] for id_ in ids if id_ in self.by_id}

    def id_of(self, statement: Statement) -> str:
        time, _, _ = statement
        return self._id_at[time]

    def ids(self, statements: Iterable[Statement]) -> list[str]:
        """The ids of these statements, each once and in the order of the history."""
        return self.ids_in_order(sorted(set(statements)))

    def ids_in_order(self, statements: Iterable[Statement]) -> list[str]:
        return [self.id_of(statement) for statement in statements]


@collector_paused()
def read_record(row: Row, newest_version: int) -> Record:
    """`newest_version` is the last `generator_version` that is known of this row's config."""
    need_columns(row, ("statements", "query"))
    entries, asked = json_column(row, "statements"), json_column(row, "query")
    try:
        _check_version(row, newest_version)
        query = _query(asked)
        record = Record([entry["id"] for entry in entries], replay(_statements(entries)), query)
        if len(record.by_id) < len(entries):
            raise InputError("two statements have the same id")
        return record
    except InputError as error:
        raise InputError(f"{describe(row)}: {error}") from None
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"{describe(row)}: statements and query must be as logicbench wrote them, with each "
            f"value stated before it is read ({type(error).__name__}: {error})"
        ) from None


def read_names(row: Row) -> Mapping[str, str]:
    """The name of each symbol."""
    need_columns(row, ("names",))
    names = json_column(row, "names")
    if not isinstance(names, Mapping) or not all(isinstance(name, str) for name in names.values()):
        raise InputError(f"{describe(row)}: names must give a name for each symbol, as JSON")
    return names


def _check_version(row: Row, newest: int) -> None:
    version = optional(row, "generator_version") or 0
    if version > newest:
        raise InputError(
            f"it is from generator version {version}, and this is {newest}; upgrade logicbench"
        )


def _query(asked: Mapping[str, Any]) -> Query:
    op = one_of("query", asked["op"], QUERIES)
    arity = QUERIES[op].arity
    if len(asked["args"]) != arity:
        raise InputError(f"the query {op} takes {arity} arguments; got {asked['args']}")
    query = Query(op, tuple(asked["args"]))
    hash(query)  # a list among the arguments fails here, and not in a search
    return query


def _statements(entries: Sequence[Mapping[str, Any]]) -> list[Statement]:
    """Observations get the times up to 0, and events those from 1, so no two are equal."""
    n_observations = sum(entry["id"].startswith("O") for entry in entries)
    statements = [
        (time, entry["op"], tuple(entry["args"]))
        for time, entry in enumerate(entries, 1 - n_observations)
    ]
    hash(tuple(statements))  # as for a query
    for op in {op for _, op, _ in statements}:
        one_of("statement", op, OPERATORS)
    return statements
