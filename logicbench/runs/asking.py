"""Sends each request once: a saved response is reused, and a new one is saved before it is used."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from logicbench.configs.ladder import address_in
from logicbench.models.base import Model, Request, Response, Sampling, Unanswered, estimate_tokens
from logicbench.models.endpoint import SOLVER
from logicbench.replies.messages import Output
from logicbench.replies.text import visible_or_nothing
from logicbench.runs.journal import Journal
from logicbench.runs.spending import Ledger, Usage

Ask = Callable[[Request], Awaitable[list[Output]]]
"""Asks one role about one row, and gives the choices."""

# Our estimate of a prompt is up to 1.6 times the count of a tokenizer that joins digits.
_MOST_OVERESTIMATE = 2
_CHARACTERS_IN_A_TOKEN = 3  # version 1 of a folder has only the length of a prompt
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
_IGNORES_N = "fewer replies came than n asks for; use samples, which works on any server"
_STILL_THINKING = "reasoning came although it is switched off"


class Asker:
    """The requests of one role. Without a `model`, it only replays what is saved."""

    def __init__(
        self,
        role: str,
        identity: Mapping[str, Any] | None,
        model: Model | None,
        sampling: Sampling,
        journal: Journal,
        notify: Callable[[str], None],
    ) -> None:
        self.model = model
        self.ledger = Ledger()
        self._role, self._sampling, self._journal, self._notify = role, sampling, journal, notify
        self._address = model.address if model else None
        self._thinking_is_off = _is_thinking_off(identity or {}, sampling)
        self.served_as = set[str]()
        """What the server has called the model."""
        self._signs = Counter[str]()
        self._mentioned = set[str]()
        self._addresses = set[str]()
        for entry in journal:
            self._count(entry, Response(entry, sampling.max_tokens))
        if model:
            model.has_answered = self.ledger.total.responses > 0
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
            raise Unanswered(reason, response.ending)
        return with_tokens(response.outputs)

    def warnings(self) -> Iterator[str]:
        responses = self.ledger.total.responses
        for sign, count in sorted(self._signs.items()):
            yield f"in {count:,} of the {self._role}'s {responses:,} responses, {sign}"
        if moved := self._moved():
            yield moved

    async def _send(self, model: Model, id_: str, request: Request) -> Response:
        response = await model.ask(request)
        # No `await` may come between a response and saving it, or a kill could lose it.
        entry: dict[str, Any] = {"id": id_, "request": request.name}
        if response.is_paid:
            entry |= {"address": model.address, "prompt_estimate": request.tokens}
            if not request.one_choice and self._sampling.choices > 1:
                entry["n"] = self._sampling.choices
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
            self.ledger.add(address_in(entry["id"]), Usage())
            return []
        outputs = response.outputs
        characters = entry.get("prompt_characters", 0)
        estimate = entry.get("prompt_estimate", characters // _CHARACTERS_IN_A_TOKEN)
        sent = sum(output.input_tokens for output in outputs)
        usage = Usage(
            responses=1,
            input=sent or estimate,
            output=sum(output.output_tokens for output in with_tokens(outputs)),
            reasoning=sum(output.reasoning_tokens for output in outputs),
            estimated=int(not sent),
        )
        self.ledger.add(address_in(entry["id"]), usage)
        if address := entry.get("address"):
            self._addresses.add(address)

        if isinstance(name := response.saved.get("response", {}).get("model"), str):
            self.served_as.add(name)

        signs = []
        if len(outputs) < entry.get("n", 1):
            signs.append(_IGNORES_N)
        if 0 < sent * _MOST_OVERESTIMATE < estimate:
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


def with_tokens(outputs: list[Output]) -> list[Output]:
    """With our own estimate of each reply, if the model reported no usage."""
    if any(output.output_tokens for output in outputs):
        return outputs
    texts = (f"{output.reasoning or ''} {output.reply or ''}" for output in outputs)
    return [
        replace(output, output_tokens=estimate_tokens(text))
        for output, text in zip(outputs, texts, strict=True)
    ]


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
        or "none" in (sampling.reasoning_effort, extra.get("reasoning_effort"))
    )


def _has_reasoning(output: Output) -> bool:
    if (output.reasoning or "").strip():
        return True
    # Without a reasoning parser, a server leaves the thinking in the reply.
    reply = output.reply or ""
    hidden = len("".join(reply.split())) - len("".join(visible_or_nothing(reply).split()))
    return hidden >= _LEAST_REASONING
