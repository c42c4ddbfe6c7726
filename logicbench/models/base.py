"""What a run needs of a model: it takes a `Request`, and gives a `Response`."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from pydantic import Field, field_validator

from logicbench.core.checks import integer, listed
from logicbench.core.errors import InputError
from logicbench.core.status import Status
from logicbench.core.validation import NOT_BOOLEAN, Validated, whole_number
from logicbench.models.errors import MAX_JSON_DEPTH, is_too_deep
from logicbench.replies.reply import Reply, Usage
from logicbench.replies.responses import read_response

Messages = Sequence[Mapping[str, str]]

RAISED_LIMIT = 32_768
"""The `max_tokens` that a run sends once the server's own default has truncated a reply.

It is not sent from the start, because some providers count it against a rate limit.
"""

_RESERVED_FIELDS = ("model", "messages", "prompt", "input", "stream", "background")


class Sampling(Validated):
    """What an endpoint is sent beside the messages. None leaves a setting to the server."""

    temperature: Annotated[float | None, NOT_BOOLEAN] = Field(
        None, ge=0, le=2, description="a number from 0 to 2"
    )
    max_tokens: Annotated[int | None, NOT_BOOLEAN] = whole_number(None, 1)
    reasoning_effort: str | None = Field(
        None, pattern="^[A-Za-z]+$", description="the provider's word, such as low or high"
    )
    extra_body: dict[str, Any] = Field({}, repr=False, description="an object")

    @field_validator("reasoning_effort")
    @classmethod
    def _lower_case(cls, effort: str | None) -> str | None:
        return effort and effort.lower()

    @field_validator("extra_body")
    @classmethod
    def _check_extra_body(cls, extra: dict[str, Any]) -> dict[str, Any]:
        if not extra.keys().isdisjoint(_RESERVED_FIELDS):
            raise InputError(f"extra_body must have none of {listed(_RESERVED_FIELDS)}")
        if is_too_deep(extra):
            raise InputError(f"extra_body is nested more than {MAX_JSON_DEPTH} deep")
        if not isinstance(extra.get("chat_template_kwargs"), dict | None):
            raise InputError("chat_template_kwargs in extra_body must be an object")
        if isinstance(extra.get("n"), int):
            integer("n in extra_body", extra["n"], 1, 1024)
        try:
            json.dumps(extra, allow_nan=False, ensure_ascii=False).encode()
        except (TypeError, ValueError) as error:
            raise InputError(f"extra_body cannot be sent as JSON: {error}") from None
        return extra

    @property
    def choices(self) -> int:
        """How many replies each request asks for."""
        n = self.extra_body.get("n")
        return n if isinstance(n, int) and n > 1 else 1

    @property
    def token_limit(self) -> int | None:
        """The user's limit for a reply, under any of the names that providers have for it."""
        names = ("max_tokens", "max_completion_tokens", "max_output_tokens")
        limits = (self.max_tokens, *map(self.extra_body.get, names))
        return next((limit for limit in limits if isinstance(limit, int) and limit > 0), None)

    def for_sample(self, sample: int) -> "Sampling":
        """With one seed, every sample would be the same."""
        if not isinstance(seed := self.extra_body.get("seed"), int):
            return self
        return self.model_copy(update={"extra_body": self.extra_body | {"seed": seed + sample}})

    def for_one_choice(self) -> "Sampling":
        extra = {name: value for name, value in self.extra_body.items() if name != "n"}
        return self.model_copy(update={"extra_body": extra})

    def chat_fields(self) -> dict[str, Any]:
        """What it adds to a request in the chat style."""
        return self.model_dump(exclude_none=True, exclude={"extra_body"}) | self.extra_body


class Request(NamedTuple):
    name: str  # which of its row's requests this is; its response is saved under this name
    messages: Messages
    sampling: Sampling
    may_continue: Callable[[int], bool] | None = None  # asked with the tokens streamed so far


@dataclass(frozen=True)
class Response:
    """How one attempt at a request ended.

    `saved` is what a run's folder keeps: an endpoint's whole `response`, a function's `replies`,
    a provider's `refusal` of the prompt, or an `error`.
    """

    saved: Mapping[str, Any]
    token_limit: int | None = None
    retry_after: float | None = None  # seconds, if the failure is transient
    is_rejected: bool = False  # the server would not take the request as it was

    @cached_property
    def replies(self) -> list[Reply]:
        saved = self.saved
        if "response" in saved:
            return read_response(saved["response"], self.token_limit)
        if "replies" in saved:
            return [_stored_reply(fields) for fields in saved["replies"]]
        if "refusal" in saved:
            return [Reply(None, Status.REFUSED, saved["refusal"])]
        error, reason = saved.get("error"), saved.get("finish_reason")
        return [Reply(None, Status.FAILED, error, reason, usage=Usage(cost=saved.get("cost")))]

    @property
    def failure(self) -> Reply | None:
        """If one choice failed, the whole request must be sent again."""
        return next((reply for reply in self.replies if reply.status == Status.FAILED), None)

    @property
    def has_output(self) -> bool:
        """Whether the model ran, and so was paid for."""
        return "response" in self.saved or "replies" in self.saved

    @property
    def is_truncated(self) -> bool:
        return any(reply.status == Status.TRUNCATED for reply in self.replies)


def _stored_reply(fields: Mapping[str, Any]) -> Reply:
    status = Status(fields["status"]) if fields.get("status") else None
    return Reply(**{**fields, "status": status, "usage": Usage(**fields.get("usage", {}))})


class Model(ABC):
    batch_size = 1
    """How many rows a run should ask about at once."""
    address: str | None = None
    """Where it is served, without any secret."""
    has_replied = False
    """Whether it has ever replied in this run's folder. Until then, a failure points to the set-up."""

    @abstractmethod
    async def send(self, request: Request, attempt: int) -> Response:
        """`attempt` counts from 1. A failure that no request can escape also stops the session."""

    @abstractmethod
    async def close(self) -> None: ...
