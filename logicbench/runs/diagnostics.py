"""Signs that a run's set-up, and not its model, decides the score."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from logicbench.core.errors import EndpointError
from logicbench.models.base import Response, Sampling
from logicbench.replies.reply import TOO_LONG, Reply
from logicbench.replies.text import visible_or_nothing
from logicbench.results.grading import is_tool_call

FIRST_REQUESTS = 8

# Our estimate of a prompt is up to 1.6 times the count of a tokenizer that joins digits.
_MAX_OVERESTIMATE = 2
# Empty thinking tags, which a model may write when thinking is off, are shorter than this.
_MIN_REASONING_LENGTH = 100

_PROMPT_WAS_CUT = (
    "the server counted far fewer prompt tokens than were sent, so it may have dropped a part "
    "of the prompt; raise its context length"
)
_ONLY_REASONING = (
    "the reply was empty and all text was in the reasoning field, which is not graded; "
    "check the server's reasoning parser"
)
_IGNORES_N = "fewer replies came than n asks for; use samples, which works on any server"
_STILL_THINKING = "reasoning came although it is switched off"


class FirstRequests:
    """Stops a run whose first requests all go wrong in the same way.

    They are the first to start, as failures may well arrive before any reply does.
    """

    def __init__(self, stop: Callable[[Exception], None]) -> None:
        self._stop = stop
        self._started = 0
        self._problems: list[str] = []

    def includes_next(self) -> bool:
        self._started += 1
        return self._started <= FIRST_REQUESTS

    def record(self, role: str, reply: Reply) -> None:
        if reply.finish_reason == TOO_LONG:  # other rows may well fit
            return
        if reply.is_unknown:
            self._problems.append(f"failed: {reply.error}")
        elif is_tool_call(reply):
            self._problems.append("ended in a tool call, and no tool is run here; turn tools off")
        # Such as "failed: HTTP 400". The rest may quote a request's id or its prompt.
        kinds = {tuple(problem.split(":")[:2]) for problem in self._problems}
        if len(self._problems) == FIRST_REQUESTS and len(kinds) == 1:
            first = self._problems[0]
            self._stop(EndpointError(f"the {role}'s first {FIRST_REQUESTS} requests all {first}"))


class ResponseChecks:
    """Counts what is suspect in one role's responses."""

    def __init__(self, role: str, identity: Mapping[str, Any], sampling: Sampling) -> None:
        self._role = role
        self._thinking_is_off = _is_thinking_off(identity, sampling)
        self._responses = 0
        self._signs = Counter[str]()
        self._addresses = set[str]()

    def check(self, response: Response) -> list[str]:
        """Counts the response's signs, and returns a warning for each that is new."""
        if not response.has_output:
            return []
        replies, entry = response.replies, response.saved
        counted = sum(reply.usage.input for reply in replies)
        found = {
            _IGNORES_N: len(replies) < entry.get("n", 1),
            _PROMPT_WAS_CUT: 0 < counted * _MAX_OVERESTIMATE < entry.get("prompt_estimate", 0),
            _ONLY_REASONING: any(map(_is_only_reasoning, replies)),
            _STILL_THINKING: self._thinking_is_off and any(map(_has_reasoning, replies)),
        }
        signs = [sign for sign, is_found in found.items() if is_found]
        new = [sign for sign in signs if sign not in self._signs]
        self._signs.update(signs)
        self._responses += 1
        if address := entry.get("address"):
            self._addresses.add(address)
        return [f"in a response of the {self._role}, {sign}" for sign in new]

    def warnings(self, address: str | None = None) -> Iterator[str]:
        """`address` is where the model is served now."""
        for sign, count in sorted(self._signs.items()):
            yield f"in {count:,} of the {self._role}'s {self._responses:,} responses, {sign}"
        addresses = sorted(self._addresses | {address} if address else self._addresses)
        if len(addresses) > 1:
            yield (
                f"the {self._role} has been served at {' and '.join(addresses)}; "
                "their responses are scored as one model's"
            )


def _is_only_reasoning(reply: Reply) -> bool:
    is_empty = not str(reply.text or "").strip()
    return is_empty and reply.status is None and bool((reply.reasoning or "").strip())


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


def _has_reasoning(reply: Reply) -> bool:
    if (reply.reasoning or "").strip():
        return True
    # Without a reasoning parser, a server leaves the thinking in the text.
    text = str(reply.text or "")
    hidden = len("".join(text.split())) - len("".join(visible_or_nothing(text).split()))
    return hidden >= _MIN_REASONING_LENGTH
