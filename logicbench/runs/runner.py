"""Takes the rows that a plan chooses through the renderer and the solver, several at a time."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from logicbench.core.columns import Row
from logicbench.core.parallel import batches
from logicbench.core.terminal import progress
from logicbench.models.base import Traffic, Unanswered
from logicbench.models.endpoint import SOLVER
from logicbench.replies.responses import Output
from logicbench.runs.asking import Asker
from logicbench.runs.attempts import Attempt
from logicbench.runs.folder import RunFolder, without_hidden_state
from logicbench.runs.plans import Plan
from logicbench.runs.renderer import Renderer
from logicbench.runs.solver import Solver
from logicbench.runs.tally import Tally
from logicbench.runs.tasks import Task
from logicbench.runs.threads import CallingThread, together
from logicbench.scoring.scores import SKIPPED

T = TypeVar("T")


class Runner:
    """It keeps no row and no reply in memory, beyond those that are under way."""

    def __init__(
        self,
        task: Task,
        plan: Plan,
        folder: RunFolder,
        renderer: Renderer,
        askers: Mapping[str, Asker],
        tally: Tally,
        traffic: Traffic,
    ) -> None:
        self._plan, self._folder, self._renderer = plan, folder, renderer
        self._askers, self._tally, self._traffic = askers, tally, traffic
        self._solver = Solver(task, askers[SOLVER], folder.programs)
        model = askers[SOLVER].model
        self._batch_size = model.batch_size if model else 1
        # Making a long row, or grading a long reply, must not keep a response from being saved.
        self._side_thread = ThreadPoolExecutor(1)
        self._advance: Callable[[int], object] = lambda _: None
        self._work: asyncio.Task[None] | None = None

    def run(self, thread: CallingThread) -> None:
        """Raises whatever stopped the run, once all that was paid for is saved."""
        with self._side_thread, progress("rows", self._plan.total) as self._advance:
            thread.serve(self._run(), self._interrupt)
        if self._traffic.stopped_by:
            raise self._traffic.stopped_by

    def _interrupt(self) -> None:
        # `timeout` and other launchers send one signal twice, which must not give anything up.
        if self._work and self._traffic.has_explained_wait:
            self._work.cancel()
        self._traffic.stop(KeyboardInterrupt())

    async def _run(self) -> None:
        models = [asker.model for asker in self._askers.values() if asker.model]
        self._work = asyncio.create_task(self._follow_plan())
        try:
            await self._work
        except asyncio.CancelledError:
            self._traffic.stop(KeyboardInterrupt())
        finally:
            for model in models:
                await model.close()

    async def _follow_plan(self) -> None:
        for positions in self._plan.rounds():
            if not self._plan.may_send:
                self._askers[SOLVER].model = None
            waiting = batches(positions, self._batch_size)
            await together(self._ask_all(waiting) for _ in range(self._traffic.concurrency))
            if self._traffic.stopped_by:
                return
        self._askers[SOLVER].model = None
        for position, why in self._plan.skipped():
            if self._traffic.stopped_by:
                return
            await self._skip(position, why)

    async def _ask_all(self, waiting: Iterator[Sequence[int]]) -> None:
        for positions in waiting:
            if self._traffic.stopped_by:
                return
            try:
                # The rows of a batch are all made first, so that their requests leave together.
                rows = await together(map(self._make, positions))
                await together(map(self._ask, positions, rows))
            except Exception as error:  # noqa: BLE001 - raised again once the others are saved
                self._traffic.stop(error)

    async def _make(self, position: int) -> dict[str, Any]:
        skeleton = await self._aside(self._plan.skeleton, position)
        if not self._folder.skeletons.has(skeleton["id"]):
            self._folder.skeletons.add(skeleton)
        return without_hidden_state(skeleton)

    async def _ask(self, position: int, row: Row) -> None:
        try:
            row = await self._renderer.render(row)
        except Unanswered as reason:
            attempts = self._solver.all_failed(reason)
        else:
            if not self._folder.rendered.has(row["id"]):
                self._folder.rendered.add(row)
            attempts = await self._solver.solve(row)
        if not self._traffic.stopped_by:
            self._plan.record(position, await self._aside(self._tally.add, position, row, attempts))
            self._advance(1)

    async def _skip(self, position: int, why: str) -> None:
        """The row is made for its id alone, which holds a hash of its prompt, and is not stored.

        A reply that an earlier run got for it still counts.
        """
        row = await self._aside(self._plan.skeleton, position)
        skipped = Attempt(Output(None, SKIPPED, why))
        attempts = [skipped if each.failed else each for each in await self._solver.solve(row)]
        await self._aside(self._tally.add, position, row, attempts)
        self._advance(1)

    async def _aside(self, work: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.wrap_future(self._side_thread.submit(work, *arguments))
