"""Compares the results of several models."""

from collections.abc import Sequence

from logicbench.core.errors import InputError
from logicbench.results.folder import AnyPath
from logicbench.results.leaderboard import Leaderboard
from logicbench.results.scored import Scored
from logicbench.scoring.comparison import Comparison, compare_outcomes, different_settings
from logicbench.scoring.outcomes import chose_its_rungs


def compare(a: AnyPath, b: AnyPath, *more: AnyPath) -> Comparison:
    """A paired test of two runs or results folders, or a leaderboard of more.

    It is the dict that `logicbench compare --json` prints.
    """
    return compare_runs([Scored.open(path) for path in (a, b, *more)])


def compare_runs(runs: Sequence[Scored]) -> Comparison:
    if len(runs) > 2:
        return Leaderboard(runs).as_dict()
    a, b = runs
    may_differ = a.kind is b.kind and any(chose_its_rungs(run.outcomes) for run in runs)
    if not may_differ and (odd := {id_ for id_, _ in a.row_set ^ b.row_set}):
        raise InputError(
            f"a paired test needs the same rows on both sides, but {len(odd)} differ, such as {min(odd)!r}"
        )
    return compare_pair(a, b)


def compare_pair(a: Scored, b: Scored) -> Comparison:
    """Two runs of one kind."""
    settings = different_settings(a.signature, b.signature)
    if a.row_set != b.row_set:
        for group in a.kind.groups:
            values: list[str | None] = [",".join(side.summary[f"by_{group}"]) for side in (a, b)]
            if group != a.kind.rung and values[0] != values[1]:
                settings[group] = values
    return compare_outcomes(a.kind, a.outcomes, b.outcomes) | {"different_settings": settings}
