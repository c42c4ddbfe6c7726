"""From the samples of a ladder to the points that its horizon is fitted to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from logicbench.core.errors import InputError
from logicbench.scoring.horizon import Horizon, NoHorizon, Point, estimate_horizon
from logicbench.scoring.kind import Kind
from logicbench.scoring.rates import SOLVED, Rate
from logicbench.scoring.sample import RowSamples, by_group, row_value

Track = Mapping[str, str]
"""One context and one style, such as {"context": "8000"}. Each track has a horizon of its own."""


def split_tracks(kind: Kind, rows: Sequence[RowSamples]) -> list[tuple[Track, list[RowSamples]]]:
    """The rows of each track. A group that has only one value is left out of the tracks' names."""
    tracks: list[tuple[Track, list[RowSamples]]] = [({}, list(rows))]
    for group in kind.paired_groups:
        if len(by_group(rows, group)) > 1:
            tracks = [
                ({**track, group: value}, members)
                for track, some in tracks
                for value, members in by_group(some, group).items()
            ]
    return tracks


def horizon_of(kind: Kind, rows: Sequence[RowSamples], rate: Rate = SOLVED) -> Horizon:
    if len(split_tracks(kind, rows)) > 1:
        return Horizon(withheld=NoHorizon.NOT_POOLED)
    return estimate_horizon(ladder_points(kind, rows, rate).values())


def ladder_points(kind: Kind, rows: Sequence[RowSamples], rate: Rate = SOLVED) -> dict[str, Point]:
    """One point for each question."""
    questions = defaultdict(list)
    for row in rows:
        questions[row[0].row.question].append(row)
    return {
        question: Point(
            rung_of(kind, same[0]),
            solved=fmean(row_value(row, rate) or 0 for row in same),
            unknown=fmean(sample.status.is_unknown for row in same for sample in row),
        )
        for question, same in questions.items()
    }


def rung_of(kind: Kind, row: RowSamples) -> int:
    info = row[0].row
    rung = info.groups[str(kind.rung)]
    if not rung.isdecimal() or int(rung) < 1:
        raise InputError(f"row {info.id!r} needs a {kind.rung} of 1 or more; keep that column")
    return int(rung)
