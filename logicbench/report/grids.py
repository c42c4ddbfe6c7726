"""Tables of one rate against two things: a rung and another group, or a renderer and a solver."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from logicbench.replies.responses import TRUNCATED
from logicbench.report.folders import Folder
from logicbench.scoring.kind import Kind
from logicbench.scoring.outcomes import Outcome, Samples
from logicbench.scoring.scores import SKIPPED
from logicbench.scoring.summary import Summary, summarize


class Tile(NamedTuple):
    rows: int
    solved: float  # the share
    asked: bool
    cut_off: int


class RungGrid(NamedTuple):
    group: str
    tiles: dict[tuple[str, str], Tile]  # by the group's value and the rung


class Heatmap(NamedTuple):
    kind: Kind
    renderers: list[str]
    solvers: list[str]
    cells: dict[tuple[str, str], Summary]
    same_rows: bool


def rung_grids(folder: Folder) -> list[RungGrid]:
    """The rungs against each other group that has several values, such as the contexts."""
    rung = folder.kind.rung
    if rung is None:
        return []
    grids = []
    for group in folder.kind.groups:
        if group != rung and len(folder.summary[f"by_{group}"]) > 1:
            members = defaultdict(list)
            for row in folder.rows:
                members[row[0].groups[group], row[0].groups[rung]].append(row)
            grids.append(RungGrid(group, {cell: _tile(rows) for cell, rows in members.items()}))
    return grids


def heatmap(folders: Sequence[Folder]) -> Heatmap | None:
    """Over the runs whose English a model may write. Runs with the same two models are pooled."""
    runs = [f for f in folders if "model" in f.kind.renderers and "solver" in f.stored]
    if not runs:
        return None
    kind = runs[0].kind
    cells: dict[tuple[str, str], list[Outcome]] = defaultdict(list)
    for run in runs:
        if run.kind is kind:
            cells[str(run.stored["renderer"]), str(run.stored["solver"])] += run.outcomes
    truths = {frozenset(outcome.truth_hash for outcome in cell) for cell in cells.values()}
    return Heatmap(
        kind,
        renderers=sorted({renderer for renderer, _ in cells}),
        solvers=sorted({solver for _, solver in cells}),
        cells={models: summarize(kind, outcomes) for models, outcomes in cells.items()},
        same_rows=len(truths) == 1,
    )


def _tile(rows: Sequence[Samples]) -> Tile:
    return Tile(
        rows=len(rows),
        solved=fmean(fmean(sample.solved for sample in row) for row in rows),
        asked=any(row[0].status != SKIPPED for row in rows),
        cut_off=sum(sample.status == TRUNCATED for row in rows for sample in row),
    )
