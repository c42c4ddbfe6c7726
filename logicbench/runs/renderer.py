"""Has a model retell a world's statements. It is shown the names and the statements, and nothing else of the row."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from logicbench.core.parallel import batches
from logicbench.core.rows import Row
from logicbench.scoring.explanations import STATEMENT_LINE, sentences
from logicbench.scoring.replies.text import visible_or_nothing
from logicbench.scoring.responses import Answer

Ask = Callable[[str, Sequence[Mapping[str, str]]], Awaitable[Answer]]
"""Takes the request's name within the row, and the messages."""

CHUNK_ATTEMPTS = 3
LONGEST_PLAN = 1500
_NO_PLAN = "A plain chronicle of a small town."

_PLAN = """\
You will retell the records of a fictional town. Its people move about, join groups and hold coins. Its places are \
joined by passages. Its lights hang at different heights, and are lit or dark.

First write a setting plan of at most 150 words: the period, the mood, the narrator's voice, and who keeps the \
records. Decide nothing about any of these names:
{names}"""

_CHUNK = """\
Retell each statement below as one sentence, in the voice of this setting plan.

Plan:
{plan}

Names, by symbol:
{names}

Rules:
- Write one line for each statement, in the same order, and nothing else. Start the line with its id, as in [{first}].
- Keep the meaning exactly, and add no fact. Use each of the statement's names in full, and no other name.
- Write its number in digits, and use no other number.
- Keep a condition a condition: never say or hint whether it held.
- A record that is struck out, or a passage that closes, must not suggest that the opposite is true.
- Going somewhere must not suggest a passage or a route.

Statements:
{statements}"""

_LINE = re.compile(r"[\s*>-]*+\[?([OE]\d+)\b[\]*:.]*+\s*+(.*)")
_TOKEN = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Statement:
    id: str
    op: str
    args: list[Any]
    meaning: str


class Rendering:
    def __init__(self, row: Row, chunk_size: int) -> None:
        self._row = row
        self._names: dict[str, str] = dict(
            sorted(json.loads(row["names"]).items(), key=lambda pair: pair[1])
        )
        self._first_words = {name.split()[0] for name in self._names.values()}
        written = json.loads(row["statements"])
        english = dict(sentences(row, [statement["id"] for statement in written]))
        self.chunks = list(
            batches((Statement(**s, meaning=english[s["id"]] or "") for s in written), chunk_size)
        )

    def plan_prompt(self) -> str:
        return _PLAN.format(names=", ".join(self._names.values()))

    def chunk_prompt(self, plan: str, chunk: Sequence[Statement]) -> str:
        statements = "\n".join(json.dumps(vars(statement)) for statement in chunk)
        return _CHUNK.format(
            plan=plan, names=json.dumps(self._names), first=chunk[0].id, statements=statements
        )

    async def render(self, ask: Ask) -> dict[str, Any]:
        """The row's new `prompt`, and how the `rendering` went."""
        plan = (
            _shown(await ask("plan", [{"role": "user", "content": self.plan_prompt()}]))[
                :LONGEST_PLAN
            ]
            or _NO_PLAN
        )
        # Every chunk is awaited even if one fails, so that no response is left unsaved.
        work = (self._render_chunk(ask, plan, number) for number in range(len(self.chunks)))
        retold, retried, replaced = dict[str, str](), 0, []
        for number, result in enumerate(await asyncio.gather(*work, return_exceptions=True), 1):
            if isinstance(result, BaseException):
                raise result
            lines, faults = result
            retold |= lines
            retried += bool(faults)
            replaced += [] if lines else [{"chunk": number, "fault": faults[-1]}]
        prompt = STATEMENT_LINE.sub(
            lambda m: f"[{m[1]}] {retold.get(m[1], m[2])}", self._row["prompt"]
        )
        return {
            "prompt": prompt,
            "rendering": {
                "plan": plan,
                "chunks": len(self.chunks),
                "retried": retried,
                "replaced": replaced,
            },
        }

    async def _render_chunk(
        self, ask: Ask, plan: str, number: int
    ) -> tuple[dict[str, str], list[str]]:
        chunk, faults = self.chunks[number], list[str]()
        for attempt in range(CHUNK_ATTEMPTS):
            note = f"\n\nAn earlier attempt was rejected: {faults[-1]}." if faults else ""
            content = self.chunk_prompt(plan, chunk) + note
            answer = await ask(
                f"chunk {number + 1}, attempt {attempt + 1}", [{"role": "user", "content": content}]
            )
            lines = _lines(_shown(answer))
            if not (
                fault := "it was cut off"
                if answer.truncated
                else next(self.faults(chunk, lines), None)
            ):
                return dict(lines), faults
            faults.append(fault)
        return {}, faults

    def faults(self, chunk: Sequence[Statement], lines: Sequence[tuple[str, str]]) -> Iterator[str]:
        if [id_ for id_, _ in lines] != [statement.id for statement in chunk]:
            yield f"it must have one line for each id from {chunk[0].id} to {chunk[-1].id}, in order, and no other line"
            return
        for statement, (id_, text) in zip(chunk, lines, strict=True):
            names, words = (
                [self._names[a] for a in statement.args if isinstance(a, str)],
                set(_TOKEN.findall(text)),
            )
            numbers = {str(abs(a)) for a in statement.args if type(a) is int}
            yield from (
                f"{id_} lacks the name {name}"
                for name in names
                if not re.search(rf"\b{name}\b", text)
            )
            yield from (
                f"{id_} adds the name {word}"
                for word in sorted(words & self._first_words - {n.split()[0] for n in names})
            )
            if set(re.findall(r"\d+(?:[.,]\d+)*", text)) != numbers:
                wanted = (
                    f"the number {min(numbers)} in digits, and no other" if numbers else "no number"
                )
                yield f"{id_} must hold {wanted}"


def _shown(answer: Answer) -> str:
    return "" if answer.refused else visible_or_nothing(answer.text)


def _lines(text: str) -> list[tuple[str, str]]:
    """Each id with its sentence, and "" with any other line. A greeting, a farewell and a code fence are left out."""
    lines = [
        line
        for line in text.encode(errors="replace").decode().splitlines()
        if line.strip() and line[:3] != "```"
    ]
    found = [
        (m[1], " ".join(m[2].split())) if (m := _LINE.fullmatch(line)) else ("", line)
        for line in lines
    ]
    if not (marked := [position for position, (id_, _) in enumerate(found) if id_]):
        return []
    # After an unfinished sentence, the next line is its end and no farewell.
    finished = found[marked[-1]][1].rstrip("\"'”\u2019*_)").endswith((".", "!", "?"))
    return found[marked[0] : marked[-1] + (1 if finished else 2)]
