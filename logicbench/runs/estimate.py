"""What a run would send and cost, without sending anything."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean, median
from typing import Any

from logicbench.configs.ladder import Ladder, address_in
from logicbench.core.columns import Row, optional
from logicbench.core.terminal import counted, progress, table
from logicbench.models.base import Request, Response, estimate_tokens
from logicbench.models.endpoint import RENDERER, SOLVER
from logicbench.results.folder import SUMMARY, Results
from logicbench.runs.asking import Asker
from logicbench.runs.folder import MANIFEST, RunFolder, conflicts_with, read_manifest
from logicbench.runs.plans import Endings, place_of
from logicbench.runs.renderer import RenderedFrom
from logicbench.runs.retelling import CHUNK_ATTEMPTS, LONGEST_PLAN, Retelling
from logicbench.runs.search import Search
from logicbench.runs.solver import first_request
from logicbench.runs.spending import Ledger, Usage, describe_dollars
from logicbench.runs.tasks import TEMPLATE, Task
from logicbench.scoring.outcomes import by_row

# A simulated model's reply, in tokens, if the folder has no real one to go by.
_TO_BEGIN, _FOR_EACH_STEP = 500, 120
_SIMULATIONS = 10


def dry_run(task: Task, out: Path | None, model: str | None, borrowed: RenderedFrom | None) -> str:
    """What `out` holds of this task and this model is left out."""
    folder = None
    if out and (out / MANIFEST).is_file():
        folder = RunFolder(out)
        is_same_model = read_manifest(out)[SOLVER]["model"] == model
        if not is_same_model or conflicts_with(folder, task, {"task": task.identity()}):
            folder = None
    if task.chooses_rungs and isinstance(task.source, Ladder):
        words = _of_a_search(task, task.source, folder)
    else:
        words = _of_all_rows(task, folder, borrowed)
    saved = f"What is saved in {out} is left out." if folder else "This is for a fresh run."
    return f"{words}\nTokens are our own estimate. {saved} Nothing was sent or written."


@dataclass
class _Load:
    """Some requests, and the size of their inputs if none is repeated."""

    requests: int = 0
    most_requests: int = 0  # with every retry of a chunk and every repair
    characters: int = 0
    largest: int = 0
    tokens: int = 0
    most_tokens: int = 0  # in one request

    def add(self, characters: int, tokens: int, most_requests: int) -> None:
        self.requests += 1
        self.most_requests += most_requests
        self.characters += characters
        self.largest = max(self.largest, characters)
        self.tokens += tokens
        self.most_tokens = max(self.most_tokens, tokens)


def _of_all_rows(task: Task, folder: RunFolder | None, borrowed: RenderedFrom | None) -> str:
    by_role, by_rung = defaultdict[str, _Load](_Load), defaultdict[int, _Load](_Load)
    kind, most_requests = task.source.kind, 1 + task.repair_rounds * task.sampling[SOLVER].choices
    with progress("rows", task.source.count) as advance:
        for row in counted(task.source.rows(), advance):
            if borrowed:
                row = borrowed.lookup(row)
            elif task.renderer != TEMPLATE and not (folder and folder.rendered.has(row["id"])):
                _add_retelling(by_role[RENDERER], row, task.render_chunk_size)
            request = first_request(row, task, 0)
            characters = sum(len(message["content"]) for message in request.messages)
            tokens = _prompt_tokens(row, task, request)
            unanswered = sum(not _is_saved(row, task, n, folder) for n in range(task.samples))
            for load in (by_role[SOLVER], by_rung[place_of(kind, row).rung]):
                for _ in range(unanswered):
                    load.add(characters, tokens, most_requests)

    lines = [["role", "requests", "at most", "characters", "largest", "about tokens"]]
    for role, load in by_role.items():
        figures = (load.requests, load.most_requests, load.characters, load.largest, load.tokens)
        lines.append([role, *(f"{figure:,}" for figure in figures)])
    tables = [_by_rung(kind.rung, by_rung), table(lines)] if kind.rung else [table(lines)]
    notes = [
        f'These are the inputs for {task.source.count:,} rows. "At most" counts every retry and repair.'
    ]
    if task.price:
        dollars = task.price.of(Usage(input=by_role[SOLVER].tokens))
        notes.append(
            f"The solver's would cost {describe_dollars(dollars)}, and its replies come on top."
        )
    if kind.rung and not task.all_rungs:
        notes.append("A climb stops once nothing is solved over a doubling of the rung.")
    return "\n\n".join([*tables, "\n".join(notes)])


def _is_saved(row: Row, task: Task, sample: int, folder: RunFolder | None) -> bool:
    entry = folder and folder.outputs[SOLVER].get(row["id"], first_request(row, task, sample).name)
    return bool(entry and not Response(entry).failure)


def _prompt_tokens(row: Row, task: Task, request: Request) -> int:
    own = optional(row, "tokens")
    return own + estimate_tokens(task.system or "") if isinstance(own, int) else request.tokens


def _add_retelling(load: _Load, row: Row, chunk_size: int) -> None:
    retelling = Retelling(row, chunk_size)
    load.add(len(retelling.plan_prompt()), estimate_tokens(retelling.plan_prompt()), 1)
    for chunk in retelling.chunks:
        prompt = retelling.chunk_prompt("a plan " * (LONGEST_PLAN // 7), chunk)
        load.add(len(prompt), estimate_tokens(prompt), CHUNK_ATTEMPTS)


def _by_rung(name: str, loads: Mapping[int, _Load]) -> str:
    lines, so_far = [[name, "requests", "about tokens", "in the largest", "up to here"]], 0
    for rung, load in sorted(loads.items()):
        so_far += load.tokens
        figures = (rung, load.requests, load.tokens, load.most_tokens, so_far)
        lines.append([f"{figure:,}" for figure in figures])
    return table(lines)


class _Simulation:
    """Follows a search with a model that errs equally at each step. Saved replies stand."""

    def __init__(self, task: Task, ladder: Ladder, folder: RunFolder | None) -> None:
        self._task, self._ladder, self._random = task, ladder, random.Random(0)
        self._usage_at = cache(self._usage)
        self._saved = Ledger()
        self._endings: dict[str, Endings] = {}  # by address
        self.summary: Mapping[str, Any] = {}
        if folder:
            sampling, journal = task.sampling[SOLVER], folder.outputs[SOLVER]
            self._saved = Asker(SOLVER, None, None, sampling, journal, print).ledger
        if folder and (folder.path / SUMMARY).is_file():
            results = Results.open(folder.path)
            self.summary = results.summary
            for row in by_row(results.outcomes()):
                endings = ("solved" if sample.solved else "unsolved" for sample in row)
                self._endings[address_in(row[0].id)] = Counter(endings)

    def run(self, horizon: float) -> tuple[Usage, Search]:
        """What it adds to the folder's spending, and the search as it ends."""
        task, ledger, added = self._task, Ledger(), Usage()
        for address, usage in self._saved.by_address.items():
            ledger.add(address, usage)
        search = Search(task, self._ladder, ledger, notify=lambda _: None)
        for positions in search.rounds():
            for position in positions:
                address = search.address(position)
                rung = search.cell_at(position)[self._ladder.rung_name]
                is_solved = self._random.random() < 0.5 ** (rung / horizon)
                endings = Counter(["solved" if is_solved else "unsolved"])
                if self._is_paid(address):
                    endings = self._endings.get(address, endings)  # a killed run graded none
                else:
                    usage = self._usage_at(rung)
                    ledger.add(address, usage)
                    added.add(usage)
                search.record(position, endings)
        return added, search

    def _is_paid(self, address: str) -> bool:
        return self._saved.of([address]).responses >= self._task.samples

    def _usage(self, rung: int) -> Usage:
        """Of one row."""
        task, sampling = self._task, self._task.sampling[SOLVER]
        rows = (self._ladder.row_in(cell, 0) for cell in self._ladder.cells_at(rung))
        prompt = round(
            fmean(_prompt_tokens(row, task, first_request(row, task, 0)) for row in rows)
        )
        per_step = self.summary.get("output_tokens_per_solved_step")
        reply = round(per_step * rung) if per_step else _TO_BEGIN + _FOR_EACH_STEP * rung
        reply = min(reply, sampling.max_tokens or reply)
        return Usage(task.samples, task.samples * prompt, task.samples * sampling.choices * reply)


def _precision_of(estimate: Mapping[str, Any]) -> float:
    low, high = estimate["horizon_low"], estimate["horizon_high"]
    return math.sqrt(high / low) - 1 if low and high else math.inf


def _of_a_search(task: Task, ladder: Ladder, folder: RunFolder | None) -> str:
    simulation = _Simulation(task, ladder, folder)
    lowest, *_, highest = vars(ladder.parameters)[ladder.rung_name]
    horizons = [lowest * factor for factor in (4, 16, 64, 256) if lowest * factor < highest]
    if so_far := simulation.summary.get("horizon"):
        horizons = [so_far]
    lines = [
        [
            "if the horizon is",
            "requests",
            "input tokens",
            "output tokens",
            "cost",
            "precision",
            "ended by",
        ]
    ]
    for horizon in horizons or [(lowest * highest) ** 0.5]:
        runs = [simulation.run(horizon) for _ in range(_SIMULATIONS)]
        mean = Usage(
            *(
                round(fmean(vars(usage)[name] for usage, _ in runs))
                for name in ("responses", "input", "output")
            )
        )
        [(ended_by, _)] = Counter(search.summary()["ended_by"] for _, search in runs).most_common(1)
        precision = median(_precision_of(search.estimate()) for _, search in runs)
        cost = describe_dollars(task.price.of(mean)) if task.price else "-"
        figures = (round(horizon), mean.responses, mean.input, mean.output)
        lines.append(
            [
                *(f"{figure:,}" for figure in figures),
                cost,
                "-" if precision == math.inf else f"{precision:.0%}",
                ended_by,
            ]
        )
    replies = f"{_TO_BEGIN} tokens and {_FOR_EACH_STEP} for each step"
    if simulation.summary.get("output_tokens_per_solved_step"):
        replies = "as many tokens for a step as the saved ones"
    return (
        f"{table(lines, left=0)}\n\nEach line is the mean of {_SIMULATIONS} simulated runs, "
        f"whose replies take {replies}."
    )
