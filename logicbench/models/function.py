"""A Python function as a model: plain or `async`, and for one chat or for a batch."""

import asyncio
import inspect
import json
import os
from collections.abc import Callable, Mapping, Sized
from concurrent.futures import Executor
from typing import Any

from logicbench.core.checks import shown
from logicbench.core.errors import InputError
from logicbench.models.base import (
    LONGEST_MESSAGE,
    SHORTEST_SECRET,
    TOO_LONG,
    Model,
    Request,
    Response,
    Traffic,
    without_keys,
)
from logicbench.models.faults import says_too_long
from logicbench.replies.messages import FAILED
from logicbench.replies.responses import read_outputs

_FIRST_CALLS = 3  # if this many raise before one answers, the function has a bug


def is_async(function: Callable[..., Any]) -> bool:
    return inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(
        type(function).__call__
    )


class _Batch:
    """It takes in requests until it is full, or its turn has come."""

    def __init__(self) -> None:
        self.chats: list[list[dict[str, str]]] = []
        self.responses: asyncio.Task[list[Response]]


class FunctionModel(Model):
    def __init__(
        self,
        function: Callable[..., Any],
        name: str,
        batch_size: int | None,
        threads: Executor,
        traffic: Traffic,
    ) -> None:
        self._function, self._name = function, name
        self._takes_batches, self.batch_size = batch_size is not None, batch_size or 1
        self._threads, self._traffic = threads, traffic
        self._filling: _Batch | None = None
        self._errors: list[Exception] = []  # from before its first answer

    def identity(self) -> dict[str, Any]:
        return {"model": self._name}

    async def ask(self, request: Request) -> Response:
        batch = self._filling
        if batch is None or len(batch.chats) == self.batch_size:
            batch = self._filling = _Batch()
            batch.responses = asyncio.create_task(self._answer(batch))
        position = len(batch.chats)
        # A copy, as a function may add its reply to the chat.
        batch.chats.append([dict(message) for message in request.messages])
        return (await batch.responses)[position]

    async def close(self) -> None:
        if self._errors and not self.has_answered:  # the run had too few calls to stop sooner
            self._traffic.stop(self._errors[0])

    async def _answer(self, batch: _Batch) -> list[Response]:
        async with self._traffic.slots:
            if self._filling is batch:
                self._filling = None
            self._traffic.check_running()
            size = len(batch.chats)
            try:
                returned = await self._call(batch.chats if self._takes_batches else batch.chats[0])
            except Exception as error:  # noqa: BLE001 - the user's code, which fails only its rows
                return [self._raised(error)] * size
        replies = _one_for_each(returned, size) if self._takes_batches else [returned]
        responses = [_response(reply) for reply in replies]
        self.has_answered = True
        return responses

    async def _call(self, argument: object) -> Any:
        self._traffic.under_way += 1
        try:
            # An `async` function only makes its coroutine there, and then runs here.
            called = self._threads.submit(self._function, argument)
            returned = await asyncio.wrap_future(called)
            return await returned if inspect.isawaitable(returned) else returned
        finally:
            self._traffic.under_way -= 1

    def _raised(self, error: Exception) -> Response:
        if not self.has_answered:
            self._errors.append(error)
            if len(self._errors) == _FIRST_CALLS:
                self._traffic.stop(self._errors[0])
        return _failure(f"{type(error).__name__}: {error}")


def _one_for_each(replies: Any, size: int) -> list[Any]:
    is_list = isinstance(replies, Sized) and not isinstance(replies, str | bytes | Mapping)
    if not is_list or len(replies) != size:
        got = f"{len(replies):,} replies" if is_list else shown(replies)
        raise InputError(
            "with batch_size, the function must return a list with one reply for each chat; "
            f"it was given {size:,}, and returned {got}"
        )
    return list(replies)


def _response(reply: object) -> Response:
    if reply is None:
        return _failure("the function returned None")
    outputs = read_outputs(reply)
    for output in outputs:
        if output.cause == FAILED:
            return _failure(str(output.detail))
    fields = [
        {name: value for name, value in vars(output).items() if value or name == "reply"}
        for output in outputs
    ]
    try:
        # Through JSON, so that a resumed run grades just what this one does.
        return Response({"outputs": json.loads(json.dumps(fields))})
    except (TypeError, ValueError):
        raise InputError(
            "the function must return text, an answer as a dict, chat messages or a provider's "
            f"response; got {shown(reply)}"
        ) from None


def _failure(message: str) -> Response:
    """We are not told a function's keys, but most come from the environment."""
    keys = [
        value
        for name, value in os.environ.items()
        if name.endswith(("_KEY", "_TOKEN")) and len(value) >= SHORTEST_SECRET
    ]
    saved: dict[str, Any] = {"error": without_keys(keys, message)[:LONGEST_MESSAGE]}
    if says_too_long(message):
        saved[TOO_LONG] = True
    return Response(saved)
