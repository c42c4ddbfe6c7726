"""Takes one row to the solver's attempts at it."""

import asyncio
import os
from functools import partial
from typing import Any

from logicbench.core.columns import Row
from logicbench.models.base import Messages, Request, Unanswered
from logicbench.models.endpoint import SOLVER
from logicbench.replies.messages import FAILED, Output
from logicbench.results.grading import prompt, samples_in
from logicbench.runs.asking import Asker
from logicbench.runs.attempts import Attempt, request_name
from logicbench.runs.journal import Journal
from logicbench.runs.programs import follow_program, program_prompt
from logicbench.runs.sandbox import run_program
from logicbench.runs.tasks import ASP, REASONED, Task
from logicbench.runs.threads import together

_REASON_FIRST = (
    "One change to that format: first reason step by step, and only then end your reply with the "
    "answer, in the form given above."
)


def first_messages(row: Row, task: Task) -> Messages:
    text = program_prompt(row) if task.mode == ASP else prompt(row)
    if task.mode == REASONED:
        text += f"\n\n{_REASON_FIRST}"
    question = {"role": "user", "content": text}
    return [{"role": "system", "content": task.system}, question] if task.system else [question]


def first_request(row: Row, task: Task, sample: int) -> Request:
    name = request_name("program" if task.mode == ASP else "answer", sample)
    return Request(name, first_messages(row, task), one_choice=False, sample=sample)


class Solver:
    """A resumed run takes the same steps as a new one, and finds the earlier ones in the journals."""

    def __init__(self, task: Task, asker: Asker, programs: Journal) -> None:
        self._task, self._asker, self._programs = task, asker, programs
        self._cores = asyncio.Semaphore(os.cpu_count() or 1)

    async def solve(self, row: Row) -> list[Attempt]:
        """An attempt for each sample and each choice."""
        found = await together(self._sample(row, sample) for sample in range(self._task.samples))
        return [attempt for attempts in found for attempt in attempts]

    def all_failed(self, reason: Unanswered) -> list[Attempt]:
        return [_failed(reason)] * self._task.samples * self._task.sampling[SOLVER].choices

    async def _sample(self, row: Row, sample: int) -> list[Attempt]:
        request = first_request(row, self._task, sample)
        try:
            outputs = await self._asker.ask(row["id"], request)
        except Unanswered as reason:
            return [_failed(reason)] * self._task.sampling[SOLVER].choices
        if self._task.mode == ASP:
            return await together(
                self._follow(row, request, output, sample, choice)
                for choice, output in enumerate(outputs)
            )
        choices = [choice for output in outputs for choice in samples_in(row, output)]
        return [
            Attempt(choice, choice.output_tokens, is_reasoned=self._task.mode == REASONED)
            for choice in choices
        ]

    async def _follow(
        self, row: Row, request: Request, output: Output, sample: int, choice: int
    ) -> Attempt:
        try:
            return await follow_program(
                row,
                request,
                output,
                sample=sample,
                choice=choice,
                ask=partial(self._asker.ask, row["id"]),
                execute=partial(self._execute, row["id"]),
                task=self._task,
            )
        except Unanswered as reason:
            return _failed(reason)

    async def _execute(self, id_: str, request: str, program: str) -> dict[str, Any]:
        """Results are saved too: near a limit, a second run of a program might end otherwise."""
        saved = self._programs.get(id_, request)
        if saved is None or saved["program"] != program:
            limits = (self._task.program_seconds, self._task.program_megabytes)
            async with self._cores:
                result = await asyncio.to_thread(run_program, program, *limits)
            saved = {"id": id_, "request": request, "program": program, **result}
            self._programs.add(saved)
        return saved


def _failed(reason: Unanswered) -> Attempt:
    return Attempt(Output(None, FAILED, str(reason)), ending=reason.ending)
