"""An endpoint as a model: it waits out rate limits, and says which failures are worth a retry."""

import random
from time import monotonic
from typing import Any

from logicbench.core.errors import EndpointError
from logicbench.core.tokens import estimate_tokens
from logicbench.models.base import Model, Request, Response
from logicbench.models.endpoint import EndpointSettings
from logicbench.models.errors import ErrorKind, RequestError, blames_reply_limit
from logicbench.models.http import HttpClient
from logicbench.models.secrets import safe_message
from logicbench.models.session import Session
from logicbench.replies.reply import NO_ROOM, TOO_LONG

MAX_ATTEMPTS = 4
FIRST_BACKOFF = 0.5  # seconds; it doubles with each attempt
_MAX_BACKOFF = 300
_RETRIED = (ErrorKind.TRANSIENT, ErrorKind.UNREACHABLE, ErrorKind.NO_FINISH_REASON)

RATE_LIMIT_TIMEOUT = 600
"""The seconds for which a rate limit may reject every request, before they count as failed."""
_QUOTA_TIMEOUT = 90  # enough for a per-minute limit to lift

FIRST_PAUSE, _NOTICEABLE_PAUSE, _MAX_PAUSE = 1.0, 10.0, 60.0


def jittered(seconds: float) -> float:
    """Up to a quarter longer, so that requests which failed together do not return together."""
    return seconds * random.uniform(1, 1.25)


class RateLimiter:
    """When an endpoint tells one request to wait, all of its requests do."""

    def __init__(self) -> None:
        self._resume_at = 0.0
        self._pause = 0.0
        self._limited_since: float | None = None

    @property
    def seconds_limited(self) -> float:
        """How long the endpoint has done nothing but reject requests."""
        return 0 if self._limited_since is None else monotonic() - self._limited_since

    def record_success(self) -> None:
        self._pause = 0
        self.reset_timeout()

    def reset_timeout(self) -> None:
        self._limited_since = None

    def pause(self, asked_wait: float) -> float | None:
        """Starts or extends a pause. Returns its length, if it is new and long enough to mention."""
        now = monotonic()
        if self._limited_since is None:
            self._limited_since = now
        is_new = now >= self._resume_at  # requests that were rejected together share one pause
        if is_new:
            self._pause = min(max(2 * self._pause, FIRST_PAUSE), _MAX_PAUSE)
            self._resume_at = now + self._pause
        self._resume_at = max(self._resume_at, now + asked_wait)
        seconds = self._resume_at - now
        return seconds if is_new and seconds >= _NOTICEABLE_PAUSE else None

    async def wait(self, session: Session) -> None:
        while not session.stopped_by and (left := self._resume_at - monotonic()) > 0:
            await session.sleep(jittered(left))


class EndpointModel(Model):
    def __init__(self, settings: EndpointSettings, session: Session) -> None:
        self.address = settings.address
        self._settings, self._session = settings, session
        self._http = HttpClient(settings, session.notify)
        self._limiter = RateLimiter()
        self._is_up = False  # it has replied since this session began

    async def close(self) -> None:
        await self._http.close()

    async def send(self, request: Request, attempt: int) -> Response:
        async with self._session.slots:
            while True:
                await self._limiter.wait(self._session)
                try:
                    with self._session.sending():
                        response = await self._http.send(request)
                except RequestError as error:
                    if error.streamed_tokens or not self._pauses_for(error):
                        return self._failure(request, error, attempt)
                else:
                    self._is_up = self.has_replied = True
                    self._limiter.record_success()
                    return response

    def _pauses_for(self, error: RequestError) -> bool:
        """Pauses all of the endpoint's requests, if `error` is a limit that may soon lift."""
        is_busy = self._http.receiving > 0
        if error.kind is ErrorKind.RATE_LIMIT and error.wait <= RATE_LIMIT_TIMEOUT:
            timeout = RATE_LIMIT_TIMEOUT
        elif error.kind is ErrorKind.QUOTA and (self._is_up or is_busy):
            timeout = _QUOTA_TIMEOUT  # an empty account would hardly have served us just now
        else:
            return False
        if is_busy:  # it may take one request at a time, and be working on a long one
            self._limiter.reset_timeout()
        if self._limiter.seconds_limited >= timeout:
            return False
        if (pause := self._limiter.pause(error.wait)) is not None:
            role, said = self._settings.role, self._message(error)
            self._session.notify(f"Pausing for {pause:.0f} s. The {role}'s endpoint says: {said}")
        return True

    def _failure(self, request: Request, error: RequestError, attempt: int) -> Response:
        message = self._message(error)
        key = "refusal" if error.kind is ErrorKind.MODERATED else "error"
        saved: dict[str, Any] = {key: message}
        if error.streamed_tokens or error.cost:
            saved |= {"streamed_tokens": max(error.streamed_tokens, 1), "cost": error.cost}
        if error.kind is ErrorKind.TOO_LONG:
            prompt = sum(estimate_tokens(each["content"]) for each in request.messages)
            has_no_room = blames_reply_limit(error, request.sampling.max_tokens, prompt)
            saved["finish_reason"] = NO_ROOM if has_no_room else TOO_LONG

        was_cut_short = error.streamed_tokens and error.kind is ErrorKind.RATE_LIMIT
        if (error.kind in _RETRIED or was_cut_short) and attempt < MAX_ATTEMPTS:
            wait = min(max(error.wait, FIRST_BACKOFF * 2 ** (attempt - 1)), _MAX_BACKOFF)
            return Response(saved, retry_after=jittered(wait))
        if why := self._why_all_would_fail(error, message):
            self._session.stop(EndpointError(why))
        return Response(saved, is_rejected=error.kind in (ErrorKind.REJECTED, ErrorKind.TOO_LONG))

    def _why_all_would_fail(self, error: RequestError, message: str) -> str | None:
        role = self._settings.role
        if error.kind is ErrorKind.UNREACHABLE and not self._is_up:
            return f"nothing answers at {role.upper()}_BASE_URL ({self.address}): {message}"
        if error.kind is ErrorKind.RATE_LIMIT and error.wait > RATE_LIMIT_TIMEOUT:
            return f"the {role}'s endpoint asks for {error.wait:,.0f} s: {message}"
        if error.kind in (ErrorKind.FATAL, ErrorKind.QUOTA):
            if message.startswith("HTTP 404") and not self._settings.has_path:
                message += "; most base URLs end in /v1"
            return f"the {role}'s endpoint says: {message}"
        return None

    def _message(self, error: RequestError) -> str:
        return safe_message(str(error), self._settings.secrets)
