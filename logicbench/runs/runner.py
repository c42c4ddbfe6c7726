"""Takes the rows that a plan chooses to their samples, several rows at a time."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from logicbench.configs import CONFIGS
from logicbench.configs.ladder import Ladder
from logicbench.core.columns import Row, optional
from logicbench.core.errors import InputError
from logicbench.core.files import json_line
from logicbench.core.parallel import batches
from logicbench.core.terminal import StatusLine
from logicbench.models.base import Request
from logicbench.models.endpoint import CHAT, COMPLETIONS, SOLVER, describe_model
from logicbench.models.session import Session, Stopped, gather
from logicbench.replies.reply import Usage
from logicbench.results.folder import write_samples, write_summary
from logicbench.results.grading import explained, grade, make_sample, replies_in, row_info
from logicbench.results.result import Result
from logicbench.runs.budget import Account, Ledger, describe_spending
from logicbench.runs.client import Client, Connection
from logicbench.runs.folder import RunFolder, without_hidden_state
from logicbench.runs.modes import Graded, Mode, ReasonedMode
from logicbench.runs.plans import Job, Plan, plans_for
from logicbench.runs.programs.mode import ProgramMode
from logicbench.runs.search import EndedBy
from logicbench.runs.settings import ASP, REASONED
from logicbench.runs.tasks import Task
from logicbench.runs.wording import NotWorded, Wording
from logicbench.scoring.ladders import rung_of
from logicbench.scoring.sample import RowSamples, Sample
from logicbench.scoring.signature import digest


def open_mode(task: Task, api_style: str | None = None, folder: RunFolder | None = None) -> Mode:
    as_document = api_style == COMPLETIONS
    if task.settings.mode == ASP:
        return ProgramMode(task, folder, as_document=as_document)
    mode = ReasonedMode if task.settings.mode == REASONED else Mode
    return mode(task, as_document=as_document)


class SampleStore:
    """Holds whole samples in a temporary file, and only their abridged copies in memory."""

    class _Stored(NamedTuple):
        abridged: list[Sample]
        offset: int

    def __init__(self, folder: Path | None) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 - until `close`
        self.rows: dict[tuple[Any, ...], SampleStore._Stored] = {}

    def put(self, key: tuple[Any, ...], samples: Sequence[Sample]) -> None:
        offset = self._file.seek(0, 2)
        self._file.write(json_line([sample.to_json() for sample in samples]).encode())
        self.rows[key] = self._Stored([sample.abridged() for sample in samples], offset)

    def __iter__(self) -> Iterator[Sample]:
        for key in sorted(self.rows):
            self._file.seek(self.rows[key].offset)
            yield from map(Sample.from_json, json.loads(self._file.readline()))

    def close(self) -> None:
        self._file.close()


class Runner:
    """One run in one folder. With no connection, it grades only the responses that are saved."""

    def __init__(
        self,
        task: Task,
        folder: RunFolder,
        wording: Wording,
        session: Session,
        connection: Connection | None = None,
    ) -> None:
        self.task, self.folder, self.session = task, folder, session
        self._wording = wording
        self._mode = open_mode(task, folder.manifest[SOLVER].get("api_style"), folder)
        self.client = Client(SOLVER, folder, task.sampling, task.settings.price, connection)
        self.batch_size = connection.model.batch_size if connection else 1
        self.store = SampleStore(None if folder.is_read_only else folder.path)
        self._sizes: dict[str, dict[str, int]] = defaultdict(dict)
        self._workers: list[tuple[Plan, _Worker]] = []
        wording.open(folder, session)

    def join(self, ledger: Ledger, expected: Usage | None = None) -> None:
        """Puts the run under a budget. A grid that shares one says what it has still to spend."""
        ledger.charge(self.client.usage)
        plans = plans_for(self.task, self.folder)
        for plan in plans:
            name = self.task.source.name + (
                f", {plan.name}" if len(plans) > 1 and plan.name else ""
            )
            self._workers.append((plan, _Worker(self, ledger.open_account(expected), name)))
        self._ledger = ledger

    async def run(self) -> None:
        try:
            await gather(worker.follow(plan) for plan, worker in self._workers)
        finally:
            await self._wording.close()

    async def replay(self) -> None:
        worker = _Worker(self, Ledger(None).open_account(), None)
        for plan in plans_for(self.task, self.folder):
            await worker.ask(plan.jobs(), 0)

    def close(self) -> None:
        self.store.close()
        for _, worker in self._workers:
            worker.close()

    async def make(self, job: Job) -> dict[str, Any]:
        skeleton = await self.session.compute(job.make)
        if self._stores_rows and not self.folder.skeletons.has(skeleton["id"]):
            self.folder.skeletons.add(skeleton)
        return without_hidden_state(skeleton)

    async def prepare(self, job: Job) -> tuple[Row, Sequence[Request]] | None:
        """The row as the solver will see it, and its requests. None if it could not be worded."""
        row = await self.make(job)
        try:
            row = await self._wording.word(row)
        except NotWorded as error:
            count = self.task.settings.samples * self.task.sampling.choices
            failed = Graded(error.reply, grade(row, error.reply))
            await self.session.compute(self._keep, job, row, [failed] * count)
            return None
        if self._stores_rows and not self.folder.rendered.has(row["id"]):
            self.folder.rendered.add(row)
        return row, await self.session.compute(self._mode.requests, row)

    async def solve(
        self, job: Job, row: Row, requests: Sequence[Request], account: Account
    ) -> None:
        ask = partial(self.client.ask, row, account)

        async def choices(request: Request) -> list[Graded]:
            replies = [inner for reply in await ask(request) for inner in replies_in(row, reply)]
            return await gather(
                self._mode.finish(row, request, choice, reply, ask, self.session)
                for choice, reply in enumerate(replies)
            )

        graded = [each for some in await gather(map(choices, requests)) for each in some]
        await self.session.compute(self._keep, job, row, graded)

    @property
    def _stores_rows(self) -> bool:
        return not (self.folder.is_read_only or isinstance(self.task.source, Ladder))

    def _keep(self, job: Job, row: Row, graded: Sequence[Graded]) -> None:
        info, with_prompt = row_info(row), not isinstance(self.task.source, Ladder)
        samples = [
            replace(make_sample(row, info, number, reply, score), extras=extras)
            for number, (reply, score, extras) in enumerate(graded)
        ]
        self.store.put(job.key, [explained(row, each, with_prompt=with_prompt) for each in samples])
        for key, column in self.task.source.kind.sizes.items():
            if (size := optional(row, column)) is not None:
                self._sizes[key][info.id] = size

    def write_results(self, out: Path, samples: Iterable[Sample]) -> Result:
        if not self.store.rows:
            refused = [worker.account.refused for _, worker in self._workers]
            if needed := max(filter(None, refused), default=None):
                raise InputError(
                    f"the budget is too small: one request may take {self._ledger.budget.describe(needed)}; "
                    "raise the budget, or set max_tokens"
                )
            raise InputError(f"{self.folder.path} has no rows yet; run again to ask for some")
        kept = write_samples(out, samples)
        recorded = self._recorded(kept)
        served_as = {SOLVER: sorted(self.client.served_as), **recorded.pop("served_as", {})}
        result = Result(out, kept, recorded, out)
        write_summary(out, result.summary)
        self.folder.update(served_as=served_as, finished=True)
        return result

    def _recorded(self, samples: Sequence[Sample]) -> dict[str, Any]:
        """What the summary holds beyond the figures of its samples."""
        source, manifest, usage = self.task.source, self.folder.manifest, self.client.usage
        stored_task = json.loads(json.dumps(manifest["task"]))  # with lists in place of tuples
        recorded = {
            "config": source.name if source.name in CONFIGS else None,
            "label": manifest.get("label"),
            "solver": describe_model(manifest[SOLVER]),
            "request_settings": self._request_settings(),
            "scale": {key: stored_task.get(key) for key in source.identity()},
            **self._wording.summary(),
            **self._mode.summary(samples),
            "cost_usd": usage.cost,
        }
        recorded["tokens"] = {SOLVER: usage.as_summary(), **recorded.get("tokens", {})}
        recorded["warnings"] = [*self._warnings(), *recorded.get("warnings", ())]
        for key, by_id in self._sizes.items():
            sizes = [by_id[id_] for id_ in {sample.row.id for sample in samples} & by_id.keys()]
            recorded[key] = {"mean": fmean(sizes), "min": min(sizes), "max": max(sizes)}
        if source.kind.rung:
            solved = [sample for sample in samples if sample.score.solved]
            steps = sum(rung_of(source.kind, [sample]) for sample in solved)
            tokens = sum(sample.reply.usage.output for sample in solved)
            recorded["output_tokens_per_solved_step"] = tokens / steps if steps else None
        if searches := manifest.get("searches"):
            endings = [each["ended_by"] for each in searches]
            recorded["ended_by"] = min(endings, key=lambda ending: ending == EndedBy.PRECISION)
            recorded["searches"] = searches
        return recorded

    def _warnings(self) -> Iterator[str]:
        yield from self.client.warnings()
        budget = self.task.settings.budget
        if budget and (spent := budget.amount(self.client.usage)) > budget.limit:
            yield (
                f"this folder has spent {budget.describe(spent)}, which is over its budget of "
                f"{budget.describe(budget.limit)}"
            )

    def _request_settings(self) -> dict[str, str]:
        """All that shapes a request to the solver. A setting at its default is left out."""
        settings, sampling = self.task.settings, self.task.sampling
        solver = self.folder.manifest[SOLVER]
        extra, thinking = (
            json.dumps(sampling.extra_body, sort_keys=True),
            solver.get("enable_thinking"),
        )
        fields = {
            "mode": settings.mode,
            **self._mode.settings(),
            "shots": settings.shots or None,
            "system": settings.system and digest(settings.system, 8),
            "max_tokens": sampling.max_tokens,
            "temperature": None if sampling.temperature is None else f"{sampling.temperature:g}",
            "reasoning_effort": sampling.reasoning_effort,
            "extra_body": digest(extra, 8) if sampling.extra_body else None,
            "thinking": None if thinking is None else str(thinking).lower(),
            "api_style": None if solver.get("api_style") == CHAT else solver.get("api_style"),
            "protocol": settings.protocol,
        }
        return {name: str(value) for name, value in fields.items() if value is not None}


class _Worker:
    """Asks for one plan's rows, on its own account, and shows its progress."""

    def __init__(self, runner: Runner, account: Account, name: str | None) -> None:
        self._runner, self.account, self._name = runner, account, name
        self._line = StatusLine(f"{name}: starting") if name else None
        self._state = "running"
        self._done = set[tuple[Any, ...]]()
        self._chosen = 0

    async def follow(self, plan: Plan) -> None:
        try:
            await plan.run(self)
        except Exception as error:  # noqa: BLE001 - raised again once the others are saved
            self._runner.session.stop(error)
        finally:
            await self.account.close()

    async def ask(self, jobs: Iterable[Job], count: int) -> None:
        """`count` says how many of the jobs are new."""
        self._chosen += count
        session, waiting = self._runner.session, batches(jobs, self._runner.batch_size)
        await gather(self._ask_batches(waiting) for _ in range(session.concurrency))
        session.check_running()

    async def _ask_batches(self, waiting: Iterator[Sequence[Job]]) -> None:
        runner = self._runner
        for jobs in waiting:
            try:
                runner.session.check_running()
                # The rows of a batch are all made first, so that their requests leave together.
                prepared = zip(jobs, await gather(map(runner.prepare, jobs)), strict=True)
                await gather(runner.solve(job, *row, self.account) for job, row in prepared if row)
            except Stopped:
                return
            except Exception as error:  # noqa: BLE001 - raised again once the others are saved
                runner.session.stop(error)
                return
            self._done.update(job.key for job in jobs)
            self._refresh()

    def samples(self, job: Job) -> RowSamples:
        return self._runner.store.rows[job.key].abridged

    def discard(self, job: Job) -> None:
        del self._runner.store.rows[job.key]
        self._done.discard(job.key)
        self._chosen -= 1

    @property
    def is_over_budget(self) -> bool:
        return self.account.refused is not None

    def show(self, state: str) -> None:
        self._state = state
        self._refresh(is_milestone=True)

    def close(self) -> None:
        if self._line:
            self._line.close()

    def _refresh(self, is_milestone: bool = False) -> None:
        if self._line:
            rows = f"{len(self._done):,} of {self._chosen:,} rows"
            text = f"{self._name}: {self._state}; {rows}, {describe_spending(self.account.usage)}"
            self._line.show(text, is_milestone=is_milestone)
