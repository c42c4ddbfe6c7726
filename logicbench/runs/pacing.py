"""How long to wait before asking again."""

import asyncio
import contextlib
import random
from time import monotonic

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
