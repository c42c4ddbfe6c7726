"""One reply of a model, whichever provider or file it came from."""

from dataclasses import dataclass
from typing import Any

from logicbench.core.status import Status

# Finish reasons that change how a reply is described.
TOOL_CALL = "tool_calls"
REPETITION = "repetition"  # vLLM stopped a reply that kept repeating itself
FULL_CELL = "full_cell"  # a spreadsheet cut the reply
TOO_LONG = "prompt_too_long"  # the prompt does not fit the model's context
NO_ROOM = "no_room_for_max_tokens"  # the prompt fits, but not together with `max_tokens`


@dataclass(frozen=True, slots=True)
class Usage:
    """The tokens of one response, or the sum over many."""

    input: int = 0
    output: int = 0
    reasoning: int = 0  # a part of `output`
    cost: float | None = None  # in dollars, if it is known
    responses: int = 0
    estimated: int = 0  # the responses that reported no usage, so that we counted their tokens

    def __add__(self, other: "Usage") -> "Usage":
        costs = [cost for cost in (self.cost, other.cost) if cost is not None]
        return Usage(
            self.input + other.input,
            self.output + other.output,
            self.reasoning + other.reasoning,
            sum(costs) if costs else None,
            self.responses + other.responses,
            self.estimated + other.estimated,
        )

    def as_summary(self) -> dict[str, int]:
        counts = {"responses": self.responses, "input": self.input, "output": self.output}
        optional = {"reasoning": self.reasoning, "estimated": self.estimated}
        return counts | {name: count for name, count in optional.items() if count}


@dataclass(frozen=True, slots=True)
class Reply:
    text: Any  # usually a string; or an answer that is already a dict or a list; or None
    status: Status | None = None  # set if the response itself settles it, such as `truncated`
    error: str | None = None  # the provider's words for a failure or a refusal
    finish_reason: str | None = None  # None if nothing says how the reply ended
    reasoning: str | None = None  # what the provider returned apart from the text
    # Most providers count a whole response, so the first of several choices holds all the tokens.
    usage: Usage = Usage()

    @property
    def is_unknown(self) -> bool:
        return self.status is not None and self.status.is_unknown
