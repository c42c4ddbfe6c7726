"""Reads the public part of a stored row back: its statements and its query."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from logicbench.core.checks import one_of
from logicbench.core.collector import collector_paused
from logicbench.core.errors import InputError
from logicbench.core.rows import Row, describe, json_column, need_columns, optional
from logicbench.worlds.generator import GENERATOR_VERSION
from logicbench.worlds.history import History, replay
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import QUERIES, Query
from logicbench.worlds.vocabulary import OPERATORS


class Record(NamedTuple):
    """All that a reader is told."""

    by_id: dict[str, Statement]
    all_ids: list[str]
    history: History
    query: Query

    def statements(self, ids: Iterable[str]) -> set[Statement]:
        """Ids that do not exist are passed over."""
        return {self.by_id[id_] for id_ in ids if id_ in self.by_id}

    def id_of(self, statement: Statement) -> str:
        time, _, _ = statement
        first_time, _, _ = self.history.statements[0]
        return self.all_ids[time - first_time]

    def ids(self, statements: Iterable[Statement]) -> list[str]:
        """In the order of the history, each once."""
        return self.ids_in_order(sorted(set(statements)))

    def ids_in_order(self, statements: Iterable[Statement]) -> list[str]:
        return [self.id_of(statement) for statement in statements]


def read_record(row: Row, newest_version: int = GENERATOR_VERSION) -> Record:
    """`newest_version` is the last `generator_version` that is known of this row's config."""
    need_columns(row, ("statements", "query"))
    with collector_paused():
        return _record(row, newest_version)


def read_names(row: Row) -> dict[str, str]:
    """The name of each symbol."""
    need_columns(row, ("names",))
    names = json_column(row, "names")
    if not isinstance(names, Mapping) or not all(isinstance(name, str) for name in names.values()):
        raise InputError(f"{describe(row)}: names must give a name for each symbol, as JSON")
    return dict(names)


def _record(row: Row, newest_version: int) -> Record:
    written, query = json_column(row, "statements"), json_column(row, "query")
    try:
        version = optional(row, "generator_version") or 0
        if version > newest_version:
            raise InputError(
                f"it is from generator version {version}, and this is {newest_version}; "
                "upgrade logicbench"
            )
        by_id = _statements(written)
        op = one_of("query", query["op"], QUERIES)
        arity = QUERIES[op].arity
        if len(query["args"]) != arity:
            raise InputError(f"the query {op} takes {arity} arguments; got {query['args']}")
        asked = Query(op, tuple(query["args"]))
        hash((asked, *by_id.values()))  # a list among the arguments fails here, and not in a search
        return Record(by_id, list(by_id), replay(by_id.values()), asked)
    except InputError as error:
        raise InputError(f"{describe(row)}: {error}") from None
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"{describe(row)}: statements and query must be as logicbench wrote them, with each "
            f"value stated before it is read ({type(error).__name__}: {error})"
        ) from None


def _statements(written: list[Mapping[str, Any]]) -> dict[str, Statement]:
    # Observations get the times up to 0, and events those from 1, so no two statements are equal.
    opening = sum(entry["id"].startswith("O") for entry in written)
    by_id = {
        entry["id"]: (time, entry["op"], tuple(entry["args"]))
        for time, entry in enumerate(written, 1 - opening)
    }
    if len(by_id) < len(written):
        raise InputError("two statements have the same id")
    for op in {op for _, op, _ in by_id.values()}:
        one_of("statement", op, OPERATORS)
    return by_id
