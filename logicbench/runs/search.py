"""A plan that asks where the horizon is in doubt, until it has its precision or has spent its budget.

docs/horizon.md gives the rule in words.
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from logicbench.configs.ladder import Ladder, LadderCell
from logicbench.core.columns import Row
from logicbench.core.errors import InputError
from logicbench.models.base import NO_ROOM, TOO_LONG, estimate_tokens
from logicbench.models.endpoint import SOLVER
from logicbench.runs.plans import Climb, Endings, EveryRow, Plan
from logicbench.runs.spending import Budget, Ledger, Usage, describe_spending
from logicbench.runs.tasks import Task
from logicbench.scoring.horizon import Point, describe_horizon, horizon
from logicbench.scoring.statistics import wilson

MOST_ROWS = 10_000

_LEAST_ROUND = 20  # rows
_GROWTH = 1 / 8  # a round adds this share of the rows so far, and so overshoots by no more
# Over the root of the rows so far, the log-odds by which a round lies to each side of the horizon.
# Wide rounds show the slope. Narrow ones are not misled by a lopsided curve.
_SPREAD = 6
_COARSEST_GRID = 1 / 4  # doublings; on a grid, runs share rows and tables stay short
_ROUNDS_WITH_NO_FIGURE = 4
_STEP_DOWN = 0.8  # from a rung whose prompts were too long
_MARGIN = 1.1  # on the expected cost, as a prompt grows a little faster than its rung


class _Block(NamedTuple):
    """One row for each family or domain, and for each context and style, at one rung."""

    rung: int
    positions: range


class Search(Plan):
    """Which rows come next depends on the replies alone. The precision and the budget only end it."""

    def __init__(
        self, task: Task, ladder: Ladder, ledger: Ledger, notify: Callable[[str], None]
    ) -> None:
        self._task, self._ladder, self._ledger, self._notify = task, ladder, ledger, notify
        self._lowest = ladder.cells[0].rung
        self._top: int = max(vars(ladder.parameters)[ladder.rung_name])
        self._block_size = len(ladder.cells_at(self._lowest))
        self._at_the_top = "top"
        self._fit_contexts()

        self._places: list[tuple[LadderCell, int]] = []  # each position's cell, and its index there
        self._blocks = Counter[int]()  # by rung
        self._asked: list[_Block] = []
        self._shares: dict[tuple[int, int, str], list[float]] = defaultdict(list)  # by question
        self._latest = Counter[str]()  # the endings of this round
        # After each round near the horizon, the rows so far and the interval's width.
        self._widths: list[tuple[int, float]] = []
        self._rounds_with_no_figure = 0
        self._ended_by: str | None = None

    def rounds(self) -> Iterator[Sequence[int]]:
        rungs = [self._lowest]
        while self._ended_by is None:
            self._latest.clear()
            if not (yield from self._within_budget([self._new_block(rung) for rung in rungs])):
                self._ended_by = "budget"
                return
            estimate = self.estimate()
            self._notify(
                f"After {len(self._places):,} rows and "
                f"{describe_spending(self._ledger.total, self._task.price)}, "
                f"the horizon is {describe_horizon(estimate)}"
            )
            rungs = self._next_rungs(estimate)

    def skeleton(self, position: int) -> dict[str, Any]:
        return self._ladder.row_in(*self._places[position])

    def address(self, position: int) -> str:
        return str(self._ladder.address(*self._places[position]))

    def cell_at(self, position: int) -> Row:
        return self._places[position][0]._asdict()

    def record(self, position: int, endings: Endings) -> None:
        cell, index = self._places[position]
        self._latest += endings
        if endings[TOO_LONG] or endings[NO_ROOM]:
            self._top = min(self._top, math.floor(cell.rung * _STEP_DOWN))
            self._at_the_top = "context"
        # A failed request is no evidence, and the contexts and styles of a question are one trial.
        if replies := endings["solved"] + endings["unsolved"]:
            family = self.cell_at(position)[self._ladder.kind.groups[0]]
            self._shares[cell.rung, index, family].append(endings["solved"] / replies)

    def summary(self) -> dict[str, Any]:
        return {"ended_by": self._ended_by, "stops": {}}

    def estimate(self) -> dict[str, Any]:
        return horizon(self._points())

    def _fit_contexts(self) -> None:
        """Families are asked equally, so the search stays where every one fits every context."""
        rungs = range(self._lowest, self._top + 1)
        fitting = bisect_left(
            rungs, True, key=lambda rung: len(self._ladder.cells_at(rung)) < self._block_size
        )
        if fitting < len(rungs):
            self._top, self._at_the_top = rungs[fitting - 1], "context"

    def _new_block(self, rung: int) -> _Block:
        start, index = len(self._places), self._blocks[rung]
        self._blocks[rung] += 1
        self._places += [(cell, index) for cell in self._ladder.cells_at(rung)]
        return _Block(rung, range(start, len(self._places)))

    def _points(self) -> list[Point]:
        return [(rung, fmean(shares)) for (rung, _, _), shares in self._shares.items()]

    def _next_rungs(self, estimate: dict[str, Any]) -> list[int]:
        """One rung for each block of the next round, or none if the search ends here."""
        if self._top < self._lowest:
            return self._end("context")
        if self._is_precise(estimate):
            return self._end("precision")
        if self._latest["failed"] == self._latest.total():
            return self._end("no progress")

        highest = estimate["highest_rung"] or 0
        is_closed_above = estimate["horizon_high"] or estimate["horizon_below"]
        if highest < self._top and not is_closed_above:
            rungs = [max(self._lowest, min(2 * highest, self._top))]
        elif estimate["horizon"] is None:
            rungs = self._at_the_ends(estimate)
        else:
            rungs = self._around(estimate)
        if len(self._places) + len(rungs) * self._block_size > MOST_ROWS:
            return self._end("no progress")
        return rungs

    def _end(self, why: str) -> list[int]:
        self._ended_by = why
        return []

    def _is_precise(self, estimate: dict[str, Any]) -> bool:
        """Not before two rounds near the horizon, as a few lucky rows can look like a clean step."""
        low, high, precision = (
            estimate["horizon_low"],
            estimate["horizon_high"],
            self._task.precision,
        )
        if not (precision and low and high) or len(self._widths) < 2:
            return False
        return bool(high / low <= (1 + precision) ** 2)

    def _at_the_ends(self, estimate: dict[str, Any]) -> list[int]:
        """The rows give no figure. They may show that the horizon lies beyond an end of the ladder."""
        if estimate["horizon_above"] or self._top == self._lowest:
            ends, why = [self._top], self._at_the_top
            is_sure = self._chance_at(self._top)[0] > 0.5
        elif estimate["horizon_below"]:
            ends, why = [self._lowest], "bottom"
            is_sure = self._chance_at(self._lowest)[1] < 0.5
        else:
            ends, why, is_sure = [self._lowest, self._top], "no progress", False
        self._rounds_with_no_figure += 1
        if is_sure or self._rounds_with_no_figure > _ROUNDS_WITH_NO_FIGURE:
            return self._end(why)
        return ends * self._rounds_with_no_figure

    def _chance_at(self, rung: int) -> tuple[float, float]:
        """An interval of 99%, as the search looks at it more than once."""
        shares = [share for asked, share in self._points() if asked == rung]
        return wilson(fmean(shares), len(shares), 0.99) if shares else (0, 1)

    def _around(self, estimate: dict[str, Any]) -> list[int]:
        """In turn a little below and a little above the horizon."""
        if self._has_stalled(estimate):
            return self._end(self._why_stalled(estimate))
        reach = min(
            _SPREAD / math.sqrt(len(self._places)) / estimate["horizon_slope"], 1
        )  # doublings
        grid = min(2 ** math.floor(math.log2(reach)), _COARSEST_GRID)
        middle = math.log2(estimate["horizon"])
        below, above = (2 ** (round((middle + side * reach) / grid) * grid) for side in (-1, 1))
        pair = [
            max(self._lowest, min(round(below), math.floor(estimate["horizon"]), self._top)),
            min(self._top, max(round(above), math.ceil(estimate["horizon"]))),
        ]
        rows = max(_LEAST_ROUND, _GROWTH * len(self._places))
        return pair * math.ceil(rows / (2 * self._block_size))

    def _has_stalled(self, estimate: dict[str, Any]) -> bool:
        """Four times the rows should halve the interval. It has stalled if they took off no tenth."""
        low = estimate["horizon_low"] or estimate["lowest_rung"]
        high = estimate["horizon_high"] or estimate["highest_rung"]
        rows, width = len(self._places), math.log(high / low)
        self._widths.append((rows, width))
        earlier = [was for then, was in self._widths if 4 * then <= rows]
        return len(earlier) > 1 and width > 0.9 * max(earlier[-2:])

    def _why_stalled(self, estimate: dict[str, Any]) -> str:
        is_held_down = estimate["horizon_high"] is None and self._at_the_top == "context"
        return "context" if is_held_down else "no progress"

    def _within_budget(self, blocks: list[_Block]) -> Generator[list[int], None, bool]:
        """Yields the blocks' rows, in as many parts as the budget needs. Says whether all were asked."""
        while blocks:
            count = self._affordable(blocks) if self.may_send else 0
            if not count:
                # What was sent before costs nothing to replay, even where it failed.
                self.may_send = False
                sent = [self._was_sent(block) for block in blocks]
                count = [*sent, False].index(False)
            if not count:
                self._check_started(blocks[0])
                return False
            yield [position for block in blocks[:count] for position in block.positions]
            self._asked += blocks[:count]
            blocks = blocks[count:]
        return True

    def _was_sent(self, block: _Block) -> bool:
        return all(
            self.address(position) in self._ledger.by_address for position in block.positions
        )

    def _affordable(self, blocks: Sequence[_Block]) -> int:
        if (budget := self._task.budget) is None:
            return len(blocks)
        left = budget.limit - budget.cost(self._ledger.total)
        for count, block in enumerate(blocks):
            if not self._is_paid(block):
                left -= self._expected_cost(block, budget)
                if left < 0:
                    return count
        return len(blocks)

    def _is_paid(self, block: _Block) -> bool:
        usages = (self._ledger.of([self.address(position)]) for position in block.positions)
        return all(usage.responses >= self._task.samples for usage in usages)

    def _expected_cost(self, block: _Block, budget: Budget) -> float:
        """That of the dearest block at the nearest rung, scaled up if that rung is lower."""
        paid = [earlier for earlier in self._asked if self._usage(earlier).responses]
        if not paid:
            return budget.cost(self._first_guess(block))
        nearest = min(
            (each.rung for each in paid), key=lambda rung: abs(math.log(rung / block.rung))
        )
        dearest = max(budget.cost(self._usage(each)) for each in paid if each.rung == nearest)
        return _MARGIN * dearest * max(1, block.rung / nearest)

    def _usage(self, block: _Block) -> Usage:
        return self._ledger.of([self.address(position) for position in block.positions])

    def _first_guess(self, block: _Block) -> Usage:
        """Before any reply, one is taken to be as long as its limit, or else as its prompt."""
        sampling, guess = self._task.sampling[SOLVER], Usage()
        for position in block.positions:
            prompt = estimate_tokens(self.skeleton(position)["prompt"] + (self._task.system or ""))
            guess.input += self._task.samples * prompt
            guess.output += self._task.samples * sampling.choices * (sampling.max_tokens or prompt)
        return guess

    def _check_started(self, block: _Block) -> None:
        if not self._asked:
            needed = describe_spending(self._first_guess(block), self._task.price)
            raise InputError(
                f"the budget is too small: the first {self._block_size} rows may take {needed}"
            )


def plan_for(task: Task, ledger: Ledger, notify: Callable[[str], None]) -> Plan:
    source = task.source
    if task.chooses_rungs and isinstance(source, Ladder):
        return Search(task, source, ledger, notify)
    return Climb(source, task.all_rungs, notify) if source.kind.rung else EveryRow(source)
