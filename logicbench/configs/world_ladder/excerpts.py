"""Reads only as much of a long row as it takes to judge one proof.

A whole history of 100,000 statements outgrows the processor's caches, so its cost would grow
faster than its length.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, starmap

from logicbench.configs.skeleton.rows import statement_ids
from logicbench.core.columns import Row, optional
from logicbench.core.errors import InputError
from logicbench.core.json_pieces import json_pieces
from logicbench.worlds.history import replay_part
from logicbench.worlds.ir import Statement
from logicbench.worlds.proofs import sole_proof
from logicbench.worlds.queries import Query
from logicbench.worlds.reading import MALFORMED, Record, timed


def read_excerpt(row: Row, query: Query, label: str, cited: Iterable[str]) -> Record | None:
    """A record of the cited statements and the stored proof, for a row that has only one proof.

    `review` finds the same in it as in the whole record. The stored proof is not trusted: unless
    the excerpt proves `label` in just one way, there is none. Nor is there of a malformed row,
    whose fault `read_record` names.
    """
    stored = optional(row, "proof")
    if stored is None or not isinstance(row["statements"], str):
        return None
    try:
        selection = _Selection(chain(stored, cited))
        statements = chain.from_iterable(starmap(selection.note, _pieces(row)))
        history = replay_part(statements, kept=selection.id_at)
    except (InputError, *MALFORMED):
        return None

    proof = sole_proof(history, query)
    if proof is None or proof.label != label:
        return None
    is_whole = all(time in selection.id_at for time, _, _ in proof.steps)
    return Record(selection.id_at, history, query, proof) if is_whole else None


class _Selection:
    """Picks out the statements with some ids, as they go by."""

    def __init__(self, ids: Iterable[str]) -> None:
        self.id_at: dict[int, str] = {}
        # JSON gives a new string for each word. What is kept shares one copy of each.
        self._ids = {id_: id_ for id_ in ids}
        self._words: dict[str, str] = {}

    def note(self, ids: list[str], statements: list[Statement]) -> list[Statement]:
        one_copy = self._words.setdefault
        for place in [place for place, id_ in enumerate(ids) if id_ in self._ids]:
            time, op, arguments = statements[place]
            shared = [one_copy(item, item) if type(item) is str else item for item in arguments]
            statements[place] = time, one_copy(op, op), tuple(shared)
            self.id_at[time] = self._ids[ids[place]]
        return statements


def _pieces(row: Row) -> Iterator[tuple[list[str], list[Statement]]]:
    """The ids and the statements, some at a time."""
    observations = row["statements"].count('"id": "O')
    # Ids that count up cannot repeat, so there is no need to remember them.
    usual_ids = statement_ids(observations)
    time = 1 - observations
    for entries in json_pieces(row, "statements"):
        ids = [entry["id"] for entry in entries]
        if ids != list(islice(usual_ids, len(ids))):
            raise InputError("the ids do not count up")
        yield ids, timed(entries, time)
        time += len(ids)
