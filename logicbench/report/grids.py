"""Tables of the share solved, by rung and by one other group."""

from typing import NamedTuple

from logicbench.results.scored import Scored
from logicbench.scoring.outcomes import Samples, grouped, no_fair_reply, row_value
from logicbench.scoring.rates import SOLVED
from logicbench.scoring.statistics import mean


class Tile(NamedTuple):
    rows: int
    solved: float | None  # the share, or None if no row had a fair reply
    unfair: dict[str, int]


class RungGrid(NamedTuple):
    group: str
    tiles: dict[tuple[str, str], Tile]  # by the group's value and the rung


def rung_grids(run: Scored) -> list[RungGrid]:
    """The rungs against each other group that has several values, such as the contexts."""
    if run.kind.rung is None:
        return []
    grids = []
    for group in run.kind.groups:
        if group != run.kind.rung and len(run.summary[f"by_{group}"]) > 1:
            tiles = {
                (value, rung): _tile(rows)
                for value, members in grouped(run.rows, group).items()
                for rung, rows in grouped(members, run.kind.rung).items()
            }
            grids.append(RungGrid(group, tiles))
    return grids


def _tile(rows: list[Samples]) -> Tile:
    samples = [sample for row in rows for sample in row]
    unfair = no_fair_reply(samples)
    shares = [share for row in rows if (share := row_value(row, SOLVED)) is not None]
    if sum(unfair.values()) == len(samples) and not any(shares):
        return Tile(len(rows), None, unfair)
    return Tile(len(shares), mean(shares), unfair)
