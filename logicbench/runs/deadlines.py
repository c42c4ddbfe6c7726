"""Time limits that blame a server only for its own time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_TICK = 0.1  # seconds


class Clock:
    """Stands still while this process is too busy to listen.

    By the wall's clock, a busy machine would give up responses that are paid for and have arrived.
    """

    def __init__(self) -> None:
        self.now = 0.0
        self._deadlines: dict[asyncio.Timeout, float] = {}
        self._ticking = False

    @asynccontextmanager
    async def limit(self, seconds: float) -> AsyncIterator[asyncio.Timeout]:
        """Like `asyncio.timeout`."""
        async with asyncio.timeout(None) as limit:
            self._deadlines[limit] = self.now + seconds
            if not self._ticking:
                self._await_tick()
            try:
                yield limit
            finally:
                self._deadlines.pop(limit, None)

    def move(self, limit: asyncio.Timeout, deadline: float) -> None:
        if limit in self._deadlines:
            self._deadlines[limit] = deadline

    def _await_tick(self) -> None:
        loop = asyncio.get_running_loop()
        self._ticking = True
        loop.call_later(_TICK, self._tick, loop.time())

    def _tick(self, started: float) -> None:
        passed = asyncio.get_running_loop().time() - started
        if passed < 2 * _TICK:  # or else the tick had to queue, and so may a response
            self.now += passed
        for limit, deadline in list(self._deadlines.items()):
            if deadline + _TICK < self.now:  # the limit may have begun late in a tick
                del self._deadlines[limit]
                limit.reschedule(0)
        self._ticking = False
        if self._deadlines:
            self._await_tick()
