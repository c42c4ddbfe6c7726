"""Takes the rows that a plan chooses through the renderer and the solver, several at a time."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, TypeVar

from logicbench.core.columns import Row
from logicbench.core.parallel import batches
from logicbench.core.terminal import progress
from logicbench.models.base import Model, Traffic, Unanswered
from logicbench.models.endpoint import RENDERER, ROLES, SOLVER
from logicbench.replies.messages import Output
from logicbench.report import write_report
from logicbench.results.folder import Results, write_summary
from logicbench.runs.asking import Asker
from logicbench.runs.attempts import Attempt
from logicbench.runs.folder import (
    REPORT,
    RunFolder,
    read_manifest,
    without_hidden_state,
    write_manifest,
)
from logicbench.runs.renderer import ModelRenderer, Renderer
from logicbench.runs.result import RunResult
from logicbench.runs.search import plan_for
from logicbench.runs.solver import Solver
from logicbench.runs.tally import Tally
from logicbench.runs.tasks import Task
from logicbench.runs.threads import CallingThread, together
from logicbench.scoring.scores import SKIPPED

T = TypeVar("T")


class Runner:
    """It keeps no row and no reply in memory, beyond those that are under way.

    A role that has no model gets only the responses that are saved.
    """

    def __init__(
        self,
        task: Task,
        folder: RunFolder,
        models: Mapping[str, Model],
        renderer: Renderer,
        traffic: Traffic,
    ) -> None:
        self._task, self._folder, self._traffic = task, folder, traffic
        self._manifest = read_manifest(folder.path)
        self._askers = {
            role: Asker(
                role,
                self._manifest[role],
                models.get(role),
                task.sampling[role],
                folder.outputs[role],
                traffic.notify,
            )
            for role in ROLES
        }
        self._renderer = renderer
        if RENDERER in models:
            name, asker = self._manifest[RENDERER]["model"], self._askers[RENDERER]
            self._renderer = ModelRenderer(name, asker, task.render_chunk_size, folder.rendered)
        self._solver = Solver(task, self._askers[SOLVER], folder.programs)
        self._plan = plan_for(task, self._askers[SOLVER].ledger, traffic.notify)
        self._plan.may_send = SOLVER in models
        self._batch_size = models[SOLVER].batch_size if SOLVER in models else 1
        self._tally = Tally(task, folder.path)
        # Making a long row, or grading a long reply, must not keep a response from being saved.
        self._side_thread = ThreadPoolExecutor(1)
        self._advance: Callable[[int], object] = lambda _: None
        self._work: asyncio.Task[None] | None = None

    def run(self, thread: CallingThread) -> RunResult:
        """Raises whatever stopped the run, once all that was paid for is saved."""
        with closing(self._tally):
            with self._side_thread, progress("rows", self._plan.total) as self._advance:
                thread.serve(self._run(), self._interrupt)
            served_as = {role: sorted(asker.served_as) for role, asker in self._askers.items()}
            write_manifest(self._folder.path, self._manifest | {"served_as": served_as})
            if self._traffic.stopped_by:
                raise self._traffic.stopped_by
            self._tally.write_results()
        return self._result()

    def _result(self) -> RunResult:
        path, label = self._folder.path, self._manifest.get("label")
        summary = self._tally.summary(self._manifest, self._askers) | self._plan.summary()
        write_summary(path, label or path.resolve().name, summary | {"label": label})
        write_report([path], path / REPORT)
        unfinished = self._tally.unfinished(self._askers[SOLVER].ledger.total.responses > 0)
        return RunResult(Results.open(path).summary, path, unfinished, self._task.source.kind)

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
