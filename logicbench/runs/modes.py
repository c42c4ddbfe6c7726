"""How a row is asked: the messages that are sent, and how a reply to them is graded."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from logicbench.configs import kind_of
from logicbench.core.columns import Row
from logicbench.core.tokens import estimate_tokens
from logicbench.models.base import Messages, Request, Sampling
from logicbench.models.session import Session
from logicbench.replies.reply import Reply
from logicbench.results.grading import examples_for, grade, prompt, solution, well_formed_solution
from logicbench.runs.client import Ask
from logicbench.runs.tasks import Task
from logicbench.scoring.sample import Sample
from logicbench.scoring.scores import Score

_REASON_FIRST = (
    "One change to that format: first reason step by step, and only then end your reply with the "
    "answer, in the form given above."
)

# A base model continues a document of problems and solutions, and is stopped at the next problem.
_PROBLEM, _SOLUTION = "### Problem\n", "\n\n### Solution\n"
_STOP_STRINGS = ["\n### Problem", "\nQuestion\n"]
_SOLUTION_LENGTHS, _SPARE_TOKENS = 2, 256  # its limit, from the length of our own solution


class Graded(NamedTuple):
    reply: Reply
    score: Score
    extras: Mapping[str, Any] = {}  # what the mode keeps in the sample


class Mode:
    """The `direct` mode, which sends the row's own prompt once. Other modes change some of its steps."""

    step = "answer"  # the name of a row's first request

    def __init__(self, task: Task, *, as_document: bool = False) -> None:
        """With `as_document`, a request is one text for a base model to continue."""
        self._task, self._as_document = task, as_document
        self._shots: dict[str, list[tuple[str, str]]] = {}

    def requests(self, row: Row) -> list[Request]:
        """The first request of each sample."""
        turns = [*self._shots_for(row), (self.question(row), "")]
        sampling, system = self._task.sampling, self._task.settings.system
        if self._as_document:
            messages, sampling = _document(system, turns), self._bounded(sampling, row)
        else:
            messages = _chat(system, turns)
        return [
            Request(request_name(self.step, sample), messages, sampling.for_sample(sample))
            for sample in range(self._task.settings.samples)
        ]

    def question(self, row: Row) -> str:
        return prompt(row)

    def worked_reply(self, row: Row) -> str:
        return well_formed_solution(row)

    def grade(self, row: Row, reply: Reply) -> Score:
        return grade(row, reply)

    async def finish(
        self, row: Row, request: Request, choice: int, reply: Reply, ask: Ask, session: Session
    ) -> Graded:
        """Grades one choice of the reply to a first request. A mode may `ask` more before that."""
        return Graded(reply, await session.compute(self.grade, row, reply))

    def settings(self) -> dict[str, object]:
        """What it adds to the signature."""
        return {}

    def summary(self, samples: Sequence[Sample]) -> dict[str, Any]:
        """What it adds to the run's summary."""
        return {"programs": None, "mean_repairs": None}

    def _shots_for(self, row: Row) -> list[tuple[str, str]]:
        """They are the same for every row of a family or domain, so that a server can cache them."""
        if not (count := self._task.settings.shots):
            return []
        key = json.dumps(kind_of(row).examples_like(row), default=lambda style: style.name)
        if key not in self._shots:
            examples = examples_for(row, count)
            self._shots[key] = [(self.question(each), self.worked_reply(each)) for each in examples]
        return self._shots[key]

    def _bounded(self, sampling: Sampling, row: Row) -> Sampling:
        """A base model never ends its reply by itself, and a server may allow it only 16 tokens."""
        changes: dict[str, Any] = {"extra_body": {"stop": _STOP_STRINGS} | sampling.extra_body}
        if sampling.token_limit is None:
            length = estimate_tokens(solution(row))
            changes["max_tokens"] = _SOLUTION_LENGTHS * length + _SPARE_TOKENS
        return sampling.model_copy(update=changes)


class ReasonedMode(Mode):
    """Asks for reasoning first, where a row's own prompt asks for the answer alone."""

    def question(self, row: Row) -> str:
        return f"{prompt(row)}\n\n{_REASON_FIRST}"

    def worked_reply(self, row: Row) -> str:
        return solution(row)

    def grade(self, row: Row, reply: Reply) -> Score:
        """A reply is well formed if its last JSON object, or else its last line, is."""
        score = grade(row, reply)
        if score.answer is None or not isinstance(reply.text, str):
            return score
        text = reply.text.strip()
        start = text.rfind("{") if text.endswith("}") else text.rfind("\n") + 1
        return replace(score, well_formed=grade(row, Reply(text[start:])).well_formed)


def request_name(step: str, sample: int) -> str:
    """Such as "answer" or "answer, sample 2". The first sample's name is the same in any run."""
    return f"{step}, sample {sample + 1}" if sample else step


def _chat(system: str | None, turns: Sequence[tuple[str, str]]) -> Messages:
    messages = [{"role": "system", "content": system}] if system else []
    for question, reply in turns:
        messages += [{"role": "user", "content": question}, {"role": "assistant", "content": reply}]
    return messages[:-1]


def _document(system: str | None, turns: Sequence[tuple[str, str]]) -> Messages:
    parts = [f"{_PROBLEM}{question}{_SOLUTION}{reply}" for question, reply in turns]
    return [{"role": "user", "content": "\n\n".join([system, *parts] if system else parts)}]
