"""Reads the public part of a stored row back: its statements and its query."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import repeat
from typing import Any

from logicbench.core.checks import one_of
from logicbench.core.collector import collector_paused
from logicbench.core.columns import Row, describe, json_column, need_columns, optional
from logicbench.core.errors import InputError
from logicbench.core.json_pieces import json_pieces
from logicbench.worlds.history import History, replay
from logicbench.worlds.ir import Statement
from logicbench.worlds.proofs import Proof, prove
from logicbench.worlds.queries import QUERIES, Query
from logicbench.worlds.vocabulary import OPERATORS

MALFORMED = (KeyError, TypeError, ValueError, AttributeError)
"""What reading or replaying raises, if a column's JSON is not as logicbench wrote it."""


class Record:
    """All that a reader is told."""

    def __init__(
        self, id_at: dict[int, str], history: History, query: Query, sole: Proof | None = None
    ) -> None:
        """`id_at` has the time and id of each of the history's statements, in order.

        `sole` is the history's only proof, where that is already known.
        """
        self._id_at, self.history, self.query, self.sole = id_at, history, query, sole
        self.by_id = dict(zip(id_at.values(), history.statements, strict=True))

    @cached_property
    def gold(self) -> Proof:
        """The answer that the statements give, and a shortest proof."""
        return self.sole or prove(self.history, self.query)

    def statements(self, ids: Iterable[str]) -> set[Statement]:
        """Ids that do not exist are passed over."""
        return {self.by_id[id_] for id_ in ids if id_ in self.by_id}

    def id_of(self, statement: Statement) -> str:
        time, _, _ = statement
        return self._id_at[time]

    def ids(self, statements: Iterable[Statement]) -> list[str]:
        """In the order of the history, each once."""
        return self.ids_in_order(sorted(set(statements)))

    def ids_in_order(self, statements: Iterable[Statement]) -> list[str]:
        return [self.id_of(statement) for statement in statements]


@collector_paused()
def read_record(row: Row, newest_version: int = 1) -> Record:
    """`newest_version` is the last `generator_version` that is known of this row's config."""
    need_columns(row, ("statements", "query"))
    written, query = json_column(row, "statements"), read_query(row, newest_version)
    with _blaming(row):
        ids = [entry["id"] for entry in written]
        first_time = 1 - sum(map(str.startswith, ids, repeat("O")))
        record = Record(dict(enumerate(ids, first_time)), replay(timed(written, first_time)), query)
        if len(record.by_id) < len(ids):
            raise InputError("two statements have the same id")
        return record


def read_query(row: Row, newest_version: int) -> Query:
    written = json_column(row, "query")
    with _blaming(row):
        version = optional(row, "generator_version") or 0
        if version > newest_version:
            raise InputError(
                f"it is from generator version {version}, and this is {newest_version}; "
                "upgrade logicbench"
            )
        op = one_of("query", written["op"], QUERIES)
        arity = QUERIES[op].arity
        if len(written["args"]) != arity:
            raise InputError(f"the query {op} takes {arity} arguments; got {written['args']}")
        query = Query(op, tuple(written["args"]))
        hash(query)  # a list among the arguments fails here, and not in a search
        return query


def read_opening(row: Row) -> History:
    """The observations alone. Hardly any more of the row is parsed."""
    observations = []
    for piece in json_pieces(row, "statements"):
        with _blaming(row):
            found = [entry for entry in piece if entry["id"].startswith("O")]
        observations += found
        if len(found) < len(piece):
            break
    with _blaming(row):
        return replay(timed(observations, 1 - len(observations)))


def read_names(row: Row) -> dict[str, str]:
    """The name of each symbol."""
    return dict(each_name(row))


def each_name(row: Row) -> Iterator[tuple[str, str]]:
    """Each symbol and its name."""
    need_columns(row, ("names",))
    for names in json_pieces(row, "names"):
        if not isinstance(names, Mapping) or not all(isinstance(n, str) for n in names.values()):
            raise InputError(f"{describe(row)}: names must give a name for each symbol, as JSON")
        yield from names.items()


def timed(written: Iterable[Mapping[str, Any]], first_time: int) -> list[Statement]:
    """Observations get the times up to 0, and events those from 1, so no two statements are equal."""
    statements = [
        (time, entry["op"], tuple(entry["args"])) for time, entry in enumerate(written, first_time)
    ]
    hash(tuple(statements))  # as for a query
    for op in {op for _, op, _ in statements}:
        one_of("statement", op, OPERATORS)
    return statements


@contextmanager
def _blaming(row: Row) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{describe(row)}: {error}") from None
    except MALFORMED as error:
        raise InputError(
            f"{describe(row)}: statements and query must be as logicbench wrote them, with each "
            f"value stated before it is read ({type(error).__name__}: {error})"
        ) from None
