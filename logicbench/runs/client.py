"""Sends each request once: a saved response is reused, and a new one is saved before it is used."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from logicbench.core.columns import Row
from logicbench.core.errors import require
from logicbench.core.status import Status
from logicbench.core.tokens import estimate_tokens
from logicbench.models.base import RAISED_LIMIT, Model, Request, Response, Sampling
from logicbench.models.endpoint import EndpointSettings
from logicbench.models.function import unknown_return
from logicbench.models.session import Session
from logicbench.replies.reply import REPETITION, Reply, Usage
from logicbench.results.grading import grade, has_unknown_shape, replies_in
from logicbench.runs.budget import Account, OverBudget, Price, priced
from logicbench.runs.diagnostics import FirstRequests, ResponseChecks
from logicbench.runs.folder import RunFolder
from logicbench.runs.journal import Entry

Ask = Callable[[Request], Awaitable[list[Reply]]]
"""Sends a request about one row, and returns a reply for each choice."""


# A tokenizer may count more than our estimate of a prompt, and a chat template adds its own.
_PROMPT_MARGIN, _TEMPLATE_TOKENS = 1.35, 100
_STREAM_MARGIN = 1.1  # a stream goes on between two checks
# A provider's own cost may be far above `price`. Until one reply has shown it, further requests
# reserve this many times as much.
_UNCHECKED_SURCHARGE = 10


class Connection(NamedTuple):
    """A model, and what all runs that share it have learnt."""

    model: Model
    session: Session
    first_requests: FirstRequests

    @classmethod
    def to(cls, model: Model, session: Session) -> "Connection":
        return cls(model, session, FirstRequests(session.stop))

    @classmethod
    def to_endpoint(cls, settings: EndpointSettings, session: Session) -> "Connection":
        require("openai")
        from logicbench.models.served import EndpointModel  # the SDK is slow to import

        return cls.to(EndpointModel(settings, session), session)


def saved_response(entry: Entry, token_limit: int | None) -> Response:
    return Response(entry, entry.get("max_tokens", token_limit))


def split_responses(
    entries: Sequence[Entry], token_limit: int | None
) -> tuple[Response | None, list[Response]]:
    """Of the saved responses to one request, the one that counts, and any that no run would have got.

    The first reply counts, unless the server's default limit truncated it and it was asked again.
    """
    responses = [saved_response(entry, token_limit) for entry in entries]
    replied = [response for response in responses if not response.failure]
    if not replied:
        return next(reversed(responses), None), []
    first, *later = replied
    if later and _hit_default_limit(first) and "max_tokens" in later[0].saved:
        first, *later = later
    return first, later


def _hit_default_limit(response: Response) -> bool:
    truncated = [reply for reply in response.replies if reply.status == Status.TRUNCATED]
    at_a_limit = any(reply.finish_reason != REPETITION for reply in truncated)
    return at_a_limit and response.token_limit is None and "response" in response.saved


def with_usage(response: Response) -> list[Reply]:
    """Its replies, with our own estimate of their tokens if the model reported none."""
    first, *others = replies = response.replies
    streamed = response.saved.get("streamed_tokens", 0)
    if not (response.has_output or streamed):
        return replies
    usage = replace(first.usage, responses=1)
    if not usage.input:
        usage = replace(usage, input=response.saved.get("prompt_estimate", 0), estimated=1)
    if not any(reply.usage.output for reply in replies):
        texts = (f"{reply.reasoning or ''} {reply.text or ''}" for reply in replies)
        usage = replace(usage, output=streamed or sum(map(estimate_tokens, texts)))
    return [replace(first, usage=usage), *others]


class Client:
    """One role's requests in one folder. Without a connection, it gives only what is saved."""

    def __init__(
        self,
        role: str,
        folder: RunFolder,
        sampling: Sampling,
        price: Price | None,
        connection: Connection | None,
    ) -> None:
        self._role, self._sampling, self._price = role, sampling, price
        self._journal, self._connection = folder.responses(role), connection
        self._checks = ResponseChecks(role, folder.manifest.get(role) or {}, sampling)
        self.usage = Usage()
        self.served_as = set[str]()
        """What the server has called the model."""
        self._started_rows = {id_ for id_, _ in self._journal.keys()}  # noqa: SIM118 - not a dict
        self._longest_reply = self._in_flight = 0
        self._surcharge = 1.0  # the most by which a provider's own cost has passed `price`
        self._default_limit = 0  # the server's, once it has truncated a reply
        self._raised_limit: int | None = RAISED_LIMIT  # None once the server has refused any
        self._has_parsed_answers = False
        for entry in self._journal:
            self._count(saved_response(entry, sampling.token_limit))
        if connection:
            connection.model.has_replied |= role in folder.paid_roles
            for warning in self.warnings():
                connection.session.notify(f"Warning: {warning}.")

    def warnings(self) -> Iterator[str]:
        return self._checks.warnings(self._connection and self._connection.model.address)

    def _max_usage(self, prompt_tokens: int, sampling: Sampling) -> Usage:
        """The most that a request could cost."""
        longest = max(sampling.token_limit or RAISED_LIMIT, self._longest_reply)
        is_price_unchecked = self._in_flight and not self.usage.responses
        surcharge = _UNCHECKED_SURCHARGE if is_price_unchecked else self._surcharge
        return self._usage_for(prompt_tokens, longest * sampling.choices, surcharge)

    def _usage_for(self, prompt_tokens: int, output_tokens: int, surcharge: float) -> Usage:
        prompt = round(prompt_tokens * _PROMPT_MARGIN) + _TEMPLATE_TOKENS
        usage = priced(Usage(prompt, output_tokens), self._price)
        return replace(usage, cost=usage.cost and usage.cost * surcharge)

    def _may_continue(self, extend: Callable[[Usage], bool], prompt: int, streamed: int) -> bool:
        return extend(self._usage_for(prompt, round(streamed * _STREAM_MARGIN), self._surcharge))

    async def ask(self, row: Row, account: Account, request: Request) -> list[Reply]:
        """A request with no response gives one reply that is `failed` or `missing` for each choice."""
        limit = request.sampling.token_limit
        response, _ = split_responses(self._journal.entries(row["id"], request.name), limit)
        if self._connection:
            try:
                await self._complete(_Call(self._connection, row, account, request), response)
            except OverBudget:
                # A row that was begun stays in the result, so its other requests need a record.
                is_unsaved = not self._journal.entries(row["id"], request.name)
                if is_unsaved and row["id"] in self._started_rows:
                    self._journal.add(_entry(row, request) | {"error": "the budget ran out"})
            response, _ = split_responses(self._journal.entries(row["id"], request.name), limit)
        if response is None:
            return [Reply(None, Status.MISSING)] * request.sampling.choices
        if failure := response.failure:
            return [failure] * request.sampling.choices
        return self._priced_replies(response)

    async def _complete(self, call: "_Call", response: Response | None) -> None:
        """Sends what the saved `response` leaves to be sent."""
        connection = call.connection
        if response is None or response.failure:
            is_telling = response is None or not connection.model.has_replied
            is_among_first = is_telling and connection.first_requests.includes_next()
            response = await self._send_with_raised_limit(call) or await self._send(call)
            if is_among_first:
                connection.first_requests.record(self._role, response.replies[0])
        if _hit_default_limit(response):
            await self._send_with_raised_limit(call)

    async def _send_with_raised_limit(self, call: "_Call") -> Response | None:
        """Halves the limit until the server takes it. None if it takes none above its default."""
        request = call.request
        if not self._default_limit or request.sampling.token_limit:
            return None
        limit, blames_limit = self._raised_limit, False
        while limit and limit > self._default_limit:
            sampling = request.sampling.model_copy(update={"max_tokens": limit})
            response = await self._send(call._replace(request=request._replace(sampling=sampling)))
            if not response.is_rejected:
                self._raised_limit = limit if blames_limit else self._raised_limit
                return response
            # A prompt that leaves no room says nothing of the limit that other prompts can have.
            blames_limit = "finish_reason" not in response.saved
            limit //= 2
        self._raised_limit = None if blames_limit else self._raised_limit
        return None

    async def _send(self, call: "_Call") -> Response:
        """Tries again after a transient failure. Each attempt is covered by the budget."""
        (model, session, _), row, account, request = call
        prompt_tokens = sum(estimate_tokens(message["content"]) for message in request.messages)
        entry = _entry(row, request) | {"address": model.address, "prompt_estimate": prompt_tokens}
        if request.sampling.choices > 1:
            entry["n"] = request.sampling.choices
        if request.sampling.max_tokens != self._sampling.max_tokens:
            entry["max_tokens"] = request.sampling.max_tokens

        most = partial(self._max_usage, prompt_tokens, request.sampling)
        for attempt in count(1):
            async with account.reserve(most) as extend:
                self._started_rows.add(row["id"])
                if request.sampling.token_limit is None:  # so the reply may outgrow its reservation
                    check = partial(self._may_continue, extend, prompt_tokens)
                    request = request._replace(may_continue=check)
                response = self._checked(call, await self._sent(model, request, attempt))
                response = replace(response, saved=entry | dict(response.saved))
                # No `await` may come between a response and saving it, or a kill could lose it.
                if response.retry_after is None or "streamed_tokens" in response.saved:
                    self._journal.add(response.saved)
                    usage, warnings = self._count(response)
                    account.charge(usage)
                    for warning in warnings:  # early, while stopping would still save money
                        session.notify(f"Warning: {warning}.")
            if response.retry_after is None:
                break
            await session.sleep(response.retry_after)
        await asyncio.to_thread(self._journal.sync)
        return response

    async def _sent(self, model: Model, request: Request, attempt: int) -> Response:
        self._in_flight += 1
        try:
            return await model.send(request, attempt)
        finally:
            self._in_flight -= 1

    def _checked(self, call: "_Call", response: Response) -> Response:
        """Stops at a function's return value of a shape that we cannot read, and does not keep it.

        But once a function has returned parsed answers, one that says nothing is the model's own.
        """
        for reply in response.replies:
            if isinstance(reply.text, str | None) or self._has_parsed_answers:
                continue
            parts = replies_in(call.row, reply)
            # Such as token ids, or a text with its length or its finish reason.
            is_not_samples = len(parts) > 1 and any(
                isinstance(part.text, int | float) or part.text in ("stop", "length")
                for part in parts
            )
            if is_not_samples or any(
                has_unknown_shape(part, grade(call.row, part, warns=False)) for part in parts
            ):
                error = unknown_return(reply.text)
                call.connection.session.stop(error)
                return Response({"error": str(error)})
            self._has_parsed_answers = len(parts) == 1
        return response

    def _count(self, response: Response) -> tuple[Usage, list[str]]:
        """Adds a response to the totals. Returns its usage, and any new warnings."""
        usage = sum((reply.usage for reply in self._priced_replies(response)), Usage())
        self.usage += usage
        length = usage.output // len(response.replies)
        self._longest_reply = max(self._longest_reply, length)
        if self._price and usage.cost and (expected := self._price.of(usage)):
            self._surcharge = max(self._surcharge, usage.cost / expected)
        if _hit_default_limit(response):
            self._default_limit = max(self._default_limit, length, 1)
        if isinstance(name := response.saved.get("response", {}).get("model"), str):
            self.served_as.add(name)
        return usage, self._checks.check(response)

    def _priced_replies(self, response: Response) -> list[Reply]:
        replies = with_usage(response)
        has_own_cost = any(reply.usage.cost is not None for reply in replies)
        price = None if has_own_cost else self._price
        return [replace(reply, usage=priced(reply.usage, price)) for reply in replies]


class _Call(NamedTuple):
    connection: Connection
    row: Row
    account: Account
    request: Request


def _entry(row: Row, request: Request) -> dict[str, Any]:
    return {"id": row["id"], "request": request.name}
