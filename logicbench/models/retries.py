"""An endpoint as a model: it sends a request until that is answered or hopeless."""

import asyncio
import contextlib
import random
from time import monotonic
from typing import Any

from logicbench.core.errors import EndpointError
from logicbench.models.base import (
    LONGEST_MESSAGE,
    NO_ROOM,
    TOO_LONG,
    Model,
    Request,
    Response,
    Sampling,
    Traffic,
    without_keys,
)
from logicbench.models.client import Client
from logicbench.models.endpoint import EndpointSettings
from logicbench.models.faults import RequestError, RequestFault, blames_reply_limit

ATTEMPTS = 4
FIRST_WAIT = 0.5  # seconds; it doubles each time
_LONGEST_WAIT = 300
_MOST_FORBIDDEN = 5
_WORTH_REPEATING = (RequestFault.PASSING, RequestFault.UNREACHABLE, RequestFault.UNFINISHED)

_QUOTA_PATIENCE = 90  # seconds: enough for a limit on each minute to lift
PATIENCE = 600
"""The seconds for which a rate limit may turn every request away, before they count as failed."""

FIRST_PAUSE, _NOTICEABLE_PAUSE, _LONGEST_PAUSE = 1.0, 10.0, 60.0


async def sleep(seconds: float, unless: asyncio.Event) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(unless.wait(), seconds)


def jittered(seconds: float) -> float:
    """Up to a quarter longer, so that requests which failed together do not return together."""
    return seconds * random.uniform(1, 1.25)


class Pace:
    """One endpoint's rate limit. When one request is told to wait, all of them do."""

    def __init__(self) -> None:
        self._resume_at = 0.0
        self._pause = 0.0
        self._limited_since: float | None = None

    @property
    def seconds_limited(self) -> float:
        """How long the endpoint has done nothing but turn requests away."""
        return 0 if self._limited_since is None else monotonic() - self._limited_since

    def served(self) -> None:
        self._pause = 0
        self.renew_patience()

    def renew_patience(self) -> None:
        self._limited_since = None

    def limited(self, asked_wait: float) -> float | None:
        """Starts a pause or lengthens it. Gives its seconds, if it is new and worth a mention."""
        now = monotonic()
        if self._limited_since is None:
            self._limited_since = now
        is_new = now >= self._resume_at  # requests that were turned away together share one pause
        if is_new:
            self._pause = min(max(2 * self._pause, FIRST_PAUSE), _LONGEST_PAUSE)
            self._resume_at = now + self._pause
        self._resume_at = max(self._resume_at, now + asked_wait)
        seconds = self._resume_at - now
        return seconds if is_new and seconds >= _NOTICEABLE_PAUSE else None

    async def wait(self, unless: asyncio.Event) -> None:
        while not unless.is_set() and (left := self._resume_at - monotonic()) > 0:
            await sleep(jittered(left), unless)


class EndpointModel(Model):
    def __init__(self, settings: EndpointSettings, sampling: Sampling, traffic: Traffic) -> None:
        self.address = settings.address
        self._settings, self._traffic = settings, traffic
        self._client = Client(settings, sampling, traffic.notify)
        self._max_tokens = sampling.max_tokens
        self._pace = Pace()
        self._is_up = False  # it has answered since this run began
        self._forbidden = 0

    def identity(self) -> dict[str, Any]:
        return self._settings.identity()

    async def close(self) -> None:
        await self._client.close()

    async def ask(self, request: Request) -> Response:
        failures = 0
        async with self._traffic.slots:
            while True:
                await self._pace.wait(self._traffic.stopping)
                try:
                    return await self._send(request)
                except RequestError as error:
                    if self._waits_out_limit(error):
                        continue
                    failures += 1
                    if error.fault not in _WORTH_REPEATING or failures == ATTEMPTS:
                        return self._give_up(request, error)
                    wait = max(error.wait, FIRST_WAIT * 2 ** (failures - 1))
                await sleep(jittered(min(wait, _LONGEST_WAIT)), self._traffic.stopping)

    async def _send(self, request: Request) -> Response:
        self._traffic.check_running()
        self._traffic.under_way += 1
        try:
            response = await self._client.send(request)
        finally:
            self._traffic.under_way -= 1
        self._is_up = self.has_answered = True
        self._pace.served()
        return response

    def _waits_out_limit(self, error: RequestError) -> bool:
        """Pauses all of the endpoint's requests, if `error` is a limit that may soon lift."""
        is_busy = self._client.receiving > 0
        if error.fault is RequestFault.RATE_LIMIT and error.wait <= PATIENCE:
            patience = PATIENCE
        elif error.fault is RequestFault.QUOTA and (self._is_up or is_busy):
            patience = _QUOTA_PATIENCE  # an empty account would hardly have served us just now
        else:
            return False
        if is_busy:  # it may take one request at a time, and have a long one
            self._pace.renew_patience()
        if self._pace.seconds_limited >= patience:
            return False
        if (pause := self._pace.limited(error.wait)) is not None:
            role, said = self._settings.role, self._said(error)
            self._traffic.notify(f"Pausing for {pause:.0f} s. The {role}'s endpoint says: {said}")
        return True

    def _give_up(self, request: Request, error: RequestError) -> Response:
        message = self._said(error)
        if error.fault is RequestFault.MODERATED:
            return Response({"refusal": message})
        if error.fault is RequestFault.TOO_LONG:
            has_no_room = blames_reply_limit(error, self._max_tokens, request.tokens)
            return Response({"error": message, NO_ROOM if has_no_room else TOO_LONG: True})
        if error.fault is RequestFault.FORBIDDEN:
            self._forbidden += 1
        if why := self._why_all_would_fail(error, message):
            self._traffic.stop(EndpointError(why))
        return Response({"error": message})

    def _why_all_would_fail(self, error: RequestError, message: str) -> str | None:
        role = self._settings.role
        if error.fault is RequestFault.UNREACHABLE and not self._is_up:
            return f"nothing answers at {role.upper()}_BASE_URL ({self.address}): {message}"
        if error.fault is RequestFault.RATE_LIMIT and error.wait > PATIENCE:
            return f"the {role}'s endpoint asks for {error.wait:,.0f} s: {message}"
        lets_some_in = self.has_answered or self._client.receiving
        forbids_all = self._forbidden >= _MOST_FORBIDDEN and not lets_some_in
        if error.fault in (RequestFault.FATAL, RequestFault.QUOTA) or forbids_all:
            if message.startswith("HTTP 404") and not self._settings.has_path:
                message += "; most base URLs end in /v1"
            return f"the {role}'s endpoint says: {message}"
        return None

    def _said(self, error: RequestError) -> str:
        return without_keys([self._settings.api_key], str(error))[:LONGEST_MESSAGE]
