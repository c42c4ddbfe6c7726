"""The two sets of rows that an audit needs: one to fit on, and one to score on."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from logicbench.audit.constraint_ladder import examine_conflict, examine_solving
from logicbench.audit.evidence import Evidence, Sample
from logicbench.audit.problems import examine_problem
from logicbench.audit.skeleton import examine_world
from logicbench.audit.world_ladder import examine_ladder_world
from logicbench.configs import kind_of, open_config
from logicbench.configs.ladder import Ladder
from logicbench.configs.problems.config import GeneratedProblems
from logicbench.configs.skeleton.config import Worlds
from logicbench.configs.skeleton.parameters import OPEN_FAMILIES
from logicbench.configs.source import Source
from logicbench.core.checks import integer
from logicbench.core.columns import Row
from logicbench.core.errors import naming
from logicbench.core.parallel import batches, ordered_map
from logicbench.core.randomness import shuffled, stream
from logicbench.core.records import Located
from logicbench.core.terminal import progress

DEFAULT_COUNT = 2000

# A ladder has many cells, and its highest rungs would take hours at that count.
_LADDER_DEFAULTS: Mapping[str, Mapping[str, Any]] = {
    "world-ladder": {"count": 1000, "depth": (8, 32)},
    "constraint-ladder": {"count": 200},
}

RowMaker = Callable[[int], Row]

EXAMINERS: dict[str, Callable[[Row], Evidence]] = {
    "logic_skeleton": examine_world,
    "minimal_core": examine_problem,
    "world_ladder": examine_ladder_world,
    "constraint_ladder": examine_solving,
    "constraint_ladder_explain": examine_conflict,
}


def _examine(row: Row) -> Evidence:
    return EXAMINERS[kind_of(row).name](row)


def generated(name: str, parameters: Mapping[str, Any], workers: int | None) -> Iterator[Sample]:
    """For each family, domain or cell, `count` rows of the given seed and as many of the next."""
    given = {**_LADDER_DEFAULTS.get(name, {}), **parameters}
    source = open_config(name, given)
    if "seed" not in source.accepted:
        yield halved((name, row) for row in source.rows())
        return
    count = integer("count", given.get("count", DEFAULT_COUNT), 1)
    given["count"] = count
    next_seed = {"seed": (source.identity()["seed"] + 1) % 2**63}
    for ours, others in zip(_groups(name, given), _groups(name, given | next_seed), strict=True):
        scoring = _examined(ours, count, workers)
        fitting = _examined(others, count, workers) if scoring[0].needs_fitting else []
        yield Sample(fitting, scoring, audited=scoring)


def halved(records: Iterable[Located]) -> Sample:
    """Stored rows, dealt at random into two halves."""
    examined = []
    for where, row in records:
        with naming(where):
            examined.append(_examine(row))
    dealt = shuffled(stream("audit"), examined)
    return Sample(dealt[::2], dealt[1::2], audited=examined)


def _groups(name: str, given: Mapping[str, Any]) -> list[RowMaker]:
    """For each group of rows that is judged alone, what makes its row with a given index."""
    source = open_config(name, given)
    if isinstance(source, Ladder):
        return [partial(source.row_in, cell) for cell in source.cells]
    return [open_config(name, {**given, **group}).row for group in _narrowings(source)]


def _narrowings(source: Source) -> Iterator[dict[str, Any]]:
    """The parameters that narrow `source` to each of its families or domains."""
    if isinstance(source, Worlds):
        for family in source.parameters.families:
            unknown = source.parameters.unknown_fraction if family in OPEN_FAMILIES else 0.0
            yield {"families": [family], "unknown_fraction": unknown}
    elif isinstance(source, GeneratedProblems):
        for domain in source.parameters.domains:
            if domain != "knapsack":  # which always has a solution, so there is no label to guess
                yield {"domains": [domain]}


def _examined(make_row: RowMaker, count: int, workers: int | None) -> list[Evidence]:
    examined = []
    with progress("rows", count) as advance:
        indexes = batches(range(count), 50)
        for batch in ordered_map(partial(_examine_at, make_row), indexes, workers):
            examined += batch
            advance(len(batch))
    return examined


def _examine_at(make_row: RowMaker, indexes: list[int]) -> list[Evidence]:
    return [_examine(make_row(index)) for index in indexes]
