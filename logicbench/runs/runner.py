"""Asks about a run's rows, several at a time, and on a ladder from the lowest rung up."""

import asyncio
import contextlib
import signal
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from logicbench.core.errors import InputError
from logicbench.core.terminal import progress
from logicbench.runs.cautions import moved
from logicbench.runs.climbing import Rung, Stop, place_of, reason_to_stop
from logicbench.runs.endpoint import Endpoint
from logicbench.runs.folder import RunFolder
from logicbench.runs.roles import Role
from logicbench.runs.sending import Sender
from logicbench.runs.solving import Solver
from logicbench.runs.tasks import Task
from logicbench.runs.together import together

_SPARE_FILES = 300  # for idle connections, journals, child processes and Python's own


class Runner:
    """It keeps no reply: all are in the folder, from which the tally scores them."""

    def __init__(
        self,
        task: Task,
        roles: Mapping[str, Role],
        folder: RunFolder,
        lender: RunFolder | None,
        concurrency: int,
        notify: Callable[[str], None],
    ) -> None:
        _allow_open_files(concurrency)
        self._task, self._kind, self._folder = task, task.source.kind, folder
        self._concurrency, self._notify = concurrency, notify
        self._endpoints = {
            name: Endpoint(role, task.sampling[name], notify) for name, role in roles.items()
        }
        self._sender = Sender(self._endpoints, folder, concurrency, notify)
        self._solver = Solver(task, folder, lender, self._sender.send)
        self._row_slots = asyncio.Semaphore(concurrency)
        # Grading a long reply must not keep another from being saved.
        self._grader = ThreadPoolExecutor(1)
        self._advance: Callable[[int], object] = lambda _: None
        self._stops: dict[str, Stop] = {}

    def run(self) -> dict[str, Stop]:
        """The tracks that stopped below their top.

        Raises whatever stopped the whole run, once all that was paid for is saved.
        """
        for name, endpoint in self._endpoints.items():
            earlier = (entry.get("address") for entry in self._folder.responses(name))
            if caution := moved(endpoint.role, filter(None, earlier)):
                self._notify(f"Warning: {caution}.")
        tracks = self._tracks()
        with self._grader, progress("rows", self._task.source.count) as self._advance:
            asyncio.run(self._run(tracks))
        if self._sender.stopped_by:
            raise self._sender.stopped_by
        return {track: self._stops[track] for track in tracks if track in self._stops}

    def _tracks(self) -> Mapping[str, Mapping[int, list[int]]]:
        """Where in the folder each row is, by track and rung."""
        tracks: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for offset, row in self._folder.rows_with_offsets():
            track, rung = place_of(self._kind, row)
            tracks[track][rung].append(offset)
        return tracks

    async def _run(self, tracks: Mapping[str, Mapping[int, list[int]]]) -> None:
        climbs = (self._climb(track, rungs) for track, rungs in tracks.items())
        work = asyncio.ensure_future(together(climbs))

        def interrupt() -> None:
            # `timeout` and other launchers send one signal twice, which must not give anything up.
            if self._sender.has_explained_wait:
                work.cancel()
            else:
                self._sender.stop(KeyboardInterrupt())

        # Windows has no such handlers, and neither has any thread but the main one.
        with contextlib.suppress(NotImplementedError, RuntimeError):
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, interrupt)
        try:
            await work
        except asyncio.CancelledError:
            self._sender.stop(KeyboardInterrupt())
        finally:
            for endpoint in self._endpoints.values():
                await endpoint.close()

    async def _climb(self, track: str, rungs: Mapping[int, Sequence[int]]) -> None:
        below = None
        for height in sorted(rungs):
            if track in self._stops:
                self._advance(len(rungs[height]))
                continue
            rung = await self._ask_rung(rungs[height])
            if self._sender.stopped_by or not self._kind.rung:
                return
            self._report(track, height, rung)
            reason = reason_to_stop(below, rung)
            if reason and not self._task.all_rungs and height < max(rungs):
                self._stops[track] = Stop(height, reason)
            below = rung

    def _report(self, track: str, height: int, rung: Rung) -> None:
        note = f"{track}, {self._kind.rung} {height:,}: {rung.solved:,} of {rung.samples:,} solved"
        if rung.failed:
            note += f", {rung.failed:,} failed"
        if rung.too_long:
            note += f", {rung.too_long:,} too long"
        self._notify(note)

    async def _ask_rung(self, offsets: Sequence[int]) -> Rung:
        rung, waiting = Rung(), iter(offsets)
        workers = min(self._concurrency, len(offsets))
        await together(self._work(waiting, rung) for _ in range(workers))
        return rung

    async def _work(self, waiting: Iterator[int], rung: Rung) -> None:
        for offset in waiting:
            async with self._row_slots:
                if self._sender.stopped_by:
                    return
                try:
                    await self._ask_row(offset, rung)
                except Exception as error:  # noqa: BLE001 - raised again once the others are saved
                    self._sender.stop(error)
            self._advance(1)

    async def _ask_row(self, offset: int, rung: Rung) -> None:
        row, attempts = await self._solver.solve(self._folder.row_at(offset))
        if not self._kind.rung:
            return
        for attempt in attempts:
            rung.samples += 1
            if attempt.too_long:
                rung.too_long += 1
            elif attempt.failed:
                rung.failed += 1
            else:
                score = await asyncio.wrap_future(self._grader.submit(attempt.grade, row))
                rung.solved += score.solved


def _allow_open_files(concurrency: int) -> None:
    """Each request holds a socket. With none to spare, a response could not be saved."""
    if sys.platform == "win32":
        return
    import resource

    needed = concurrency + min(_SPARE_FILES, 2 * concurrency + 100)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
    except (ValueError, OSError):
        raise InputError(
            f"--concurrency {concurrency} needs {needed} open files, and this system allows {hard}"
        ) from None
