"""The `asp` mode: asks for a program that finds the answer, and sends back one that fails."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, NamedTuple

from logicbench.configs import kind_of
from logicbench.constraints.rows import to_spec
from logicbench.core.columns import Row, need_columns
from logicbench.models.base import Request
from logicbench.replies import UNSAT
from logicbench.replies.messages import REFUSED, TRUNCATED, Output
from logicbench.replies.text import visible_or_nothing
from logicbench.results.grading import score
from logicbench.runs.asking import Ask
from logicbench.runs.attempts import Attempt, request_name
from logicbench.runs.tasks import CORE, Task

Execute = Callable[[str, str], Awaitable[dict[str, Any]]]
"""Takes the request's name and a program, and gives what `run_program` does."""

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
_MOST_RULES, _LONGEST_RULE = 60, 1000

_FENCED = re.compile(
    r"""
    ^[ \t]*+ ``` [\w+-]*+ [ \t]*+ \n    # ```asp
    (?P<code> .*? )
    (?: ``` | \Z )                      # a cut-off reply never closes it
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_RULE_OR_CHOICE = re.compile(r":-|[{}]")


class _Draft(NamedTuple):
    text: str  # the reply without its reasoning
    program: str | None  # its last fenced block
    well_formed: bool  # that block is the whole reply


def program_prompt(row: Row) -> str:
    need_columns(row, ("nl_description",))
    paragraphs = [row["nl_description"], _FORMAT]
    if kind_of(row).rung:  # a ladder's text names other things too, such as the people in a history
        paragraphs.insert(1, _names_and_values(row))
    return "\n\n".join(paragraphs)


def _names_and_values(row: Row) -> str:
    domains = to_spec(row)["domains"]
    name = max(domains, key=lambda name: len(domains[name]))  # not a cell that is given
    values = ", ".join(f'"{value}"' for value in domains[name])
    return f'The names to assign are those like "{name}", and their possible values are {values}.'


async def follow_program(
    row: Row,
    first: Request,
    output: Output,
    *,
    sample: int,
    choice: int,
    ask: Ask,
    execute: Execute,
    task: Task,
) -> Attempt:
    """Runs the program in `output`, which is one choice of the reply to `first`, and its repairs."""
    messages, name = first.messages, request_name("program", sample, choice)
    attempt, repairs = Attempt(output, output_tokens=output.output_tokens), 0
    while True:
        draft = _read(output.reply)
        counts_if_cut_off = draft.well_formed and kind_of(row).accepts_whole_cut_off
        if output.cause == REFUSED or (output.cause == TRUNCATED and not counts_if_cut_off):
            return attempt
        if attempt.programs[-1:] == ("unsatisfiable",) and _stands_by_it(row, draft):
            return replace(attempt, output=Output(output.reply))

        result = await execute(name, draft.text if draft.program is None else draft.program)
        programs = (*attempt.programs, result["status"])
        # An answer set is final, right or wrong: to ask again would tell the model which.
        if result["status"] == "solved" or repairs == task.repair_rounds:
            return replace(attempt, programs=programs, result=result, well_formed=draft.well_formed)

        repairs += 1
        name = request_name(f"repair {repairs}", sample, choice)
        messages = [
            *messages,
            {"role": "assistant", "content": draft.text or "(nothing)"},
            {"role": "user", "content": _feedback(result, task.feedback)},
        ]
        output = (await ask(Request(name, messages, sample=sample)))[0]
        tokens = attempt.output_tokens + output.output_tokens
        attempt = Attempt(output, output_tokens=tokens, programs=programs, repairs=repairs)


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
    if kind == CORE and (core := result["core"]):
        lines.append(
            "These of its rules cannot all hold, and none of them can be dropped from the conflict:"
        )
        lines += [rule[:_LONGEST_RULE] for rule in core[:_MOST_RULES]]
        if len(core) > _MOST_RULES:
            lines.append(f"(and {len(core) - _MOST_RULES} more)")
    return "\n".join([*lines, "", _AGAIN, _OR_STAND])
