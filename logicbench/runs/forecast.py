"""What a run would send and cost, from a formula. Nothing is sent or written."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from logicbench.configs.ladder import Ladder
from logicbench.core.columns import Row, optional
from logicbench.core.terminal import counted, progress, table
from logicbench.core.tokens import estimate_tokens
from logicbench.replies.reply import Usage
from logicbench.results.folder import has_results
from logicbench.results.result import Result
from logicbench.runs.budget import describe_spending, priced
from logicbench.runs.client import split_responses
from logicbench.runs.folder import RunFolder
from logicbench.runs.modes import Mode
from logicbench.runs.plans import Track, cells_on, search_rule, tracks_of
from logicbench.runs.search import FIRST_LARGE_ROUND, MAX_ROWS
from logicbench.runs.tasks import Task
from logicbench.runs.wording import Wording
from logicbench.scoring.wording import describe_dollars, describe_track

# The tokens that we assume for a reply, if the folder has no real one to go by.
_REPLY_TOKENS, _REPLY_TOKENS_PER_STEP = 500, 120
# A search to the precision p takes some rows to find the horizon, and then a constant divided by
# ln(1 + p) squared. `benchmarks/horizon.py` checks both against simulated searches.
_CLIMBING_ROWS, _ROWS_CONSTANT = 70, 11.8
_SUPPOSED_HORIZONS = (4, 16, 64, 256)  # as multiples of the lowest rung


@dataclass(frozen=True)
class Estimate:
    name: str  # the config, with its context and style
    usage: Usage  # `responses` counts the requests
    largest_prompt: int
    rounds: int = 1
    horizon: int | None = None  # the supposed one, for a search
    precision: float | None = None  # that the search would reach

    def as_dict(self) -> dict[str, Any]:
        usage = self.usage
        figures = {"requests": usage.responses, "input": usage.input, "output": usage.output}
        fields = {name: value for name, value in vars(self).items() if name != "usage"}
        return fields | figures | {"cost_usd": usage.cost}


@dataclass(frozen=True, repr=False)
class Forecast:
    """What `run` returns for `dry_run=True`. It prints as a table."""

    estimates: Sequence[Estimate]

    @property
    def summary(self) -> dict[str, Any]:
        return {"estimates": [estimate.as_dict() for estimate in self.estimates]}

    def __repr__(self) -> str:
        lines = [
            [
                *("", "if the horizon is", "requests", "rounds", "input tokens"),
                *("output tokens", "largest prompt", "cost", "precision"),
            ]
        ]
        for each in self.estimates:
            usage = each.usage
            counts = (usage.responses, each.rounds, usage.input, usage.output, each.largest_prompt)
            lines.append(
                [
                    each.name,
                    "" if each.horizon is None else f"{each.horizon:,}",
                    *(f"{count:,}" for count in counts),
                    "" if usage.cost is None else describe_dollars(usage.cost),
                    "" if each.precision is None else f"{each.precision:.0%}",
                ]
            )
        filled = [column for column in zip(*lines, strict=True) if any(column[1:])]
        return (
            f"{table(list(zip(*filled, strict=True)))}\n\nIn all: {self._total()}. What the folder "
            "has saved already is left out.\nTokens are our own estimate. Until a model has replied, we "
            f"assume {_REPLY_TOKENS} for a reply, and {_REPLY_TOKENS_PER_STEP} more for each step of "
            "its rung.\nNothing was sent or written."
        )

    def _total(self) -> str:
        by_name: dict[str, list[Usage]] = {}
        for estimate in self.estimates:
            by_name.setdefault(estimate.name, []).append(estimate.usage)
        ends = (
            sum(
                (pick(each, key=lambda u: u.input + u.output) for each in by_name.values()), Usage()
            )
            for pick in (min, max)
        )
        return " to ".join(dict.fromkeys(map(describe_spending, ends)))


def rows_for_precision(precision: float) -> int:
    return min(round(_CLIMBING_ROWS + _ROWS_CONSTANT / math.log(1 + precision) ** 2), MAX_ROWS)


def _has_reached(result: Result, precision: float | None) -> bool:
    """Whether a search would ask for nothing more."""
    low, high = result.horizon.low, result.horizon.high
    if low and high and precision:
        return high / low <= (1 + precision) ** 2
    return bool(result.horizon.above or result.horizon.below)


def _precision_from(rows: int) -> float:
    near_the_horizon = max(rows - _CLIMBING_ROWS, rows / 2, 1)
    return math.expm1(math.sqrt(_ROWS_CONSTANT / near_the_horizon))


def rounds_for(rows: int, horizon: float, lowest: int) -> int:
    """Those that climb past the horizon two doublings at a time, and those that double the rows."""
    climbing = 1 + max(0, math.ceil(math.log2(horizon / (6 * lowest)) / 2))
    return climbing + 1 + max(0, math.ceil(math.log2(max(rows, 1) / FIRST_LARGE_ROUND)))


class Forecaster:
    def __init__(self, task: Task, mode: Mode, wording: Wording, earlier: RunFolder | None) -> None:
        self._task, self._mode, self._wording, self._earlier = task, mode, wording, earlier
        has_result = earlier and earlier.paid_roles and has_results(earlier.path)
        self._so_far = Result.read(earlier.path) if earlier and has_result else None

    def estimates(self) -> Iterator[Estimate]:
        if self._task.is_search and isinstance(ladder := self._task.source, Ladder):
            for track in tracks_of(ladder):
                yield from self._of_a_search(ladder, track)
        else:
            yield from self._of_a_grid()

    def min_usage(self) -> Usage:
        """What a useful result takes: all of a grid, or a large round of each search at its lowest rung."""
        if not self._task.is_search or not isinstance(ladder := self._task.source, Ladder):
            return next(self._of_a_grid()).usage
        rows = [self._typical_row(ladder, track, ladder.rungs[0])[0] for track in tracks_of(ladder)]
        return sum((self._times(usage, FIRST_LARGE_ROUND) for usage in rows), Usage())

    def _of_a_grid(self) -> Iterator[Estimate]:
        source, solver, renderer, largest = self._task.source, Usage(), Usage(), 0
        with progress("rows", source.count) as advance:
            for row in counted(source.rows(), advance):
                renderer += self._wording.forecast(row, self._earlier)
                usage = self._one_request(row)
                largest = max(largest, usage.input)
                for request in self._mode.requests(row):
                    if not self._is_saved(row, request.name):
                        solver += usage
        yield Estimate(source.name, priced(solver, self._task.settings.price), largest)
        if renderer.responses:
            yield Estimate(f"{source.name}, renderer", renderer, 0)

    def _of_a_search(self, ladder: Ladder, track: Track) -> Iterator[Estimate]:
        settings, rule = self._task.settings, search_rule(ladder, track, None)
        name = ", ".join(filter(None, [ladder.name, describe_track(dict(track))]))
        supposed = [rule.lowest * factor for factor in _SUPPOSED_HORIZONS]
        horizons = [each for each in supposed if each < rule.highest] or [rule.highest]
        asked, left, is_done = 0, math.inf, False
        if settings.budget:
            spent = self._so_far.usage if self._so_far else Usage()
            left = (settings.budget.limit - settings.budget.amount(spent)) / len(tracks_of(ladder))
        for result in self._so_far.tracks if self._so_far else ():
            is_this_track = dict(track).items() <= result.samples[0].row.groups.items()
            if is_this_track and (found := result.horizon.value_or_bound):
                horizons, asked = [min(round(found), rule.highest)], len(result.rows)
                is_done = _has_reached(result, settings.precision)

        for horizon in horizons:
            row, largest = self._typical_row(ladder, track, horizon)
            rows = rows_for_precision(settings.precision) if settings.precision else MAX_ROWS
            rows = 0 if is_done else max(0, rows - asked)
            if settings.budget and (each := settings.budget.amount(row)):
                rows = min(rows, max(0, int(left / each)))
            precision = _precision_from(asked + rows)
            rounds = rounds_for(asked + rows, horizon, rule.lowest)
            if asked:
                rounds = max(rounds - rounds_for(asked, horizon, rule.lowest), min(rows, 1))
            yield Estimate(name, self._times(row, rows), largest, rounds, horizon, precision)

    def _typical_row(self, ladder: Ladder, track: Track, rung: int) -> tuple[Usage, int]:
        """The mean usage of a row with all its samples, and the largest prompt."""
        usages = [self._one_request(ladder.row_in(c, 0)) for c in cells_on(ladder, track, rung)]
        mean = replace(usages[0], input=round(fmean(usage.input for usage in usages)))
        return self._times(mean, self._task.settings.samples), max(each.input for each in usages)

    def _times(self, usage: Usage, count: int) -> Usage:
        total = Usage(usage.input * count, usage.output * count, responses=usage.responses * count)
        return priced(total, self._task.settings.price)

    def _one_request(self, row: Row) -> Usage:
        request, rung = self._mode.requests(row)[0], self._task.source.kind.rung
        prompt = sum(estimate_tokens(message["content"]) for message in request.messages)
        steps = int(optional(row, rung)) if rung else 0
        reply = _REPLY_TOKENS + _REPLY_TOKENS_PER_STEP * steps
        if self._so_far and (usage := self._so_far.usage_at_horizon):
            reply = math.ceil(usage.output * steps / (self._so_far.horizon.value_or_bound or 1))
        reply = min(reply, request.sampling.token_limit or reply)
        return Usage(prompt, reply * request.sampling.choices, responses=1)

    def _is_saved(self, row: Row, name: str) -> bool:
        entries = self._earlier.responses().entries(row["id"], name) if self._earlier else []
        response, _ = split_responses(entries, None)
        return response is not None and not response.failure
