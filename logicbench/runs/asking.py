"""Asks each question once: a saved response is reused, and a new one is saved before it is read."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple

from logicbench.replies.responses import FAILED, REFUSED, Output, read_response
from logicbench.runs.folder import RunFolder
from logicbench.runs.journal import Entry
from logicbench.runs.roles import SOLVER
from logicbench.runs.tasks import Sampling

Messages = Sequence[Mapping[str, str]]


class Question(NamedTuple):
    name: str  # which of its row's requests this is; saved responses are found by it
    messages: Messages
    one_choice: bool = True  # leaves out a task's `"n": 4`, where only one reply can be used


Ask = Callable[[Question], Awaitable[list[Output]]]
"""Asks one role about one row, and gives the choices."""

Send = Callable[[str, str, Question], Awaitable[Entry]]
"""Takes a role and a row's id too, and gives the entry that it saved."""


class Unanswered(Exception):
    """The request failed, or was not sent. The next run may ask again."""

    def __init__(self, reason: str, *, too_long: bool = False) -> None:
        super().__init__(reason)
        self.too_long = too_long


class Asker:
    """Without `send`, it only replays what is saved."""

    def __init__(
        self, folder: RunFolder, sampling: Mapping[str, Sampling], send: Send | None = None
    ) -> None:
        self._folder, self._sampling, self._send = folder, sampling, send

    async def ask(self, role: str, id_: str, question: Question) -> list[Output]:
        entry = self._folder.outputs[role].get(id_, question.name)
        try:
            return self._choices(role, entry)
        except Unanswered:
            if self._send is None:
                raise
        return self._choices(role, await self._send(role, id_, question))

    def _choices(self, role: str, entry: Entry | None) -> list[Output]:
        if entry is None:
            raise Unanswered(f"the {role} was not asked")
        if "refusal" in entry:
            return [Output(None, REFUSED, entry["refusal"])]
        whose = "" if role == SOLVER else f" (from the {role})"
        if "response" not in entry:
            raise Unanswered(f"{entry.get('error')}{whose}", too_long=bool(entry.get("too_long")))
        choices = read_response(entry["response"], self._sampling[role].max_tokens)
        for choice in choices:
            if choice.cause == FAILED:  # the first release saved these as if they were replies
                raise Unanswered(f"HTTP 200 with a failure: {choice.detail}{whose}")
        return choices
