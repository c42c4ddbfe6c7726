"""Works through a run's rows, several at a time."""

import asyncio
import contextlib
import os
import signal
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from logicbench.core.progress import progress
from logicbench.core.rows import Row
from logicbench.runs.asking import Asker, Unanswered
from logicbench.runs.endpoint import Endpoint
from logicbench.runs.folder import RunFolder
from logicbench.runs.renderer import Rendering
from logicbench.runs.roles import RENDERER, SOLVER, Role
from logicbench.runs.sandbox import run_program
from logicbench.runs.solving import Attempt, no_answer, solve_by_program, solve_directly
from logicbench.runs.tasks import TEMPLATE, Task


class Runner:
    """A resumed run takes the same path as a new one, and finds its earlier steps in the journals."""

    def __init__(
        self,
        task: Task,
        roles: Mapping[str, Role],
        folder: RunFolder,
        lender: RunFolder | None,
        concurrency: int,
        notify: Callable[[str], None],
    ) -> None:
        self._task, self._roles, self._folder, self._lender, self._concurrency = (
            task,
            roles,
            folder,
            lender,
            concurrency,
        )
        self._endpoints = {
            name: Endpoint(role, task.sampling[name]) for name, role in roles.items()
        }
        self._asker = Asker(self._endpoints, folder.outputs, concurrency, notify)
        self._cores = asyncio.Semaphore(os.cpu_count() or 1)
        self._attempts: dict[str, Attempt] = {}

    def run(self) -> dict[str, Attempt]:
        """Each row's attempt, by id. Raises whatever stopped the run, once all that was paid for is saved."""
        with progress("rows", self._task.source.count) as advance:
            asyncio.run(self._run(advance))
        if self._asker.stopped_by:
            raise self._asker.stopped_by
        return self._attempts

    async def _run(self, advance: Callable[[int], object]) -> None:
        rows, loop = self._folder.rows(), asyncio.get_running_loop()
        work = asyncio.gather(*(self._work(rows, advance) for _ in range(self._concurrency)))

        def interrupt() -> None:
            work.cancel() if self._asker.stopped_by else self._asker.stop(KeyboardInterrupt())

        with contextlib.suppress(
            NotImplementedError, RuntimeError
        ):  # Windows, or not the main thread
            loop.add_signal_handler(signal.SIGINT, interrupt)
        try:
            await work
        except asyncio.CancelledError:
            self._asker.stop(KeyboardInterrupt())
        finally:
            for endpoint in self._endpoints.values():
                await endpoint.client.close()

    async def _work(self, rows: Iterator[Row], advance: Callable[[int], object]) -> None:
        while self._asker.stopped_by is None and (row := next(rows, None)):
            try:
                self._attempts[row["id"]] = await self._solve(await self._rendered(row))
            except Unanswered as reason:
                self._attempts[row["id"]] = no_answer(row, None, "failed", str(reason))
            except Exception as error:  # noqa: BLE001 - raised again once the other requests are saved
                self._asker.stop(error)
            advance(1)
            await asyncio.sleep(0)  # saved steps never wait, and would keep Ctrl-C out

    async def _rendered(self, row: Row) -> Row:
        if saved := self._folder.rendered.get(row["id"]):
            return saved
        if self._lender:
            rendered = dict(self._lender.rendered.get(row["id"]) or {})
        elif self._task.renderer == TEMPLATE:
            rendered = {**row, "renderer": TEMPLATE}
        else:
            text = await Rendering(row, self._task.render_chunk_size).render(
                partial(self._asker.ask, RENDERER, row["id"])
            )
            rendered = {**row, **text, "renderer": self._roles[RENDERER].model}
        self._folder.rendered.add(rendered)
        return rendered

    async def _solve(self, row: Row) -> Attempt:
        ask = partial(self._asker.ask, SOLVER, row["id"])
        if self._task.mode == "direct":
            return await solve_directly(row, ask)
        return await solve_by_program(
            row, ask, partial(self._execute, row["id"]), self._task.repair_rounds
        )

    async def _execute(self, id_: str, request: str, program: str) -> dict[str, Any]:
        """Results are saved too: near a limit, a second run of a program might end otherwise."""
        saved = self._folder.programs.get(id_, request)
        if saved is None or saved["program"] != program:
            async with self._cores:
                result = await asyncio.to_thread(
                    run_program, program, self._task.program_seconds, self._task.program_megabytes
                )
            self._folder.programs.add(
                saved := {"id": id_, "request": request, "program": program, **result}
            )
        return saved
