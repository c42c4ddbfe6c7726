"""Which rows a run asks for: a fixed grid, or the rows that a search chooses."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol

from logicbench.configs.ladder import Ladder, LadderCell, address_in
from logicbench.configs.source import Source
from logicbench.core.errors import InputError
from logicbench.core.status import Status
from logicbench.replies.reply import NO_ROOM, TOO_LONG
from logicbench.runs.folder import RunFolder
from logicbench.runs.search import EndedBy, SearchRule
from logicbench.runs.tasks import Task
from logicbench.scoring.horizon import Point, estimate_horizon
from logicbench.scoring.ladders import ladder_points
from logicbench.scoring.sample import RowSamples, Sample
from logicbench.scoring.wording import describe_horizon, describe_track

RETRIES_OF_A_ROUND = 2


class Job(NamedTuple):
    """One row to ask about."""

    key: tuple[Any, ...]  # its place in the results
    make: Callable[[], dict[str, Any]]


class Worker(Protocol):
    """What a plan needs of its runner."""

    async def ask(self, jobs: Iterable[Job], count: int) -> None: ...

    def samples(self, job: Job) -> RowSamples: ...

    def discard(self, job: Job) -> None: ...

    def show(self, state: str) -> None: ...

    @property
    def is_over_budget(self) -> bool: ...


class Plan(Protocol):
    name: str  # what sets it apart from the run's other plans

    def jobs(self) -> Iterable[Job]:
        """The rows that are chosen so far."""

    def run(self, worker: Worker) -> Awaitable[None]: ...


def plans_for(task: Task, folder: RunFolder) -> Sequence[Plan]:
    """A search has one plan for each context and style."""
    if not task.is_search or not isinstance(ladder := task.source, Ladder):
        return [Grid(task.source)]
    chosen = ChosenRows(ladder, folder)
    return [Search(task, ladder, track, chosen) for track in tracks_of(ladder)]


class Grid:
    name = ""

    def __init__(self, source: Source) -> None:
        self._source = source

    def jobs(self) -> Iterator[Job]:
        for position in range(self._source.count or 0):
            yield Job((position,), partial(self._source.skeleton, position))

    async def run(self, worker: Worker) -> None:
        await worker.ask(self.jobs(), self._source.count or 0)
        worker.show("finished")


Track = tuple[tuple[str, str], ...]
Place = tuple[LadderCell, int]
"""A row's cell, and its index there."""


def tracks_of(ladder: Ladder) -> list[Track]:
    return list(dict.fromkeys(cell.track for cell in ladder.cells_at(ladder.rungs[0])))


def cells_on(ladder: Ladder, track: Track, rung: int) -> list[LadderCell]:
    return [cell for cell in ladder.cells_at(rung) if cell.track == track]


def search_rule(ladder: Ladder, track: Track, precision: float | None) -> SearchRule:
    """Families are asked equally, so a search stays where every one of them fits its context."""
    rungs = range(ladder.rungs[0], ladder.rungs[-1] + 1)
    block_size = len(cells_on(ladder, track, rungs[0]))
    fitting = bisect_left(rungs, True, key=lambda at: len(cells_on(ladder, track, at)) < block_size)
    ended_at_top = EndedBy.TOP if fitting == len(rungs) else EndedBy.CONTEXT
    return SearchRule(rungs[0], rungs[fitting - 1], block_size, precision, ended_at_top)


class ChosenRows:
    """The rows that a folder's searches have chosen. `run.json` has a count for each cell and round."""

    def __init__(self, ladder: Ladder, folder: RunFolder) -> None:
        self._ladder, self._folder = ladder, folder
        self.rounds: list[list[Place]] = []
        self._counts = Counter[str]()
        try:
            for counts in folder.manifest.get("rounds", []):
                self._add(self._cells(Counter(counts)))
        except (TypeError, AttributeError):
            raise InputError(f"the rounds in {folder.path} are not as a run wrote them") from None

    def on(self, track: Track) -> list[list[Place]]:
        rounds = [[place for place in places if place[0].track == track] for places in self.rounds]
        return [places for places in rounds if places]

    def choose(self, cells: Iterable[LadderCell]) -> list[Place]:
        """Records the next row of each cell, before it is asked."""
        places = self._add(cells)
        self._save()
        return places

    def complete(self, track: Track) -> None:
        """Chooses every row that has a saved response, and as many rows of each family at its rung."""
        saved = Counter[str]()
        for id_, _ in self._folder.responses().keys():  # noqa: SIM118 - not a dict
            if address := address_in(id_):
                saved[address.cell] = max(saved[address.cell], address.number + 1)
        wanted = Counter[str]()
        for label, count in (saved | self._counts).items():
            if (cell := self._ladder.cell_labelled(label)) and cell.track == track:
                wanted |= {each.label: count for each in cells_on(self._ladder, track, cell.rung)}
        self.choose(self._cells(wanted - self._counts))

    def drop(self, unsent: Sequence[Place]) -> list[Place]:
        """Takes back rows that were never sent. Only a cell's last rows can go, as counts are stored."""
        dropped = set()
        for cell, index in sorted(unsent, key=lambda place: -place[1]):
            if self._counts[cell.label] == index + 1:
                self._counts[cell.label] -= 1
                dropped.add((cell, index))
        self.rounds = [[place for place in each if place not in dropped] for each in self.rounds]
        self._save()
        return list(dropped)

    def end(self, track: Track, ended_by: EndedBy) -> None:
        record = {**dict(track), "ended_by": ended_by.value, "rounds": len(self.on(track))}
        searches = [*self._folder.manifest.get("searches", []), record]
        self._folder.update(searches=sorted(searches, key=lambda each: str(list(each.values()))))

    def _cells(self, counts: Counter[str]) -> list[LadderCell]:
        """A cell that the task no longer has is left out."""
        cells = {label: self._ladder.cell_labelled(label) for label in counts}
        return [cell for label in counts.elements() if (cell := cells[label])]

    def _add(self, cells: Iterable[LadderCell]) -> list[Place]:
        places = []
        for cell in cells:
            places.append((cell, self._counts[cell.label]))
            self._counts[cell.label] += 1
        self.rounds.append(places)
        return places

    def _save(self) -> None:
        rounds = [Counter(cell.label for cell, _ in places) for places in self.rounds if places]
        self._folder.update(rounds=rounds)


class Search:
    """Finds the horizon of one context and style."""

    def __init__(self, task: Task, ladder: Ladder, track: Track, chosen: ChosenRows) -> None:
        self._ladder, self._track, self._chosen = ladder, track, chosen
        self._rule = search_rule(ladder, track, task.settings.precision)
        self.name = describe_track(dict(track))

    def jobs(self) -> list[Job]:
        return [self._job(place) for places in self._chosen.on(self._track) for place in places]

    async def run(self, worker: Worker) -> None:
        self._chosen.complete(self._track)
        places = [place for places in self._chosen.on(self._track) for place in places]
        while True:
            await self._ask(worker, places)
            rounds = [self._points(worker, each) for each in self._chosen.on(self._track)]
            step = self._rule.next_round(rounds, self._too_long(worker))
            if worker.is_over_budget and not isinstance(step, EndedBy):
                step = EndedBy.BUDGET
            if rounds:
                estimate = estimate_horizon(point for points in rounds for point in points)
                state = f"ended by {step}" if isinstance(step, EndedBy) else f"round {len(rounds)}"
                worker.show(f"horizon {describe_horizon(estimate.as_summary())}, {state}")
            if isinstance(step, EndedBy):
                self._chosen.end(self._track, step)
                return
            blocks = {rung: cells_on(self._ladder, self._track, rung) for rung in set(step)}
            places = self._chosen.choose(cell for rung in step for cell in blocks[rung])

    async def _ask(self, worker: Worker, places: Sequence[Place]) -> None:
        """Failed rows are tried again before the next round is chosen."""
        pending = [self._job(place) for place in places]
        for attempt in range(1 + RETRIES_OF_A_ROUND):
            await worker.ask(pending, 0 if attempt else len(pending))
            pending = [job for job in pending if any(map(is_worth_a_retry, worker.samples(job)))]
        unsent = [
            place
            for place in places
            if all(each.status == Status.MISSING for each in worker.samples(self._job(place)))
        ]
        for place in self._chosen.drop(unsent) if unsent else ():
            worker.discard(self._job(place))

    def _job(self, place: Place) -> Job:
        cell, index = place
        return Job((cell.rung, index, cell.label), partial(self._ladder.row_in, cell, index))

    def _points(self, worker: Worker, places: Sequence[Place]) -> list[Point]:
        rows = [worker.samples(self._job(place)) for place in places]
        return list(ladder_points(self._ladder.kind, rows).values())

    def _too_long(self, worker: Worker) -> set[int]:
        return {job.key[0] for job in self.jobs() if any(map(is_too_long, worker.samples(job)))}


def is_too_long(sample: Sample) -> bool:
    return sample.reply.finish_reason in (TOO_LONG, NO_ROOM)


def is_worth_a_retry(sample: Sample) -> bool:
    return sample.status == Status.FAILED and not is_too_long(sample)
