"""Takes one row from its skeleton to the solver's attempts at it."""

import asyncio
import os
from functools import partial
from typing import Any

from logicbench.core.columns import Row
from logicbench.replies.responses import FAILED, Output
from logicbench.results.grading import prompt
from logicbench.runs.asking import Asker, Messages, Question, Send, Unanswered
from logicbench.runs.attempts import Attempt, request_name
from logicbench.runs.folder import RunFolder
from logicbench.runs.programs import follow_program, program_prompt
from logicbench.runs.renderer import Rendering
from logicbench.runs.roles import RENDERER, SOLVER
from logicbench.runs.sandbox import run_program
from logicbench.runs.tasks import ASP, TEMPLATE, Task
from logicbench.runs.together import together


def first_messages(row: Row, task: Task) -> Messages:
    question = {"role": "user", "content": program_prompt(row) if task.mode == ASP else prompt(row)}
    return [{"role": "system", "content": task.system}, question] if task.system else [question]


class Solver:
    """A resumed run takes the same steps as a new one, and finds the earlier ones in the journals.

    Without `send` it asks for nothing, and so tells what has come of a row so far.
    """

    def __init__(
        self, task: Task, folder: RunFolder, lender: RunFolder | None, send: Send | None = None
    ) -> None:
        self._task, self._folder, self._lender = task, folder, lender
        self._asker = Asker(folder, task.sampling, send)
        self._renderer = folder.manifest()[RENDERER]
        self._cores = asyncio.Semaphore(os.cpu_count() or 1)

    async def solve(self, row: Row) -> tuple[Row, list[Attempt]]:
        """The row as the solver saw it, and an attempt for each sample and each choice."""
        samples = range(self._task.samples)
        try:
            row = await self._rendered(row)
        except Unanswered as reason:
            return row, [attempt for _ in samples for attempt in self._all_failed(reason)]
        found = await together(self._sample(row, sample) for sample in samples)
        return row, [attempt for attempts in found for attempt in attempts]

    async def _rendered(self, row: Row) -> Row:
        if saved := self._folder.rendered.get(row["id"]):
            return saved
        if self._lender:
            rendered = dict(self._lender.rendered.get(row["id"]) or {})
        elif self._task.renderer == TEMPLATE:
            rendered = {**row, "renderer": row.get("renderer") or TEMPLATE}
        else:
            rendering = Rendering(row, self._task.render_chunk_size)
            retold = await rendering.render(partial(self._asker.ask, RENDERER, row["id"]))
            rendered = {**row, **retold, "renderer": self._renderer["model"]}
        self._folder.rendered.add(rendered)
        return rendered

    async def _sample(self, row: Row, sample: int) -> list[Attempt]:
        wants_program = self._task.mode == ASP
        name = request_name("program" if wants_program else "answer", sample)
        question = Question(name, first_messages(row, self._task), one_choice=False)
        try:
            outputs = await self._asker.ask(SOLVER, row["id"], question)
        except Unanswered as reason:
            return self._all_failed(reason)
        if not wants_program:
            return [Attempt(output, output_tokens=output.output_tokens) for output in outputs]
        return await together(
            self._follow(row, question, output, sample, choice)
            for choice, output in enumerate(outputs)
        )

    async def _follow(
        self, row: Row, question: Question, output: Output, sample: int, choice: int
    ) -> Attempt:
        try:
            return await follow_program(
                row,
                question,
                output,
                sample=sample,
                choice=choice,
                ask=partial(self._asker.ask, SOLVER, row["id"]),
                execute=partial(self._execute, row["id"]),
                repair_rounds=self._task.repair_rounds,
            )
        except Unanswered as reason:
            return _failed(reason)

    async def _execute(self, id_: str, request: str, program: str) -> dict[str, Any]:
        """Results are saved too: near a limit, a second run of a program might end otherwise."""
        saved = self._folder.programs.get(id_, request)
        if saved is None or saved["program"] != program:
            limits = (self._task.program_seconds, self._task.program_megabytes)
            async with self._cores:
                result = await asyncio.to_thread(run_program, program, *limits)
            saved = {"id": id_, "request": request, "program": program, **result}
            self._folder.programs.add(saved)
        return saved

    def _all_failed(self, reason: Unanswered) -> list[Attempt]:
        """One for each choice that the request would have brought."""
        return [_failed(reason) for _ in range(self._task.sampling[SOLVER].choices)]


def _failed(reason: Unanswered) -> Attempt:
    return Attempt(Output(None, FAILED, str(reason)), too_long=reason.too_long)
