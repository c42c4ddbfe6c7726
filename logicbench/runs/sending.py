"""Sends requests until they are answered or hopeless, and saves how each one ended."""

import asyncio
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from logicbench.core.errors import EndpointError
from logicbench.replies.responses import read_response
from logicbench.runs import pacing
from logicbench.runs.asking import Question, Unanswered
from logicbench.runs.cautions import cautions_in
from logicbench.runs.endpoint import Endpoint
from logicbench.runs.faults import Fault, RequestError
from logicbench.runs.folder import RunFolder
from logicbench.runs.journal import Entry

ATTEMPTS = 4
FIRST_WAIT = 0.5  # seconds; it doubles each time

_LONGEST_WAIT = 300
_QUOTA_PATIENCE = 90  # seconds: enough for a limit on each minute to lift
_MOST_FORBIDDEN = 5
_LONGEST_MESSAGE = 1000
_SHORTEST_SECRET = 8  # a shorter key is a placeholder such as "EMPTY", which a reply may hold
_WORTH_REPEATING = (Fault.PASSING, Fault.UNREACHABLE, Fault.UNFINISHED)


class Sender:
    def __init__(
        self,
        endpoints: Mapping[str, Endpoint],
        folder: RunFolder,
        concurrency: int,
        notify: Callable[[str], None],
    ) -> None:
        self.stopped_by: BaseException | None = None
        self.has_explained_wait = False
        self._endpoints, self._folder, self._notify = endpoints, folder, notify
        self._slots = asyncio.Semaphore(concurrency)
        self._stopping = asyncio.Event()
        self._in_flight = 0
        self._paces = {role: pacing.Pace() for role in endpoints}
        self._answered = set[str]()  # the roles that have had a response since this process began
        self._warned = set[str]()
        self._forbidden = Counter[str]()
        keys = [endpoint.role.api_key for endpoint in endpoints.values()]
        self._keys = sorted(filter(None, keys), key=len, reverse=True)

    def stop(self, cause: BaseException) -> None:
        """Send nothing more. Requests under way are paid for, so their responses are still saved."""
        if self.stopped_by is None:
            self.stopped_by = cause
            self._stopping.set()
            asyncio.get_running_loop().call_later(1, self._explain_wait)

    def _explain_wait(self) -> None:
        self.has_explained_wait = True
        if self._in_flight:
            why = str(self.stopped_by) or "interrupted"
            self._notify(
                f"Stopping ({why}). Waiting to save {self._in_flight} more; Ctrl-C gives them up."
            )

    async def send(self, role: str, id_: str, question: Question) -> Entry:
        """The entry that was saved for this request."""
        journal = self._folder.outputs[role]
        async with self._slots:
            ending = await self._persist(self._endpoints[role], question)
            # No `await` may come between a response and this, or a kill could lose the response.
            journal.add(entry := {"id": id_, "request": question.name, **ending})
            await asyncio.to_thread(journal.sync)
        if "response" in entry:
            self._warn_once(self._endpoints[role], entry)
        return entry

    def _warn_once(self, endpoint: Endpoint, entry: Entry) -> None:
        """Early, while stopping would still save money. The summary counts every case."""
        choices = read_response(entry["response"], endpoint.sampling.max_tokens)
        for caution in cautions_in(entry, choices, endpoint.role, endpoint.sampling):
            if caution not in self._warned:
                self._warned.add(caution)
                self._notify(f"Warning: in a response of the {endpoint.role.name}, {caution}.")

    async def _persist(self, endpoint: Endpoint, question: Question) -> dict[str, Any]:
        role, pace = endpoint.role.name, self._paces[endpoint.role.name]
        failures = 0
        while True:
            await pace.wait(self._stopping)
            if self.stopped_by:
                raise Unanswered("the run stopped first")
            try:
                body = await self._send_once(endpoint, question)
            except RequestError as caught:
                error = caught
            else:
                self._answered.add(role)
                pace.served()
                return {
                    "address": endpoint.role.address,
                    "prompt_characters": sum(len(m["content"]) for m in question.messages),
                    "response": self._without_keys(body),
                }

            if self._waits_out_limit(endpoint, error):
                continue
            failures += 1
            if error.fault not in _WORTH_REPEATING or failures == ATTEMPTS:
                return self._give_up(role, error)
            wait = max(error.wait, FIRST_WAIT * 2 ** (failures - 1))
            await pacing.sleep(pacing.jittered(min(wait, _LONGEST_WAIT)), self._stopping)

    async def _send_once(self, endpoint: Endpoint, question: Question) -> Any:
        self._in_flight += 1
        try:
            return await endpoint.send(question)
        finally:
            self._in_flight -= 1

    def _waits_out_limit(self, endpoint: Endpoint, error: RequestError) -> bool:
        """Pauses all of the endpoint's requests, if `error` is a limit that may soon lift."""
        role, pace = endpoint.role.name, self._paces[endpoint.role.name]
        if error.fault is Fault.RATE_LIMIT and error.wait <= pacing.PATIENCE:
            patience = pacing.PATIENCE
        elif error.fault is Fault.QUOTA and (role in self._answered or endpoint.receiving):
            patience = _QUOTA_PATIENCE  # an empty account would hardly have served us just now
        else:
            return False
        if endpoint.receiving:  # it may take one request at a time, and be busy with a long one
            pace.renew_patience()
        if pace.seconds_limited >= patience:
            return False
        if (pause := pace.limited(error.wait)) is not None:
            self._notify(
                f"Pausing for {pause:.0f} s. The {role}'s endpoint says: {self._said(error)}"
            )
        return True

    def _give_up(self, role: str, error: RequestError) -> dict[str, Any]:
        message = self._said(error)
        if error.fault is Fault.MODERATED:
            return {"refusal": message}
        if error.fault is Fault.TOO_LONG:
            return {"error": message, "too_long": True}
        if error.fault is Fault.UNREACHABLE and role not in self._answered:
            address = self._endpoints[role].role.address
            self.stop(
                EndpointError(f"nothing answers at {role.upper()}_BASE_URL ({address}): {message}")
            )
        elif error.fault is Fault.RATE_LIMIT and error.wait > pacing.PATIENCE:
            self.stop(
                EndpointError(f"the {role}'s endpoint asks for {error.wait:,.0f} s: {message}")
            )
        elif error.fault in (Fault.FATAL, Fault.QUOTA) or self._forbids_everything(role, error):
            if message.startswith("HTTP 404") and not self._endpoints[role].role.has_path:
                message += "; most base URLs end in /v1"
            self.stop(EndpointError(f"the {role}'s endpoint says: {message}"))
        return {"error": message}

    def _forbids_everything(self, role: str, error: RequestError) -> bool:
        if error.fault is not Fault.FORBIDDEN:
            return False
        self._forbidden[role] += 1
        if self._forbidden[role] < _MOST_FORBIDDEN or self._endpoints[role].receiving:
            return False
        return not self._folder.is_paid(role)

    def _said(self, error: RequestError) -> str:
        return _without(self._keys, str(error))[:_LONGEST_MESSAGE]

    def _without_keys(self, body: Any) -> Any:
        secrets = [json.dumps(key)[1:-1] for key in self._keys if len(key) >= _SHORTEST_SECRET]
        return json.loads(_without(secrets, json.dumps(body))) if secrets else body


def _without(keys: Iterable[str], text: str) -> str:
    for key in keys:
        pattern = re.escape(key)
        if len(key) < _SHORTEST_SECRET:
            pattern = rf"(?<!\w){pattern}(?!\w)"  # only as a whole word
        text = re.sub(pattern, "[key]", text)
    return text
