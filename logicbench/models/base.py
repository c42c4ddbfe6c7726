"""What a run needs of a model, and what passes between them."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from logicbench.replies.messages import FAILED, REFUSED, Output
from logicbench.replies.responses import read_response

Messages = Sequence[Mapping[str, str]]

TOO_LONG, NO_ROOM = "too_long", "no_room"
"""Why a request may fail at any try: its prompt does not fit, or does not fit beside `max_tokens`."""

LONGEST_MESSAGE = 1000
SHORTEST_SECRET = 8
"""A shorter key is a placeholder such as "EMPTY", which a reply may hold."""


_TOKEN = re.compile(
    r"""
      [A-Z][a-z]{0,2}     # an invented name comes in short pieces
    | [a-z]{1,7}          # a common word comes whole
    | \d | \s(?=\d)       # many tokenizers give a token to each digit, and to a space before one
    | \n | [^\sA-Za-z\d]+
    """,
    re.VERBOSE,
)


def estimate_tokens(text: str) -> int:
    """From no tokenizer. Counting characters will not do: a Latin square has 1.2 to a token, and prose 3."""
    return sum(1 for _ in _TOKEN.finditer(text))


@dataclass(frozen=True)
class Sampling:
    temperature: float | None = None
    max_tokens: int | None = None
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    reasoning_effort: str | None = None

    @property
    def choices(self) -> int:
        """How many replies each request asks for."""
        n = self.extra_body.get("n")
        return n if isinstance(n, int) and n > 1 else 1

    def chat_fields(self, sample: int) -> dict[str, Any]:
        """What it adds to a request in the chat style."""
        fields = {name: value for name, value in vars(self).items() if value is not None}
        fields |= fields.pop("extra_body")
        if isinstance(fields.get("seed"), int):  # or else every sample would be the same
            fields["seed"] += sample
        return fields


class Request(NamedTuple):
    name: str  # which of its row's requests this is; saved responses are found by it
    messages: Messages
    one_choice: bool = True  # leaves out a task's `"n": 4`, where only one reply can be used
    sample: int = 0

    @property
    def tokens(self) -> int:
        return sum(estimate_tokens(message["content"]) for message in self.messages)


@dataclass(frozen=True)
class Response:
    """How one request ended.

    `saved` is what a run's folder keeps. It holds an endpoint's whole `response`, a function's
    `outputs`, a `refusal` of the prompt, or an `error`.
    """

    saved: Mapping[str, Any]
    token_limit: int | None = None

    @property
    def is_paid(self) -> bool:
        return "response" in self.saved or "outputs" in self.saved

    @cached_property
    def outputs(self) -> list[Output]:
        if "response" in self.saved:
            return read_response(self.saved["response"], self.token_limit)
        if "outputs" in self.saved:
            return [Output(**fields) for fields in self.saved["outputs"]]
        if "refusal" in self.saved:
            return [Output(None, REFUSED, self.saved["refusal"])]
        return [Output(None, FAILED, self.saved.get("error"))]

    @property
    def failure(self) -> Output | None:
        """If one choice failed, the whole request must be sent again."""
        return next((output for output in self.outputs if output.cause == FAILED), None)

    @property
    def ending(self) -> str:
        """Of a failure."""
        return next((why for why in (NO_ROOM, TOO_LONG) if self.saved.get(why)), FAILED)


class Unanswered(Exception):
    """The request failed, or was not sent. The next run may ask again."""

    def __init__(self, reason: str, ending: str = FAILED) -> None:
        super().__init__(reason)
        self.ending = ending


class Traffic:
    """What all of a run's requests share: a limit on how many are under way, and a way to stop."""

    def __init__(self, concurrency: int, notify: Callable[[str], None]) -> None:
        self.concurrency, self.notify = concurrency, notify
        self.slots = asyncio.Semaphore(concurrency)
        self.under_way = 0
        self.stopping = asyncio.Event()
        self.stopped_by: BaseException | None = None
        self.has_explained_wait = False

    def stop(self, cause: BaseException) -> None:
        """Send nothing more. Requests under way are paid for, so their responses are still saved."""
        if self.stopped_by is None:
            self.stopped_by = cause
            self.stopping.set()
            asyncio.get_running_loop().call_later(1, self._explain_wait)

    def check_running(self) -> None:
        if self.stopped_by:
            raise Unanswered("the run stopped first")

    def _explain_wait(self) -> None:
        self.has_explained_wait = True
        if self.under_way:
            why = str(self.stopped_by) or "interrupted"
            self.notify(
                f"Stopping ({why}). Waiting to save {self.under_way} more; Ctrl-C gives them up."
            )


class Model(ABC):
    batch_size = 1
    """How many rows a run should ask about at once."""
    address: str | None = None
    """Where it is served, without any secret."""
    has_answered = False
    """Whether the run's folder has a response of it. Until then, failures point to the set-up."""

    @abstractmethod
    def identity(self) -> dict[str, Any]:
        """What a run may not change halfway. The key `model` is its name."""

    @abstractmethod
    async def ask(self, request: Request) -> Response:
        """A failure is a response too. One that no request can escape also stops the traffic."""

    @abstractmethod
    async def close(self) -> None: ...


def without_keys(keys: Iterable[str], text: str) -> str:
    for key in sorted(filter(None, keys), key=len, reverse=True):
        pattern = re.escape(key)
        if len(key) < SHORTEST_SECRET:
            pattern = rf"(?<!\w){pattern}(?!\w)"  # only as a whole word
        text = re.sub(pattern, "[key]", text)
    return text
