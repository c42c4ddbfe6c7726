"""Certifies rows of any config, in as many processes as are asked for."""

from collections.abc import Iterable, Iterator
from functools import partial

from logicbench.assurance.certificate import Certificate
from logicbench.assurance.counterparts import counterpart_of
from logicbench.configs import Source
from logicbench.core.errors import InputError, SolverTimeout
from logicbench.core.parallel import batches, map_in_fresh_processes
from logicbench.core.records import Located
from logicbench.core.rows import Row

_BATCH = 8
_BATCHES = (
    64  # for one process: clingo never frees a symbol, and each world leaves some 300 kB of them
)


def certify_row(row: Row, where: str = "a row with no id") -> Certificate:
    """A row that cannot even be read fails like any other, so that the rest are still checked."""
    certificate = Certificate(str(row.get("id", where)))
    try:
        counterpart_of(row).certify(row, certificate)
    except (InputError, SolverTimeout) as error:
        certificate.faults.append(str(error))
    return certificate


def certify_records(
    records: Iterable[Located], workers: int | None, scheduler: str | None
) -> Iterator[Certificate]:
    for certificates in map_in_fresh_processes(
        _certify_batch, batches(records, _BATCH), workers, scheduler, every=_BATCHES
    ):
        yield from certificates


def certify_source(
    source: Source, workers: int | None, scheduler: str | None
) -> Iterator[Certificate]:
    source.prepare()
    indexes = batches(range(source.count or 0), _BATCH)
    for certificates in map_in_fresh_processes(
        partial(_certify_indexes, source), indexes, workers, scheduler, every=_BATCHES
    ):
        yield from certificates


def _certify_batch(records: list[Located]) -> list[Certificate]:
    return [certify_row(row, where) for where, row in records]


def _certify_indexes(source: Source, indexes: list[int]) -> list[Certificate]:
    return [certify_row(source.row(index)) for index in indexes]
