"""Asks for a program that finds the answer, and sends back one that fails."""

import asyncio
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from logicbench.configs import kind_of
from logicbench.constraints.rows import to_spec
from logicbench.core.columns import Row, need_columns
from logicbench.core.errors import InputError, require
from logicbench.core.status import Status
from logicbench.models.base import Request
from logicbench.models.session import Session
from logicbench.replies import UNSAT
from logicbench.replies.reply import Reply
from logicbench.replies.text import visible_or_nothing
from logicbench.results.grading import grade, no_answer, score
from logicbench.runs.client import Ask
from logicbench.runs.folder import RunFolder
from logicbench.runs.journal import Journal
from logicbench.runs.modes import Graded, Mode
from logicbench.runs.programs.sandbox import run_program
from logicbench.runs.tasks import Task
from logicbench.scoring.sample import Sample
from logicbench.scoring.scores import Score
from logicbench.scoring.statistics import mean

_FORMAT = """\
Do not solve this yourself. Write an answer set program for clingo whose answer sets are its solutions.
- Derive assign(Name, Value) for every name above. Write both as quoted strings, spelt as above.
- If a total is to be made large or small, use #maximize or #minimize. clingo's numbers are integers.
- If the rules cannot all be met, the program should have no answer set.
- Scripts and included files are not allowed.
Reply with the whole program in one code fence, and nothing else."""

_AGAIN = "Reply with the whole corrected program in one code fence, and nothing else."
_OR_STAND = (
    "If the program is right, and the problem has no solution, "
    "reply instead with the single word unsatisfiable."
)
_MAX_RULES, _MAX_RULE_LENGTH = 60, 1000

_FENCED = re.compile(
    r"""
    ^[ \t]*+ ``` [\w+-]*+ [ \t]*+ \n    # ```asp
    (?P<code> .*? )
    (?: ``` | \Z )                      # a truncated reply never closes it
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_RULE_OR_CHOICE = re.compile(r":-|[{}]")


class _Draft(NamedTuple):
    text: str  # the reply without its reasoning
    program: str | None  # its last fenced block
    well_formed: bool  # that block is the whole reply


class ProgramMode(Mode):
    step = "program"

    def __init__(self, task: Task, folder: RunFolder | None, *, as_document: bool) -> None:
        if as_document:
            raise InputError("the asp mode needs a chat model, and not the completions API")
        require("clingo")
        if os.name != "posix":
            raise InputError(
                "the asp mode limits each program with POSIX resource limits; on Windows, use WSL"
            )
        super().__init__(task)
        self._settings = task.programs
        self._cores = asyncio.Semaphore(os.cpu_count() or 1)
        # `rescore` trusts no stored verdict, and runs every program again.
        self._journal = None
        if folder and not folder.is_read_only:
            self._journal = Journal(folder.path / "programs.jsonl")
            self._journal.repair()

    def question(self, row: Row) -> str:
        need_columns(row, ("nl_description",))
        paragraphs = [row["nl_description"], _FORMAT]
        if kind_of(row).rung:  # its text names other things too, such as the people in a history
            paragraphs.insert(1, _names_and_values(row))
        return "\n\n".join(paragraphs)

    async def finish(
        self, row: Row, request: Request, choice: int, reply: Reply, ask: Ask, session: Session
    ) -> Graded:
        """Runs the program in `reply`, and asks for a repair as often as the task allows."""
        suffix = request.name.removeprefix(self.step) + (f", choice {choice + 1}" if choice else "")
        name, messages = self.step + suffix, request.messages
        verdicts: list[str] = []
        repairs = 0
        while True:
            draft = _read(reply.text)
            is_whole = draft.well_formed and kind_of(row).asks_answer_only
            has_no_program = reply.status and not (reply.status == Status.TRUNCATED and is_whole)
            if has_no_program or (verdicts[-1:] == ["unsatisfiable"] and _stands_by_it(row, draft)):
                verdict = await session.compute(grade, row, reply)
                break
            program = draft.text if draft.program is None else draft.program
            result = await self._run(row["id"], name, program)
            verdicts.append(result["status"])
            # An answer set is final, right or wrong: to ask again would tell the model which.
            if result["status"] == "solved" or repairs == self._settings.repair_rounds:
                verdict = await session.compute(_grade_result, row, result, draft)
                break

            repairs += 1
            name = f"repair {repairs}{suffix}"
            messages = [
                *messages,
                {"role": "assistant", "content": draft.text or "(nothing)"},
                {"role": "user", "content": _feedback(result, self._settings.feedback)},
            ]
            repaired, *_ = await ask(Request(name, messages, request.sampling.for_one_choice()))
            reply = replace(repaired, usage=reply.usage + repaired.usage)
        return Graded(reply, verdict, {"programs": verdicts, "repairs": repairs})

    def settings(self) -> dict[str, object]:
        own = self._settings
        return {
            "repair_rounds": own.repair_rounds,
            "program_limits": f"{own.program_seconds}s,{own.program_megabytes}MB",
            "feedback": own.feedback if own.repair_rounds else None,
        }

    def summary(self, samples: Sequence[Sample]) -> dict[str, Any]:
        replied = [sample.extras for sample in samples if not sample.status.is_unknown]
        wrote = [extras for extras in replied if extras["programs"]]
        verdicts = Counter(verdict for extras in wrote for verdict in extras["programs"])
        return {
            "programs": dict(sorted(verdicts.items())) or None,
            "mean_repairs": mean([extras["repairs"] for extras in wrote]),
        }

    async def _run(self, row_id: str, request: str, program: str) -> dict[str, Any]:
        """Results are saved too: near a limit, a second run of a program might end otherwise."""
        saved = self._journal.latest(row_id, request) if self._journal else None
        if saved is None or saved["program"] != program:
            limits = (self._settings.program_seconds, self._settings.program_megabytes)
            async with self._cores:
                result = await asyncio.to_thread(run_program, program, *limits)
            saved = {"id": row_id, "request": request, "program": program, **result}
            if self._journal:
                self._journal.add(saved)
        return saved


def _grade_result(row: Row, result: dict[str, Any], draft: _Draft) -> Score:
    if "error" in result:
        return no_answer(row, Status.UNREADABLE, f"the program failed: {result['error']}")
    answer = Reply(result.get("assignment", "unsatisfiable"))
    return replace(grade(row, answer, warns=False), well_formed=draft.well_formed)


def _names_and_values(row: Row) -> str:
    domains = to_spec(row)["domains"]
    name = max(domains, key=lambda name: len(domains[name]))  # not a cell that is given
    values = ", ".join(f'"{value}"' for value in domains[name])
    return f'The names to assign are those like "{name}", and their possible values are {values}.'


def _read(reply: str | None) -> _Draft:
    text = visible_or_nothing(reply)
    blocks = [b for b in _FENCED.finditer(text) if b["code"].strip().lower() != "unsatisfiable"]
    if not blocks:
        return _Draft(text, None, well_formed=False)
    # A block of example output may follow the program, but has no rules.
    with_rules = [block for block in blocks if _RULE_OR_CHOICE.search(block["code"])]
    block = (with_rules or blocks)[-1]
    is_whole_reply = block[0] == (reply or "").replace("\r\n", "\n").strip()
    return _Draft(text, block["code"], is_whole_reply and block[0].endswith("```"))


def _stands_by_it(row: Row, draft: _Draft) -> bool:
    return draft.program is None and score(row, draft.text).answer == UNSAT


def _feedback(result: dict[str, Any], kind: str) -> str:
    """Made from what clingo says of the program alone, so it holds nothing of the spec or label."""
    if "error" in result:
        return f"The program failed: {result['error']}\n\n{_AGAIN}"
    lines = ["The program has no answer set."]
    if kind == "core" and (core := result["core"]):
        lines.append(
            "These of its rules cannot all hold, and none of them can be dropped from the conflict:"
        )
        lines += [rule[:_MAX_RULE_LENGTH] for rule in core[:_MAX_RULES]]
        if len(core) > _MAX_RULES:
            lines.append(f"(and {len(core) - _MAX_RULES} more)")
    return "\n".join([*lines, "", _AGAIN, _OR_STAND])
