"""Grades each row's attempts as they come, and writes a run's results and summary."""

import hashlib
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from logicbench.core.columns import Row, optional
from logicbench.core.files import json_line, write_whole
from logicbench.models.base import NO_ROOM, TOO_LONG
from logicbench.models.endpoint import CHAT, ROLES, SOLVER
from logicbench.replies.messages import FAILED, REFUSED, TRUNCATED
from logicbench.results.folder import RESULTS, result_line
from logicbench.results.grading import outcome
from logicbench.runs.asking import Asker
from logicbench.runs.attempts import Attempt
from logicbench.runs.plans import Endings
from logicbench.runs.tasks import ASP, TEMPLATE, Task
from logicbench.scoring.outcomes import CHOSEN_RUNGS, Outcome
from logicbench.scoring.scores import SKIPPED, Score
from logicbench.scoring.statistics import mean
from logicbench.scoring.summary import Summary, summarize

_STATUSES = ("correct", "wrong", "unreadable", TRUNCATED, REFUSED, FAILED)
_THINKING = {None: "", True: " (thinking)", False: " (no thinking)"}


class _GradedRow(NamedTuple):
    """One row. Its lines of results wait in a file, as they hold the replies."""

    outcomes: list[Outcome]
    offset: int
    size: int


class Tally:
    def __init__(self, task: Task, folder: Path) -> None:
        self._task, self._kind, self._folder = task, task.source.kind, folder
        self._scratch = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 - until `close`
        self._graded: dict[int, _GradedRow] = {}  # by position
        self._sizes: dict[str, list[int]] = defaultdict(list)
        self._tokens_by_rung = Counter[str]()
        self._solved_steps = self._tokens_for_solved_steps = 0
        self._rendering = Counter[str]()
        self._programs = Counter[str]()
        self._repairs: list[int] = []  # of each sample that wrote a program
        self._failures = Counter[str]()  # by ending
        self._first_said: dict[str, str | None] = {}  # by the server, for each ending

    def add(self, position: int, row: Row, attempts: Sequence[Attempt]) -> Endings:
        self._count_row(row)
        outcomes, endings, offset = [], Counter[str](), self._scratch.tell()
        for sample, attempt in enumerate(attempts):
            score = attempt.grade(row)
            outcomes.append(self._outcome(row, score))
            line = result_line(row, attempt.output.reply, score, outcomes[-1], sample)
            self._scratch.write(json_line(line | self._extras(attempt, score.solved)).encode())
            endings[self._count_sample(attempt, outcomes[-1])] += 1
        self._graded[position] = _GradedRow(outcomes, offset, self._scratch.tell() - offset)
        return endings

    def close(self) -> None:
        self._scratch.close()

    def write_results(self) -> None:
        write_whole(self._folder / RESULTS, self._lines())

    def unfinished(self, has_answered: bool) -> str | None:
        """A note on the failed samples, apart from prompts too long for the server, where a climb may end."""
        endings = [FAILED] if self._kind.rung and has_answered else [FAILED, NO_ROOM, TOO_LONG]
        if not (count := sum(self._failures[ending] for ending in endings)):
            return None
        first = next(self._first_said[ending] for ending in endings if self._failures[ending])
        return f"{count:,} failed; run again to ask only for those. The first: {first}"

    def summary(self, identities: Mapping[str, Any], askers: Mapping[str, Asker]) -> Summary:
        outcomes = [each for _, graded in sorted(self._graded.items()) for each in graded.outcomes]
        summary = summarize(self._kind, outcomes)
        summary["signature"] += "".join(
            f"|{field}" for field in self._signature_fields(identities[SOLVER])
        )
        for role in ROLES:
            who = identities[role] or {"model": TEMPLATE}
            summary[role] = who["model"] + _THINKING[who.get("enable_thinking")]

        counts = Counter(each.status for each in outcomes)
        statuses = (*_STATUSES, SKIPPED) if self._kind.rung else _STATUSES
        summary["counts"] = {status: counts[status] for status in statuses}
        source = self._task.source
        summary["scale"] = {k: v for k, v in source.identity().items() if k in source.accepted}
        for key, sizes in self._sizes.items():
            summary[key] = {"mean": fmean(sizes), "min": min(sizes), "max": max(sizes)}

        summary["tokens"] = {role: askers[role].ledger.total.as_stored() for role in ROLES}
        price = self._task.price
        summary["cost_usd"] = price.of(askers[SOLVER].ledger.total) if price else None
        summary["warnings"] = list(self._warnings(counts[TRUNCATED]))
        summary["warnings"] += [warning for role in ROLES for warning in askers[role].warnings()]
        summary["rendering"] = dict(self._rendering) or None
        summary["programs"] = dict(sorted(self._programs.items())) or None
        summary["mean_repairs"] = mean(self._repairs)
        if self._kind.rung:
            for rung, part in summary[f"by_{self._kind.rung}"].items():
                part["output_tokens"] = self._tokens_by_rung[rung]
            steps, tokens = self._solved_steps, self._tokens_for_solved_steps
            summary["output_tokens_per_solved_step"] = tokens / steps if steps else None
        return summary

    def _lines(self) -> Iterator[bytes]:
        for _, graded in sorted(self._graded.items()):
            self._scratch.seek(graded.offset)
            yield self._scratch.read(graded.size)

    def _outcome(self, row: Row, score: Score) -> Outcome:
        graded = outcome(row, score)
        if not self._task.chooses_rungs:
            return graded
        values = {} if graded.status == FAILED else graded.values  # it says nothing of the model
        return replace(graded, values=values, settings=f"{graded.settings}|{CHOSEN_RUNGS}")

    def _count_row(self, row: Row) -> None:
        for key, column in self._kind.sizes.items():
            if (size := optional(row, column)) is not None:
                self._sizes[key].append(size)
        if isinstance(how := row.get("rendering"), dict):
            replaced = len(how["replaced"])
            self._rendering.update(chunks=how["chunks"], retried=how["retried"], replaced=replaced)

    def _count_sample(self, attempt: Attempt, graded: Outcome) -> str:
        """Gives its ending."""
        self._programs.update(attempt.programs)
        if attempt.programs:
            self._repairs.append(attempt.repairs)
        if self._kind.rung:
            rung = graded.groups[self._kind.rung]
            self._tokens_by_rung[rung] += attempt.output_tokens
            if graded.solved:
                self._solved_steps += int(rung)
                self._tokens_for_solved_steps += attempt.output_tokens
        if attempt.failed:
            self._failures[attempt.ending] += 1
            self._first_said.setdefault(attempt.ending, attempt.output.detail)
            return attempt.ending
        return "solved" if graded.solved else "unsolved"

    def _extras(self, attempt: Attempt, is_solved: bool) -> dict[str, Any]:
        """What a run's line of results has beyond that of `score`."""
        extras: dict[str, Any] = {"output_tokens": attempt.output_tokens}
        if attempt.output.reasoning_tokens:
            extras["reasoning_tokens"] = attempt.output.reasoning_tokens
        if attempt.output.reasoning and not is_solved:  # for the report
            extras["reasoning"] = attempt.output.reasoning
        if self._task.mode == ASP:
            extras["programs"] = attempt.programs
        return extras

    def _warnings(self, truncated: int) -> Iterator[str]:
        """What may have set the figures in the model's place."""
        if no_room := self._failures[NO_ROOM]:
            yield (
                f"max_tokens left no room for {no_room:,} of the prompts, which would fit alone; "
                f"lower it, and run again in this folder. The server said: {self._first_said[NO_ROOM]}"
            )
        if not self._kind.rung:
            return
        if truncated:
            yield f"the token limit truncated {truncated:,} of the replies, so the horizon may be too low"
        if too_long := self._failures[TOO_LONG]:
            yield (
                f"the server refused {too_long:,} of the prompts as too long, so its context length "
                f"may have set the horizon; it said: {self._first_said[TOO_LONG]}"
            )
        if (failed := self._failures[FAILED]) and not self._task.chooses_rungs:
            yield f"{failed:,} of the requests failed, so the horizon may be too low"

    def _signature_fields(self, solver: Mapping[str, Any]) -> Iterator[str]:
        """All that shapes a request to the solver."""
        task, sampling = self._task, self._task.sampling[SOLVER]
        yield f"mode:{task.mode}"
        if task.mode == ASP:
            yield f"repair_rounds:{task.repair_rounds}"
        if task.system:
            yield f"system:{_digest(task.system)}"
        if sampling.max_tokens is not None:
            yield f"max_tokens:{sampling.max_tokens}"
        if sampling.temperature is not None:
            yield f"temperature:{sampling.temperature:g}"
        if sampling.reasoning_effort:
            yield f"reasoning_effort:{sampling.reasoning_effort}"
        if sampling.extra_body:
            yield f"extra_body:{_digest(json.dumps(sampling.extra_body, sort_keys=True))}"
        if solver.get("enable_thinking") is not None:
            yield f"thinking:{str(solver['enable_thinking']).lower()}"
        if solver.get("api_style", CHAT) != CHAT:
            yield f"api_style:{solver['api_style']}"
        if task.mode == ASP:
            yield f"program_limits:{task.program_seconds}s,{task.program_megabytes}MB"
        if task.repair_rounds:
            yield f"feedback:{task.feedback}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
