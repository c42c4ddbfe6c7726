"""A world as its row stores it, and the checks of its history and proof that configs share."""

from typing import NamedTuple

from logicbench.certify.certificate import Certificate
from logicbench.certify.worlds.derivation import Derivation
from logicbench.certify.worlds.encoding import Written
from logicbench.core.checks import integer, listed, shown
from logicbench.core.columns import Row, json_column, need_columns, optional
from logicbench.core.errors import InputError


class StoredWorld(NamedTuple):
    statements: list[Written]
    query: Written
    proof: list[str]
    n_observations: int

    @property
    def events(self) -> list[Written]:
        return self.statements[self.n_observations :]

    def ops_of(self, ids: list[str]) -> set[str]:
        wanted = set(ids)
        return {statement["op"] for statement in self.statements if statement["id"] in wanted}


def read_world(row: Row) -> StoredWorld:
    need_columns(row, ("statements", "query", "answer", "proof"))
    statements, query = json_column(row, "statements"), json_column(row, "query")
    if not isinstance(statements, list) or not all(
        isinstance(entry, dict) for entry in [*statements, query]
    ):
        raise InputError("statements must be a list of objects, and query an object")

    ids = [statement.get("id") for statement in statements]
    n_observations = sum(str(id_).startswith("O") for id_ in ids)
    observations = [f"O{n + 1}" for n in range(n_observations)]
    events = [f"E{n + 1}" for n in range(len(ids) - n_observations)]
    if ids != observations + events:
        raise InputError("the ids of the statements must run O1, O2, ... and then E1, E2, ...")

    proof = row["proof"]
    if not isinstance(proof, list) or not all(isinstance(id_, str) for id_ in proof):
        raise InputError(f"proof must be a list of ids; got {shown(proof)}")
    return StoredWorld(statements, query, proof, n_observations)


def whole_number(row: Row, column: str, low: int, high: int | None = None) -> int:
    value = row[column]
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # pandas holds a column that has nulls as floats
    return integer(column, value, low, high)


def count_events(ids: list[str]) -> int:
    return sum(id_.startswith("E") for id_ in ids)


def check_counts(row: Row, world: StoredWorld, certificate: Certificate) -> None:
    counts = {
        "proof_length": len(world.proof),
        "n_observations": world.n_observations,
        "n_events": len(world.events),
    }
    for column, count in counts.items():
        if optional(row, column) is not None:  # a table that mixes configs has nulls
            certificate.expect(column, row[column], count)


def proof_fault(world: StoredWorld, derivation: Derivation, shortest: list[str]) -> str | None:
    """Why the row's proof is not a shortest proof of the derived answer, or None if it is one."""
    cited = set(world.proof)
    if world.proof != [s["id"] for s in world.statements if s["id"] in cited]:
        return "the proof must list ids that exist, once each and in history order"
    if not derivation.cited_is_proof():
        return "the proof does not prove the answer"
    if len(shortest) < len(world.proof):
        return f"the proof is not a shortest one: {listed(shortest)} is enough"
    return None
