"""Certifies rows of any config, in as many processes as are asked for."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

from logicbench.certify.certificate import Certificate
from logicbench.certify.constraint_ladder import certify_conflict, certify_solving
from logicbench.certify.problems import certify_problem
from logicbench.certify.worlds import certify_ladder_world, certify_world
from logicbench.configs import kind_of
from logicbench.configs.source import Source
from logicbench.core.columns import Row
from logicbench.core.errors import InputError, SolverTimeout
from logicbench.core.parallel import batches, map_in_fresh_processes
from logicbench.core.records import Located

T = TypeVar("T")

# Work is measured in the characters of the rows. A row counts at least as a default world does.
_MIN_ROW_SIZE = 60_000
_ROWS_IN_A_BATCH = 8
_BATCH_SIZE = _ROWS_IN_A_BATCH * _MIN_ROW_SIZE
# clingo never frees a symbol, which costs some 12 bytes a character. So processes are replaced.
_SIZE_FOR_A_PROCESS = 30_000_000


class _Certified(NamedTuple):
    certificates: list[Certificate]
    size: int


CERTIFIERS: dict[str, Callable[[Row, Certificate], None]] = {
    "logic_skeleton": certify_world,
    "minimal_core": certify_problem,
    "world_ladder": certify_ladder_world,
    "constraint_ladder": certify_solving,
    "constraint_ladder_explain": certify_conflict,
}
"""By kind of row. They stand apart from the kinds, so as to share no reasoning with them."""


def certify_row(row: Row, where: str = "a row with no id") -> Certificate:
    """A row that cannot be checked fails like any other, so that the rest still are."""
    certificate = Certificate(str(row.get("id", where)))
    try:
        CERTIFIERS[kind_of(row).name](row, certificate)
    except (InputError, SolverTimeout) as error:
        certificate.faults.append(str(error))
    except MemoryError:
        certificate.faults.append("there is not enough memory to check it")
    return certificate


def certify_records(
    records: Iterable[Located], workers: int | None, scheduler: str | None
) -> Iterator[Certificate]:
    return _spread(_certify_batch, _batches_by_size(records), workers, scheduler)


def certify_source(
    source: Source, workers: int | None, scheduler: str | None
) -> Iterator[Certificate]:
    source.prepare()
    # A source that holds fewer rows in memory has larger ones.
    per_batch = max(1, _ROWS_IN_A_BATCH * source.rows_in_memory // Source.rows_in_memory)
    positions = batches(range(source.count or 0), per_batch)
    return _spread(partial(_certify_positions, source), positions, workers, scheduler)


def _spread(
    certify: Callable[[T], _Certified],
    tasks: Iterable[T],
    workers: int | None,
    scheduler: str | None,
) -> Iterator[Certificate]:
    done = map_in_fresh_processes(
        certify, tasks, workers, scheduler, every=_SIZE_FOR_A_PROCESS, weigh=lambda done: done.size
    )
    for batch in done:
        yield from batch.certificates


def _batches_by_size(records: Iterable[Located]) -> Iterator[list[Located]]:
    batch, size = [], 0
    for where, row in records:
        batch.append((where, row))
        size += _size_of(row)
        if size >= _BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _certify_batch(records: Iterable[Located]) -> _Certified:
    certificates, size = [], 0
    for where, row in records:
        certificates.append(certify_row(row, where))
        size += _size_of(row)
    return _Certified(certificates, size)


def _certify_positions(source: Source, positions: list[int]) -> _Certified:
    return _certify_batch((f"{source.name} row {at}", source.row(at)) for at in positions)


def _size_of(row: Row) -> int:
    characters = sum(len(value) for value in row.values() if isinstance(value, str))
    return max(characters, _MIN_ROW_SIZE)
