"""A Python function as a model: plain or `async`, and for one chat or for a batch."""

import asyncio
import inspect
import json
from collections.abc import Callable, Mapping, Sized
from dataclasses import asdict
from functools import partial
from typing import Any

from logicbench.core.checks import shown
from logicbench.core.errors import EndpointError, InputError
from logicbench.core.status import Status
from logicbench.models.base import Model, Request, Response
from logicbench.models.errors import says_too_long
from logicbench.models.secrets import safe_message, safe_reply, secrets_in_environment
from logicbench.models.session import Session, Stopped
from logicbench.replies.reply import TOO_LONG, Reply
from logicbench.replies.responses import read_replies

_FIRST_CALLS = 3  # if this many raise before one replies, the function has a bug


def is_async(function: Callable[..., Any]) -> bool:
    return inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(
        type(function).__call__
    )


class _Batch:
    """It takes in requests until it is full, or a slot is free for it."""

    def __init__(self) -> None:
        self.chats: list[list[dict[str, str]]] = []
        self.responses: asyncio.Task[list[Response]]


class FunctionModel(Model):
    def __init__(
        self, function: Callable[..., Any], batch_size: int | None, session: Session
    ) -> None:
        self._function, self._session = function, session
        self._takes_batches, self.batch_size = batch_size is not None, batch_size or 1
        self._filling: _Batch | None = None
        self._errors: list[Exception] = []  # from before its first reply

    async def send(self, request: Request, attempt: int) -> Response:
        batch = self._filling
        if batch is None or len(batch.chats) == self.batch_size:
            batch = self._filling = _Batch()
            batch.responses = asyncio.create_task(self._answer(batch))
        position = len(batch.chats)
        # A copy, as a function may add its reply to the chat.
        batch.chats.append([dict(message) for message in request.messages])
        return (await batch.responses)[position]

    async def close(self) -> None:
        if self._errors and not self.has_replied:  # the run had too few calls to stop sooner
            self._session.stop(self._errors[0])

    async def _answer(self, batch: _Batch) -> list[Response]:
        async with self._session.slots:
            if self._filling is batch:
                self._filling = None
            size = len(batch.chats)
            try:
                returned = await self._call(batch.chats if self._takes_batches else batch.chats[0])
            except Stopped:
                raise
            except Exception as error:  # noqa: BLE001 - the user's code, which fails only its rows
                return [self._raised(error)] * size
        items = _one_for_each(returned, size) if self._takes_batches else [returned]
        self.has_replied = True
        return [self._response(item) for item in items]

    async def _call(self, argument: object) -> Any:
        with self._session.sending():
            # An `async` function only makes its coroutine there, and then runs here.
            returned = await self._session.call(partial(self._function, argument))
            return await returned if inspect.isawaitable(returned) else returned

    def _raised(self, error: Exception) -> Response:
        said = f"{type(error).__name__}: {error}"
        response = _failure(said)
        if not self.has_replied and not says_too_long(said):
            # The caller gets the function's own exception, unless that would print a secret.
            is_safe = not any(map(_holds_a_secret, _chain(error)))
            self._errors.append(error if is_safe else EndpointError(response.saved["error"]))
            if len(self._errors) == _FIRST_CALLS:
                self._session.stop(self._errors[0])
        return response

    def _response(self, returned: object) -> Response:
        """A bad item stops the run, but the other replies of its batch are still saved."""
        if returned is None:
            return _failure("the function returned None")
        replies = read_replies(returned)
        if failure := next((reply for reply in replies if reply.status == Status.FAILED), None):
            return _failure(str(failure.error))
        try:
            if isinstance(returned, tuple) and len(returned) > 1:
                raise TypeError("its items could be samples, or text and a count of tokens")
            # Through JSON, so that a resumed run grades just what this one does.
            return Response({"replies": json.loads(json.dumps(list(map(_as_stored, replies))))})
        except (TypeError, ValueError):
            error = unknown_return(returned)
            self._session.stop(error)
            return _failure(str(error))


def unknown_return(returned: object) -> InputError:
    got = safe_message(shown(returned), secrets_in_environment())
    return InputError(
        'the function must return text, a dict such as {"text": ..., "finish_reason": ...}, an '
        f"answer as a dict, chat messages or a provider's response; got {got}"
    )


def _chain(error: BaseException | None) -> list[BaseException]:
    """All that a traceback would print."""
    errors: list[BaseException] = []
    while error is not None and error not in errors:
        errors.append(error)
        error = error.__cause__ or error.__context__
    return errors


def _holds_a_secret(error: BaseException) -> bool:
    return not str(error).startswith(safe_message(str(error), secrets_in_environment()))


def _one_for_each(replies: Any, size: int) -> list[Any]:
    is_list = isinstance(replies, Sized) and not isinstance(replies, str | bytes | Mapping)
    if not is_list or len(replies) != size:
        got = f"{len(replies):,} replies" if is_list else shown(replies)
        raise InputError(
            "with batch_size, the function must return a list with one reply for each chat; "
            f"it was given {size:,}, and returned {got}"
        )
    return list(replies)


def _as_stored(reply: Reply) -> dict[str, Any]:
    usage = {name: count for name, count in asdict(reply.usage).items() if count}
    fields = {name: getattr(reply, name) for name in ("status", "error", "finish_reason")}
    fields |= {"reasoning": reply.reasoning, "usage": usage}
    text = safe_reply(reply.text) if isinstance(reply.text, str) else reply.text
    return {"text": text} | {name: value for name, value in fields.items() if value}


def _failure(message: str) -> Response:
    saved = {"error": safe_message(message, secrets_in_environment())}
    return Response(saved | {"finish_reason": TOO_LONG} if says_too_long(message) else saved)
