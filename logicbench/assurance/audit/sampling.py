"""The two sets of rows that an audit needs: one to fit on, and one to score on."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from logicbench.assurance.audit.clues import Clues
from logicbench.assurance.counterparts import counterpart_of
from logicbench.configs import GeneratedProblems, Source, Worlds, open_config
from logicbench.core.errors import naming
from logicbench.core.parallel import batches, ordered_map
from logicbench.core.progress import progress
from logicbench.core.records import Located
from logicbench.core.rows import Row
from logicbench.core.streams import shuffled, stream
from logicbench.worlds.parameters import OPEN_FAMILIES

Sample = tuple[list[Clues], list[Clues]]

DEFAULT_COUNT = 2000


def clues_in(row: Row) -> Clues:
    return counterpart_of(row).clues(row)


def generated(name: str, parameters: Mapping[str, Any], workers: int | None) -> Iterator[Sample]:
    """For each family or domain in turn, `count` rows from the next seed and `count` from the given one."""
    source = open_config(name, parameters)
    if isinstance(source, Worlds):
        unknown = source.parameters.unknown_fraction
        groups: list[dict[str, Any]] = [
            {"families": [family], "unknown_fraction": unknown * (family in OPEN_FAMILIES)}
            for family in source.parameters.families
        ]
    elif isinstance(source, GeneratedProblems):
        groups = [
            {"domains": [domain]} for domain in source.parameters.domains if domain != "knapsack"
        ]
    else:
        yield from halved((name, row) for row in source.rows())
        return
    seeds = ((source.parameters.seed + 1) % 2**63, source.parameters.seed)
    for group in groups:
        given = {"count": DEFAULT_COUNT, **parameters, **group}
        fitting, scoring = (
            _clues(open_config(name, given | {"seed": seed}), workers) for seed in seeds
        )
        yield fitting, scoring


def halved(records: Iterable[Located]) -> Iterator[Sample]:
    """Stored rows, dealt at random into two halves."""
    clues = []
    for where, row in records:
        with naming(where):
            clues.append(clues_in(row))
    dealt = shuffled(stream("audit"), clues)
    yield dealt[::2], dealt[1::2]


def _clues(source: Source, workers: int | None) -> list[Clues]:
    clues = []
    with progress("rows", source.count) as advance:
        for batch in ordered_map(
            partial(_clues_at, source), batches(range(source.count or 0), 50), workers
        ):
            clues += batch
            advance(len(batch))
    return clues


def _clues_at(source: Source, indexes: list[int]) -> list[Clues]:
    return [clues_in(source.row(index)) for index in indexes]
