"""Asks each question once: a saved response is reused, and a new one is saved before anything reads it."""

import asyncio
import contextlib
import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from logicbench.core.errors import EndpointError
from logicbench.runs.endpoint import Endpoint, Messages, RequestError
from logicbench.runs.journal import Journal
from logicbench.scoring.responses import Answer, read_body

ATTEMPTS = 4
FIRST_WAIT = 0.5  # seconds; it doubles each time
_LONGEST_WAIT = 300
_SHORTEST_SECRET = (
    8  # a shorter key is a placeholder such as "x" or "EMPTY", which replies may well contain
)


class Unanswered(Exception):
    """The request failed, or the run is stopping. The next run asks again."""


class Asker:
    def __init__(
        self,
        endpoints: Mapping[str, Endpoint],
        journals: Mapping[str, Journal],
        concurrency: int,
        notify: Callable[[str], None],
    ) -> None:
        self._endpoints, self._journals, self._notify = endpoints, journals, notify
        self._slots, self._stopping = asyncio.Semaphore(concurrency), asyncio.Event()
        self._reached, self._in_flight = set[str](), 0
        self._keys = sorted(
            (endpoint.role.api_key for endpoint in endpoints.values()), key=len, reverse=True
        )
        self.stopped_by: BaseException | None = None

    def stop(self, cause: BaseException) -> None:
        """Send nothing more. Requests that are under way are paid for, so their responses are still saved."""
        if self.stopped_by is None:
            self.stopped_by = cause
            self._stopping.set()
            asyncio.get_running_loop().call_later(1, self._explain_wait)

    def _explain_wait(self) -> None:
        if self._in_flight:
            why = str(self.stopped_by) or "interrupted"
            self._notify(
                f"Stopping ({why}). Waiting to save {self._in_flight} more; Ctrl-C gives them up."
            )

    async def ask(self, role: str, id_: str, request: str, messages: Messages) -> Answer:
        endpoint, journal = self._endpoints[role], self._journals[role]
        entry = journal.get(id_, request)
        if entry is None or "response" not in entry:
            async with self._slots:
                entry = {"id": id_, "request": request, **await self._send(endpoint, messages)}
                journal.add(entry)
        if (answer := read_body(entry.get("response"), endpoint.sampling.max_tokens)) is None:
            raise Unanswered(f"the {role}'s request failed: {entry.get('error')}")
        return answer

    async def _send(self, endpoint: Endpoint, messages: Messages) -> dict[str, Any]:
        name, attempt = endpoint.role.name, 0
        while self.stopped_by is None:
            attempt += 1
            self._in_flight += 1
            try:
                body = await endpoint.send(messages)
            except RequestError as caught:
                error, message = caught, _without(self._keys, str(caught))[:1000]
            else:
                self._reached.add(name)
                secrets = [
                    json.dumps(key)[1:-1] for key in self._keys if len(key) >= _SHORTEST_SECRET
                ]
                return {"response": json.loads(_without(secrets, json.dumps(body)))}
            finally:
                self._in_flight -= 1
            if error.kind == "fatal":
                self.stop(EndpointError(f"the {name}'s endpoint says: {message}"))
            elif error.kind == "unreachable" and attempt == ATTEMPTS and name not in self._reached:
                self.stop(EndpointError(f"nothing answers at {name.upper()}_BASE_URL: {message}"))
            if error.kind in ("fatal", "final") or attempt == ATTEMPTS:
                return {"error": message}
            wait = min(_LONGEST_WAIT, max(error.wait or 0, FIRST_WAIT * 2 ** (attempt - 1)))
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), wait)
        raise Unanswered("the run stopped first")


def _without(keys: Iterable[str], text: str) -> str:
    for key in keys:
        alone = (
            re.escape(key) if len(key) >= _SHORTEST_SECRET else rf"(?<!\w){re.escape(key)}(?!\w)"
        )
        text = re.sub(alone, "[key]", text)
    return text
