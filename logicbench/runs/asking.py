"""Sends each request once: a saved response is reused, and a new one is saved before it is used."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Mapping
from typing import Any

from logicbench.models.base import Model, Request, Response, Sampling, Unanswered
from logicbench.models.endpoint import SOLVER
from logicbench.replies.responses import Output
from logicbench.replies.text import visible_or_nothing
from logicbench.runs.journal import Journal

Ask = Callable[[Request], Awaitable[list[Output]]]
"""Asks one role about one row, and gives the choices."""

# Tokenizers get 2 to 4 characters into a token of our prompts.
_MOST_CHARACTERS_IN_A_TOKEN = 6
# Empty thinking tags, which a model may write when thinking is off, are shorter than this.
_LEAST_REASONING = 100

# Signs that a score may say more about the set-up than about the model.
_SHORTENED = (
    "the server counted far fewer prompt tokens than were sent, so it may have dropped a part "
    "of the prompt; raise its context length"
)
_ONLY_REASONING = (
    "the reply was empty and all text was in the reasoning field, which is not graded; "
    "check the server's reasoning parser"
)
_STILL_THINKING = "reasoning came although it is switched off"


class Asker:
    """The requests of one role. Without a `model`, it only replays what is saved."""

    def __init__(
        self,
        role: str,
        model: Model | None,
        sampling: Sampling,
        journal: Journal,
        notify: Callable[[str], None],
    ) -> None:
        self.model = model
        self.usage = {"responses": 0, "input": 0, "output": 0}
        """All that the role was paid for in this folder."""
        self._role, self._sampling, self._journal, self._notify = role, sampling, journal, notify
        self._address = model.address if model else None
        self._thinking_is_off = _is_thinking_off(model.identity() if model else {}, sampling)
        self._signs = Counter[str]()
        self._mentioned = set[str]()
        self._addresses = set[str]()
        for entry in journal:
            self._count(entry, Response(entry, sampling.max_tokens))
        if model:
            model.has_answered = self.usage["responses"] > 0
        if moved := self._moved():
            notify(f"Warning: {moved}.")

    async def ask(self, id_: str, request: Request) -> list[Output]:
        entry = self._journal.get(id_, request.name)
        response = Response(entry, self._sampling.max_tokens) if entry else None
        if self.model and (response is None or response.failure):
            response = await self._send(self.model, id_, request)
        if response is None:
            raise Unanswered(f"the {self._role} was not asked")
        if failure := response.failure:
            reason = str(failure.detail)
            if response.is_paid:  # the first release saved these as if they were replies
                reason = f"HTTP 200 with a failure: {reason}"
            if self._role != SOLVER:
                reason += f" (from the {self._role})"
            raise Unanswered(reason, too_long=bool(response.saved.get("too_long")))
        return response.outputs

    def warnings(self) -> Iterator[str]:
        responses = self.usage["responses"]
        for sign, count in sorted(self._signs.items()):
            yield f"in {count:,} of the {self._role}'s {responses:,} responses, {sign}"
        if moved := self._moved():
            yield moved

    async def _send(self, model: Model, id_: str, request: Request) -> Response:
        response = await model.ask(request)
        # No `await` may come between a response and saving it, or a kill could lose it.
        entry: dict[str, Any] = {"id": id_, "request": request.name}
        if response.is_paid:
            entry |= {"address": model.address, "prompt_characters": request.characters}
        self._journal.add({**entry, **response.saved})
        for sign in self._count(entry, response):
            if sign not in self._mentioned:  # early, while stopping would still save money
                self._mentioned.add(sign)
                self._notify(f"Warning: in a response of the {self._role}, {sign}.")
        await asyncio.to_thread(self._journal.sync)
        return response

    def _count(self, entry: Mapping[str, Any], response: Response) -> list[str]:
        """Adds a response to the usage, and gives what is suspect about it."""
        if not response.is_paid:
            return []
        outputs = response.outputs
        sent = sum(output.input_tokens for output in outputs)
        self.usage["responses"] += 1
        self.usage["input"] += sent
        self.usage["output"] += sum(output.output_tokens for output in outputs)
        if address := entry.get("address"):
            self._addresses.add(address)

        signs = []
        if 0 < sent * _MOST_CHARACTERS_IN_A_TOKEN < entry.get("prompt_characters", 0):
            signs.append(_SHORTENED)
        if any(map(_is_only_reasoning, outputs)):
            signs.append(_ONLY_REASONING)
        if self._thinking_is_off and any(map(_has_reasoning, outputs)):
            signs.append(_STILL_THINKING)
        self._signs.update(signs)
        return signs

    def _moved(self) -> str | None:
        others = sorted(self._addresses - {self._address})
        if not others or self._address is None:
            return None
        return (
            f"the {self._role} is at {self._address}, but saved responses came from "
            f"{' and '.join(others)}; they are scored as one model"
        )


def _is_only_reasoning(output: Output) -> bool:
    is_empty = not str(output.reply or "").strip()
    return is_empty and output.cause is None and bool((output.reasoning or "").strip())


def _is_thinking_off(identity: Mapping[str, Any], sampling: Sampling) -> bool:
    if identity.get("enable_thinking") is not None:
        return not identity["enable_thinking"]
    extra = sampling.extra_body
    template = extra.get("chat_template_kwargs") or {}
    return (
        extra.get("enable_thinking") is False
        or template.get("enable_thinking") is False
        or extra.get("reasoning_effort") == "none"
    )


def _has_reasoning(output: Output) -> bool:
    if (output.reasoning or "").strip():
        return True
    # Without a reasoning parser, a server leaves the thinking in the reply.
    reply = output.reply or ""
    hidden = len("".join(reply.split())) - len("".join(visible_or_nothing(reply).split()))
    return hidden >= _LEAST_REASONING
