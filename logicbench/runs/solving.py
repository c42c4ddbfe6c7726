"""Asks the solver about one row: for an answer, or for a program that finds it."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any

from logicbench.constraints.problem import read_problem
from logicbench.constraints.rows import to_spec
from logicbench.core.rows import Row
from logicbench.runs.renderer import Ask
from logicbench.scoring.grading import prompt, score
from logicbench.scoring.replies import UNSAT, Shape, read_assignment
from logicbench.scoring.replies.text import visible_or_nothing
from logicbench.scoring.responses import Answer
from logicbench.scoring.scores import Score

Execute = Callable[[str, str], Awaitable[dict[str, Any]]]
"""Takes the request's name and a program, and gives what `run_program` does."""

_PROGRAM_FORMAT = """\
Do not solve this yourself. Write an answer set program for clingo whose answer sets are its solutions.
- Derive assign(Name, Value) for every name above. Write both as quoted strings, spelt as above.
- If a total is to be made large or small, use #maximize or #minimize. clingo's numbers are integers.
- If the rules cannot all be met, the program should have no answer set.
- Scripts and included files are not allowed.
Reply with the whole program in one code fence, and nothing else."""

_AGAIN = "Reply with the whole corrected program in one code fence, and nothing else."
_OR_STAND = "If the program is right, and the problem has no solution, reply instead with the single word unsatisfiable."
_MOST_RULES = 60
_FENCED = re.compile(r"^[ \t]*+```[\w+-]*+[ \t]*+\n(.*?)(?:```|\Z)", re.S | re.M)


@dataclass(frozen=True)
class Attempt:
    reply: str | None
    score: Score
    cause: str | None = None  # why there is no answer, if the reply alone does not show it
    programs: tuple[str, ...] = ()  # the status of each that was run


def first_prompt(row: Row, mode: str) -> str:
    return f"{row['nl_description']}\n\n{_PROGRAM_FORMAT}" if mode == "asp" else prompt(row)


def no_answer(row: Row, reply: str | None, cause: str, reason: str) -> Attempt:
    return Attempt(reply, replace(score(row, None), reason=reason, failure_kind=cause), cause)


async def solve_directly(row: Row, ask: Ask) -> Attempt:
    answer = await ask("answer", [{"role": "user", "content": first_prompt(row, "direct")}])
    verdict = score(row, answer.text)
    return _broken_off(row, answer, verdict.well_formed) or Attempt(answer.text, verdict)


async def solve_by_program(row: Row, ask: Ask, execute: Execute, repair_rounds: int) -> Attempt:
    messages, statuses = [{"role": "user", "content": first_prompt(row, "asp")}], list[str]()
    for round_ in range(repair_rounds + 1):
        request = f"repair {round_}" if round_ else "program"
        answer = await ask(request, messages)
        text, program, well_formed = _read(answer.text)
        if attempt := _broken_off(row, answer, well_formed):
            break
        if statuses[-1:] == ["unsatisfiable"] and program is None and _stands_by(row, text):
            attempt = Attempt(answer.text, score(row, text))
            break
        result = await execute(request, text if program is None else program)
        statuses.append(result["status"])
        if "error" in result:
            attempt = no_answer(
                row, answer.text, "unreadable", f"the program failed: {result['error']}"
            )
        else:
            verdict = score(row, result.get("assignment", "unsatisfiable"))
            attempt = Attempt(answer.text, replace(verdict, well_formed=well_formed))
        if result["status"] == "solved":  # right or wrong: to ask again would tell the model which
            break
        messages = [
            *messages,
            {"role": "assistant", "content": text or "(nothing)"},
            {"role": "user", "content": _feedback(result)},
        ]
    assert attempt is not None
    return replace(attempt, programs=tuple(statuses))


def _broken_off(row: Row, answer: Answer, well_formed: bool) -> Attempt | None:
    """A cut-off reply counts only if it is whole anyway. Otherwise what looks like its answer may be a draft."""
    if answer.refused:
        return no_answer(row, answer.text, "refused", "the model refused")
    if answer.truncated and not well_formed:
        return no_answer(row, answer.text, "truncated", "the token limit cut the reply off")
    return None


def _read(reply: str | None) -> tuple[str, str | None, bool]:
    """The visible text, its last fenced block, and whether that block is the whole reply."""
    text = visible_or_nothing(reply)
    blocks = [
        block for block in _FENCED.finditer(text) if block[1].strip().lower() != "unsatisfiable"
    ]
    # A block of example output may follow the program, but has no rules.
    block = next(
        (b for b in reversed(blocks) if re.search(r":-|[{}]", b[1])), blocks[-1] if blocks else None
    )
    whole = (
        block is not None
        and block[0] == (reply or "").replace("\r\n", "\n").strip()
        and block[0].endswith("```")
    )
    return text, block[1] if block else None, whole


def _stands_by(row: Row, text: str) -> bool:
    return bool(read_assignment(text, Shape(read_problem(to_spec(row)))).answer == UNSAT)


def _feedback(result: dict[str, Any]) -> str:
    """Made from what clingo says of the program alone, so it holds nothing of the spec or the label."""
    if "error" in result:
        return f"The program failed: {result['error']}\n\n{_AGAIN}"
    lines = ["The program has no answer set."]
    if core := result["core"]:
        lines += [
            "These of its rules cannot all hold, and none of them can be dropped from the conflict:"
        ]
        lines += [rule[:1000] for rule in core[:_MOST_RULES]] + [
            f"(and {len(core) - _MOST_RULES} more)"
        ] * (len(core) > _MOST_RULES)
    return "\n".join([*lines, "", _AGAIN, _OR_STAND])
