"""Signs that a score may say more about the set-up than about the model."""

from collections.abc import Iterable, Iterator, Sequence

from logicbench.replies.responses import Output
from logicbench.replies.text import visible_or_nothing
from logicbench.runs.journal import Entry
from logicbench.runs.roles import Role
from logicbench.runs.tasks import Sampling

# Tokenizers get 2 to 4 characters into a token of our prompts.
_MOST_CHARACTERS_IN_A_TOKEN = 6
# Empty thinking tags, which a model may write when thinking is off, are shorter than this.
_LEAST_REASONING = 100

_SHORTENED = (
    "the server counted far fewer prompt tokens than were sent, so it may have dropped a part "
    "of the prompt; raise its context length"
)
_ONLY_REASONING = (
    "the reply was empty and all text was in the reasoning field, which is not graded; "
    "check the server's reasoning parser"
)
_STILL_THINKING = "reasoning came although it is switched off"


def cautions_in(
    entry: Entry, choices: Sequence[Output], role: Role, sampling: Sampling
) -> Iterator[str]:
    """What is suspect about one saved response."""
    counted = sum(choice.input_tokens for choice in choices)
    if 0 < counted * _MOST_CHARACTERS_IN_A_TOKEN < entry.get("prompt_characters", 0):
        yield _SHORTENED
    if any(map(_is_only_reasoning, choices)):
        yield _ONLY_REASONING
    if _is_thinking_off(role, sampling) and any(map(_has_reasoning, choices)):
        yield _STILL_THINKING


def moved(role: Role, earlier: Iterable[str]) -> str | None:
    """A caution, if responses in the folder came from another address than today's."""
    others = sorted(set(earlier) - {role.address})
    if not others:
        return None
    return (
        f"the {role.name} is at {role.address}, but saved responses came from "
        f"{' and '.join(others)}; they are scored as one model"
    )


def _is_only_reasoning(choice: Output) -> bool:
    is_empty = not (choice.reply or "").strip()
    return is_empty and choice.cause is None and bool((choice.reasoning or "").strip())


def _is_thinking_off(role: Role, sampling: Sampling) -> bool:
    if role.enable_thinking is not None:
        return not role.enable_thinking
    extra = sampling.extra_body
    template = extra.get("chat_template_kwargs") or {}
    return (
        extra.get("enable_thinking") is False
        or template.get("enable_thinking") is False
        or extra.get("reasoning_effort") == "none"
    )


def _has_reasoning(choice: Output) -> bool:
    if (choice.reasoning or "").strip():
        return True
    # Without a reasoning parser, a server leaves the thinking in the reply.
    reply = choice.reply or ""
    hidden = len("".join(reply.split())) - len("".join(visible_or_nothing(reply).split()))
    return hidden >= _LEAST_REASONING
