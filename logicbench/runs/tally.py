"""Scores what a run has saved, one row at a time, and writes its results and summary."""

import asyncio
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from logicbench.core.columns import Row, optional
from logicbench.core.files import json_line, write_whole
from logicbench.core.terminal import counted, progress
from logicbench.replies.responses import FAILED, REFUSED, TRUNCATED, Output, read_response
from logicbench.results.folder import RESULTS, result_line, write_summary
from logicbench.results.grading import outcome
from logicbench.runs.attempts import Attempt
from logicbench.runs.cautions import cautions_in, moved
from logicbench.runs.climbing import Stop, place_of
from logicbench.runs.folder import RunFolder
from logicbench.runs.roles import RENDERER, ROLES, SOLVER, Role
from logicbench.runs.solving import Solver
from logicbench.runs.tasks import ASP, TEMPLATE, Task
from logicbench.scoring.outcomes import Outcome
from logicbench.scoring.scores import SKIPPED
from logicbench.scoring.summary import Summary, summarize

_STATUSES = ("correct", "wrong", "unreadable", TRUNCATED, REFUSED, FAILED)
_THINKING = {None: "", True: " (thinking)", False: " (no thinking)"}


@dataclass
class _Failures:
    count: int = 0
    first: str | None = None  # the server's message

    def add(self, message: str | None) -> None:
        self.count += 1
        self.first = self.first or message


class Tally:
    def __init__(
        self,
        task: Task,
        roles: Mapping[str, Role],
        folder: RunFolder,
        lender: RunFolder | None,
        stops: Mapping[str, Stop],
    ) -> None:
        self._task, self._kind, self._roles = task, task.source.kind, roles
        self._folder, self._stops = folder, stops
        self._replay = Solver(task, folder, lender)
        self._outcomes: list[Outcome] = []
        self._sizes: dict[str, list[int]] = defaultdict(list)
        self._tokens_by_rung = Counter[str]()
        self._rendering = Counter[str]()
        self._programs = Counter[str]()
        self._too_long, self._other_failures = _Failures(), _Failures()

    @property
    def unfinished(self) -> int:
        """The failed samples, apart from prompts too long for the server, where a climb may end."""
        has_climbed = self._kind.rung and self._folder.is_paid(SOLVER)
        return self._other_failures.count + (0 if has_climbed else self._too_long.count)

    @property
    def first_failure(self) -> str | None:
        """If possible, one that asking again might mend."""
        return self._other_failures.first or self._too_long.first

    def write(self) -> Summary:
        write_whole(self._folder.path / RESULTS, self._lines())
        summary = self._summary()
        write_summary(self._folder.path, self._folder.path.resolve().name, summary)
        return summary

    def _lines(self) -> Iterator[str]:
        with asyncio.Runner() as runner, progress("scoring", self._task.source.count) as advance:
            for skeleton in counted(self._folder.rows(), advance):
                row, attempts = runner.get_loop().run_until_complete(self._replay.solve(skeleton))
                self._count_row(row)
                for sample, attempt in enumerate(attempts):
                    yield json_line(self._result(row, self._or_skipped(row, attempt), sample))

    def _or_skipped(self, row: Row, attempt: Attempt) -> Attempt:
        """Above a track's stop, only replies that an earlier run got are scored."""
        track, rung = place_of(self._kind, row)
        stop = self._stops.get(track)
        if attempt.failed and stop and rung > stop.rung:
            why = f"the climb stopped at {self._kind.rung} {stop.rung:,}, as {stop.reason}"
            return Attempt(Output(None, SKIPPED, why))
        return attempt

    def _count_row(self, row: Row) -> None:
        for key, column in self._kind.sizes.items():
            if (size := optional(row, column)) is not None:
                self._sizes[key].append(size)
        if isinstance(how := row.get("rendering"), dict):
            replaced = len(how["replaced"])
            self._rendering.update(chunks=how["chunks"], retried=how["retried"], replaced=replaced)

    def _result(self, row: Row, attempt: Attempt, sample: int) -> dict[str, Any]:
        score = attempt.grade(row)
        self._outcomes.append(found := outcome(row, score))
        self._programs.update(attempt.programs)
        if self._kind.rung:
            self._tokens_by_rung[found.groups[self._kind.rung]] += attempt.output_tokens
        if attempt.failed:
            failures = self._too_long if attempt.too_long else self._other_failures
            failures.add(attempt.output.detail)
        line = result_line(row, attempt.output.reply, score, found, sample)
        line["output_tokens"] = attempt.output_tokens
        if attempt.output.reasoning and not score.solved:  # for the report
            line["reasoning"] = attempt.output.reasoning
        if self._task.mode == ASP:
            line["programs"] = attempt.programs
        return line

    def _summary(self) -> Summary:
        manifest, summary = self._folder.manifest(), summarize(self._kind, self._outcomes)
        summary["signature"] += "".join(f"|{field}" for field in self._signature_fields())
        for role in ROLES:
            who = manifest[role] or {"model": TEMPLATE}
            summary[role] = who["model"] + _THINKING[who.get("enable_thinking")]

        counts = Counter(found.status for found in self._outcomes)
        statuses = (*_STATUSES, SKIPPED) if self._kind.rung else _STATUSES
        summary["counts"] = {status: counts[status] for status in statuses}
        names = self._task.source.accepted
        summary["scale"] = {key: value for key, value in manifest["task"].items() if key in names}
        for key, sizes in self._sizes.items():
            summary[key] = {"mean": fmean(sizes), "min": min(sizes), "max": max(sizes)}
        summary["tokens"], summary["warnings"] = {}, list(self._horizon_warnings(counts[TRUNCATED]))
        for role in (RENDERER, SOLVER):
            summary["tokens"][role], warnings = self._usage(role)
            summary["warnings"] += warnings
        summary["rendering"] = dict(self._rendering) or None
        summary["programs"] = dict(self._programs) or None
        if self._kind.rung:
            summary["stops"] = {track: stop._asdict() for track, stop in self._stops.items()}
            for rung, part in summary[f"by_{self._kind.rung}"].items():
                part["output_tokens"] = self._tokens_by_rung[rung]
        return summary

    def _horizon_warnings(self, cut_off: int) -> Iterator[str]:
        """What may have set the horizon in the model's place."""
        if not self._kind.rung:
            return
        if cut_off:
            yield f"the token limit cut off {cut_off:,} of the replies, so the horizon may be too low"
        if self._too_long.count:
            yield (
                f"the server refused {self._too_long.count:,} of the prompts as too long, so its "
                f"context length may have set the horizon; it said: {self._too_long.first}"
            )
        if failed := self._other_failures.count:
            yield f"{failed:,} of the requests failed, so the horizon may be too low"

    def _signature_fields(self) -> Iterator[str]:
        task, sampling = self._task, self._task.sampling[SOLVER]
        yield f"mode:{task.mode}"
        if task.mode == ASP:
            yield f"repair_rounds:{task.repair_rounds}"
        if task.system:
            yield f"system:{hashlib.sha256(task.system.encode(errors='replace')).hexdigest()[:8]}"
        if sampling.max_tokens is not None:
            yield f"max_tokens:{sampling.max_tokens}"
        if sampling.temperature is not None:
            yield f"temperature:{sampling.temperature:g}"

    def _usage(self, name: str) -> tuple[dict[str, int], list[str]]:
        """All that the role was paid for in this folder, and what is suspect about it."""
        role, sampling = self._roles.get(name), self._task.sampling[name]
        usage = {"responses": 0, "input": 0, "output": 0}
        cautions, addresses = Counter[str](), set[str]()
        for entry in self._folder.responses(name):
            choices = read_response(entry["response"], sampling.max_tokens)
            usage["responses"] += 1
            usage["input"] += sum(choice.input_tokens for choice in choices)
            usage["output"] += sum(choice.output_tokens for choice in choices)
            if role:
                cautions.update(cautions_in(entry, choices, role, sampling))
                addresses.add(entry.get("address", role.address))
        warnings = [
            f"in {count:,} of the {name}'s {usage['responses']:,} responses, {caution}"
            for caution, count in sorted(cautions.items())
        ]
        if role and (caution := moved(role, addresses)):
            warnings.append(caution)
        return usage, warnings
