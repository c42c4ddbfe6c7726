"""Has a model retell a world's statements. It sees their names and meanings, and nothing else."""

import json
import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any, NamedTuple

from logicbench.configs.proved import STATEMENT_LINE, sentences
from logicbench.core.columns import Row
from logicbench.core.parallel import batches
from logicbench.core.status import Status
from logicbench.core.tokens import estimate_tokens
from logicbench.models.session import gather
from logicbench.replies.reply import Reply, Usage
from logicbench.replies.text import visible_or_nothing
from logicbench.runs.retelling.read_back import Meaning, meaning_of, meanings_in, read_back_prompt

AskRenderer = Callable[[str, str], Awaitable[Reply]]
"""Takes a request's name and its prompt."""

CHUNK_ATTEMPTS = 3
MAX_PLAN_LENGTH = 1500
_MEANING_CHANGED = "no line was read back as its statement"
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

_LINE = re.compile(
    r"""
    [\s*>-]*+                         # a bullet, a quote or the start of bold type
    \[? (?P<id> [OE]\d+ ) \b [\]*:.]*+  # [E12], E12: or **E12.**
    \s*+ (?P<sentence> .* )
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


class ToRetell(NamedTuple):
    """A statement as the renderer is shown it."""

    id: str
    op: str
    args: list[Any]
    meaning: str


class RetoldLine(NamedTuple):
    id: str  # empty if the line starts with none
    sentence: str


class _Retold(NamedTuple):
    """What came of one chunk."""

    lines: list[RetoldLine]  # those that passed every check
    faults: list[str]  # one for each rejected attempt


class Retelling:
    def __init__(self, row: Row, chunk_size: int) -> None:
        self._row = row
        names: dict[str, str] = json.loads(row["names"])
        self._names = {symbol: names[symbol] for symbol in sorted(names, key=names.__getitem__)}
        self._first_words = {name.split()[0] for name in names.values()}
        written = json.loads(row["statements"])
        english = dict(sentences(row, [statement["id"] for statement in written]))
        statements = (ToRetell(**fields, meaning=english[fields["id"]] or "") for fields in written)
        self.chunks = list(batches(statements, chunk_size))

    def plan_prompt(self) -> str:
        return _PLAN.format(names=", ".join(self._names.values()))

    def chunk_prompt(self, plan: str, chunk: Sequence[ToRetell]) -> str:
        statements = "\n".join(json.dumps(statement._asdict()) for statement in chunk)
        return _CHUNK.format(
            plan=plan, names=json.dumps(self._names), first=chunk[0].id, statements=statements
        )

    def forecast(self) -> Usage:
        """The requests and tokens that `render` takes if no attempt is rejected."""
        plan = "a plan " * (MAX_PLAN_LENGTH // 7)
        prompts = [self.plan_prompt(), *(self.chunk_prompt(plan, chunk) for chunk in self.chunks)]
        for chunk in self.chunks:
            prompts.append(read_back_prompt((each.id, each.meaning) for each in chunk))
        # Each line comes back twice: as a sentence, and then as a statement.
        lines = (json.dumps(each._asdict()) for chunk in self.chunks for each in chunk)
        sent, received = (sum(map(estimate_tokens, texts)) for texts in (prompts, [plan, *lines]))
        return Usage(sent, received, responses=len(prompts))

    async def render(self, ask: AskRenderer) -> dict[str, Any]:
        """The row's new `prompt`, and how the `rendering` went."""
        reply = await ask("plan", self.plan_prompt())
        plan = _visible(reply)[:MAX_PLAN_LENGTH] or _NO_PLAN
        chunks = await gather(
            self._retell(ask, plan, number, chunk) for number, chunk in enumerate(self.chunks, 1)
        )
        retold = {line.id: line.sentence for chunk in chunks for line in chunk.lines}

        def rewritten(line: re.Match[str]) -> str:
            id_, ours = line.groups()
            return f"[{id_}] {retold.get(id_, ours)}"

        return {
            "prompt": STATEMENT_LINE.sub(rewritten, self._row["prompt"]),
            "rendering": {
                "plan": plan,
                "chunks": len(chunks),
                "lines": sum(map(len, self.chunks)),
                "lines_replaced": sum(map(len, self.chunks)) - len(retold),
                "retried": sum(bool(chunk.faults) for chunk in chunks),
                "replaced": [
                    {"chunk": number, "fault": chunk.faults[-1]}
                    for number, chunk in enumerate(chunks, 1)
                    if not chunk.lines
                ],
            },
        }

    async def _retell(
        self, ask: AskRenderer, plan: str, number: int, chunk: Sequence[ToRetell]
    ) -> _Retold:
        faults: list[str] = []
        for attempt in range(1, CHUNK_ATTEMPTS + 1):
            prompt = self.chunk_prompt(plan, chunk)
            if faults:
                prompt += f"\n\nAn earlier attempt was rejected: {faults[-1]}."
            reply = await ask(f"chunk {number}, attempt {attempt}", prompt)
            lines = read_lines(_visible(reply))
            if reply.status == Status.TRUNCATED:
                faults.append("it was truncated")
            elif fault := next(self.faults(chunk, lines), None):
                faults.append(fault)
            else:
                kept = await self._read_back(ask, number, chunk, lines)
                return _Retold(kept, faults if kept else [*faults, _MEANING_CHANGED])
        return _Retold([], faults)

    async def _read_back(
        self, ask: AskRenderer, number: int, chunk: Sequence[ToRetell], lines: Sequence[RetoldLine]
    ) -> list[RetoldLine]:
        """The lines that come back as the statements that they were written for."""
        reply = await ask(f"chunk {number}, read-back", read_back_prompt(lines))
        meanings = meanings_in(_visible(reply))
        pairs = zip(chunk, lines, strict=True)
        return [line for each, line in pairs if meanings.get(line.id) == self._meaning(each)]

    def _meaning(self, statement: ToRetell) -> Meaning:
        args = [self._names[arg] if isinstance(arg, str) else arg for arg in statement.args]
        return meaning_of(statement.op, args)

    def faults(self, chunk: Sequence[ToRetell], lines: Sequence[RetoldLine]) -> Iterator[str]:
        if [line.id for line in lines] != [statement.id for statement in chunk]:
            yield (
                f"it must have one line for each id from {chunk[0].id} to {chunk[-1].id}, "
                "in order, and no other line"
            )
            return
        for statement, line in zip(chunk, lines, strict=True):
            yield from self._wrong_names(statement, line)
            yield from _wrong_numbers(statement, line)

    def _wrong_names(self, statement: ToRetell, line: RetoldLine) -> Iterator[str]:
        names = [self._names[arg] for arg in statement.args if isinstance(arg, str)]
        for name in names:
            if not re.search(rf"\b{name}\b", line.sentence):
                yield f"{line.id} lacks the name {name}"
        others = self._first_words - {name.split()[0] for name in names}
        for word in sorted(others.intersection(_WORD.findall(line.sentence))):
            yield f"{line.id} adds the name {word}"


def _wrong_numbers(statement: ToRetell, line: RetoldLine) -> Iterator[str]:
    numbers = {str(abs(arg)) for arg in statement.args if type(arg) is int}
    if set(_NUMBER.findall(line.sentence)) == numbers:
        return
    if numbers:
        yield f"{line.id} must hold the number {min(numbers)} in digits, and no other"
    else:
        yield f"{line.id} must hold no number"


def _visible(reply: Reply) -> str:
    return "" if reply.status == Status.REFUSED else visible_or_nothing(reply.text)


def read_lines(text: str) -> list[RetoldLine]:
    """The lines of a retold chunk, without a greeting, a farewell or a code fence."""
    lines = []
    for raw in text.encode(errors="replace").decode().splitlines():
        if found := _LINE.fullmatch(raw):
            lines.append(RetoldLine(found["id"], " ".join(found["sentence"].split())))
        elif raw.strip() and not raw.startswith("```"):
            lines.append(RetoldLine("", raw))
    with_ids = [position for position, line in enumerate(lines) if line.id]
    if not with_ids:
        return []
    first, last = with_ids[0], with_ids[-1]
    is_finished = lines[last].sentence.rstrip("\"'”\u2019*_)").endswith((".", "!", "?"))
    if not is_finished:  # then the next line is the sentence's end, and no farewell
        last += 1
    return lines[first : last + 1]
