"""Tables of the share solved, by rung and by one other group."""

from typing import NamedTuple

from logicbench.results.result import Result
from logicbench.scoring.rates import SOLVED
from logicbench.scoring.sample import RowSamples, by_group, count_statuses, has_reply, row_value
from logicbench.scoring.statistics import mean
from logicbench.scoring.summary import SET_UP_STATUSES


class Tile(NamedTuple):
    rows: int
    solved: float | None  # the share, or None if no row has a reply
    counts: dict[str, int]  # the samples that were truncated, refused, failed or missing


class RungGrid(NamedTuple):
    group: str
    tiles: dict[tuple[str, str], Tile]  # by the group's value and the rung


def rung_grids(result: Result) -> list[RungGrid]:
    """The rungs against each other group that has several values, such as the families."""
    if result.kind.rung is None:
        return []
    grids = []
    for group in result.kind.groups:
        if group != result.kind.rung and len(result.summary[f"by_{group}"]) > 1:
            tiles = {
                (value, rung): _tile(rows)
                for value, members in by_group(result.rows, group).items()
                for rung, rows in by_group(members, result.kind.rung).items()
            }
            grids.append(RungGrid(group, tiles))
    return grids


def _tile(rows: list[RowSamples]) -> Tile:
    counts = count_statuses(rows)
    solved = mean([row_value(row, SOLVED) or 0 for row in rows]) if has_reply(rows) else None
    return Tile(len(rows), solved, {each: counts[each] for each in SET_UP_STATUSES if counts[each]})
