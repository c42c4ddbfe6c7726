"""The one way in for a model's output: text, messages, parts, and providers' responses.

An answer may be a dict too, whose variables may have any names. So a wrapper is known by its
structure, never by one key: `{"error": "red"}` is an assignment, and `{"error": {...}}` a failure.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

TRUNCATED, REFUSED, FAILED = "truncated", "refused", "failed"

NOT_A_RESPONSE = "the body is not a model's response"

Fields = Mapping[str, Any]


@dataclass(frozen=True)
class Output:
    """One sample from a model."""

    reply: Any  # text, an answer that is already a dict or a list, or None
    cause: str | None = None  # why the reply may be no answer: truncated, refused or failed
    detail: str | None = None  # the provider's own words for that cause
    reasoning: str | None = None  # what the provider returned apart from the reply
    # Providers count a whole response, so of several choices the first holds all the tokens.
    input_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0  # a part of `output_tokens`


# Every provider's finish reasons, in lower case. Any other is an ordinary end.
_FINISH_REASONS = {
    TRUNCATED: "length max_tokens max_output_tokens model_length model_context_window_exceeded",
    REFUSED: "content_filter content_policy_violation sensitive refusal safety recitation "
    "blocklist prohibited_content spii",
    FAILED: "error abort insufficient_system_resource network_error malformed_function_call",
}
_FINISH_FIELDS = ("finish_reason", "finishReason", "stop_reason", "done_reason")
_CAUSES = {word: cause for cause, words in _FINISH_REASONS.items() for word in words.split()}

_MODEL_ROLES = ("assistant", "model")
_ROLES = (*_MODEL_ROLES, "user", "system", "developer", "tool", "function")
_REASONING_FIELDS = ("reasoning_content", "reasoning", "thinking")
_MESSAGE_FIELDS = {
    *("role", "content", "refusal", "name", "id", "type", "status", "index", "model"),
    *_REASONING_FIELDS,
}
_TEXT_PARTS = ("text", "output_text")
_REASONING_PARTS = ("thinking", "reasoning")
_PARTS = (*_TEXT_PARTS, *_REASONING_PARTS, "refusal", "redacted_thinking", "tool_use")
_CHOICE_FIELDS = ("message", "text", "delta", "finish_reason", "error")

_INPUT_TOKENS = (
    *("prompt_tokens", "input_tokens", "prompt_eval_count"),
    *("promptTokenCount", "prompt_token_count"),
)
_OUTPUT_TOKENS = (
    *("completion_tokens", "output_tokens", "eval_count"),
    *("candidatesTokenCount", "candidates_token_count"),
)


def read_outputs(given: object, token_limit: int | None = None) -> list[Output]:
    """One Output for each sample in `given`. What is no known wrapper is itself the reply.

    A list of texts stays one reply, as it may be several samples or the items in a knapsack.
    """
    given = _plain(given)
    if not isinstance(given, list):
        return unwrapped(given, token_limit) or [Output(given)]
    items = [_plain(item) for item in given]
    if whole := _in_list(items):
        return [whole]
    samples = [unwrapped(item, token_limit) for item in items]
    if not any(samples):
        return [Output(items)]
    return [
        output
        for item, outputs in zip(items, samples, strict=True)
        for output in outputs or [Output(item)]
    ]


def read_response(body: object, token_limit: int | None = None) -> list[Output]:
    """The choices in an endpoint's body. Anything else, such as a gateway's page, is a failure."""
    fields = _fields(_plain(body))
    if fields.get("error"):
        return [failure(fields["error"])]
    return _in_body(fields, token_limit) or [Output(None, FAILED, NOT_A_RESPONSE)]


def is_wrapper(given: object) -> bool:
    """Whether `given` is a message, a conversation, parts, a response or a batch line."""
    return unwrapped(_plain(given)) is not None


def _plain(value: object) -> Any:
    """`value` as the text, list or dict that it stands for."""
    if value is None or isinstance(value, str | int | dict | list):
        return value
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="replace")
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, float) and math.isnan(value):  # how pandas says "missing"
        return None
    try:
        for method in ("model_dump", "tolist"):  # SDK objects, and NumPy's
            if hasattr(value, method):
                return getattr(value, method)()
    except Exception as error:  # noqa: BLE001 - the object's own code, and a reply never raises
        return Output(None, FAILED, f"the response could not be unpacked: {error!r}")
    return value


def unwrapped(given: object, token_limit: int | None = None) -> list[Output] | None:
    """The samples in a wrapper, or None if `given` is not one."""
    if isinstance(given, Output):
        return [given]
    if isinstance(given, list):
        whole = _in_list([_plain(item) for item in given])
        return [whole] if whole else None
    if not isinstance(given, Mapping):
        return None
    given = _fields(given)
    if outputs := _in_batch_line(given, token_limit) or _in_body(given, token_limit):
        return outputs
    if _is_message(given):
        return [finished(_message(given), given)]
    if isinstance(given.get("text"), str) and "finish_reason" in given:  # a choice, alone
        return [_choice(given)]
    if _is_part(given) and "type" in given:
        return [_content([given])]
    if _is_message(_fields(given.get("message"))):
        return [_choice(given)]
    return None


def _in_list(items: list[Any]) -> Output | None:
    """The output, if the list is one conversation or the parts of one message."""
    if not items or not all(isinstance(item, Mapping) for item in items):
        return None
    items = _all_fields(items)
    if all(map(_is_part, items)):
        return _content(items)
    if any("stop_reason" in item for item in items):  # Anthropic's responses look like messages
        return None
    if any(item.get("type") == "message" for item in items):
        return _output_items(items)
    if all(item.get("role") in _ROLES or item.keys() == {"content"} for item in items):
        spoken = [item for item in items if item.get("role", "assistant") in _MODEL_ROLES]
        return finished(_message(spoken[-1]), spoken[-1]) if spoken else Output(None)
    return None


def _in_batch_line(line: Fields, token_limit: int | None) -> list[Output] | None:
    response, result = _fields(line.get("response")), _fields(line.get("result"))
    if "body" in line and "status_code" in line:  # the `response` of OpenAI's line, alone
        response = line
    if "body" in response:  # OpenAI
        return read_response(response["body"], token_limit)
    if result.get("type") == "succeeded":  # Anthropic
        return read_response(result.get("message"), token_limit)
    if result.get("type") in ("errored", "canceled", "expired"):
        return [failure(result.get("error") or result["type"])]
    if "custom_id" in line and line.get("error"):
        return [failure(line["error"])]
    return _in_body(response, token_limit)  # Gemini


def _in_body(body: Fields, token_limit: int | None) -> list[Output] | None:
    """The choices in a provider's response, or None if `body` is not one."""
    error = body.get("error")
    if isinstance(error, Mapping) and ("message" in error or "code" in error):
        return [failure(error)]
    choices, candidates = _all_fields(body.get("choices")), _all_fields(body.get("candidates"))
    feedback = _fields(body.get("promptFeedback") or body.get("prompt_feedback"))
    sent, received, thought = _tokens(body)
    if choices and any(name in choices[0] for name in _CHOICE_FIELDS):  # OpenAI's chat style
        outputs = [_choice(choice) for choice in choices]
    elif _is_responses_style(body):
        outputs = [_responses_style(body, received, token_limit)]
    elif "stop_reason" in body and isinstance(body.get("content"), list):  # Anthropic
        outputs = [finished(_message(body), body)]
    elif candidates and ("content" in candidates[0] or _finish_reason(candidates[0])):  # Gemini
        outputs = [
            finished(_message(_fields(candidate.get("content"))), candidate)
            for candidate in candidates
        ]
    elif blocked := _word(feedback.get("blockReason") or feedback.get("block_reason")):
        outputs = [Output(None, REFUSED, blocked)]
    elif isinstance(body.get("done"), bool) and ("model" in body or "done_reason" in body):
        outputs = [_ollama(body)]
    else:
        return None
    first = replace(outputs[0], input_tokens=sent, output_tokens=received, reasoning_tokens=thought)
    return [first, *outputs[1:]]


def _choice(choice: Fields) -> Output:
    if choice.get("error"):
        return failure(choice["error"])
    if isinstance(choice.get("message"), Mapping):
        output = _message(_fields(choice["message"]))
    elif isinstance(choice.get("text"), str):  # the older completions API
        output = Output(choice["text"])
    else:
        output = Output(None, FAILED, "the choice holds no message")
    return finished(output, choice)


def _is_responses_style(body: Fields) -> bool:
    items = body.get("output")
    if not isinstance(items, list):
        return False
    return all(isinstance(item, Mapping) and "type" in item for item in items)


def _responses_style(body: Fields, received: int, token_limit: int | None) -> Output:
    output, status = _output_items(_all_fields(body["output"])), body.get("status")
    if status in ("failed", "cancelled", "queued", "in_progress"):
        return replace(output, cause=FAILED, detail=status)
    if output.cause:
        return output
    if status == "incomplete":
        reason = _word(_fields(body.get("incomplete_details")).get("reason")) or status
        return replace(output, cause=_CAUSES.get(reason, TRUNCATED), detail=reason)
    # llama.cpp calls a reply completed even when the limit cut it off.
    if token_limit is not None and received >= token_limit:
        return replace(output, cause=TRUNCATED, detail="max_output_tokens")
    return output


def _output_items(items: list[Fields]) -> Output:
    """The `output` of OpenAI's responses style."""
    parts: list[Fields] = []
    for item in items:
        content = item.get("content")
        # Commentary is the model thinking aloud between steps, not its answer.
        if item.get("type") == "reasoning" or item.get("phase") == "commentary":
            thoughts = _all_fields(content) or _all_fields(item.get("summary"))
            parts += [{"type": "reasoning", "text": part.get("text")} for part in thoughts]
        elif item.get("type") == "message" and item.get("role", "assistant") == "assistant":
            if isinstance(content, str):
                content = [{"type": "text", "text": content}]
            parts += _all_fields(content)
        elif _is_part(item):
            parts.append(item)
    return _content(parts)


def _ollama(body: Fields) -> Output:
    chat = _fields(body.get("message"))
    output = _message(chat or {"content": body.get("response"), "thinking": body.get("thinking")})
    if not body["done"]:
        return replace(output, cause=FAILED, detail="the response is not done")
    return finished(output, body)


def _is_message(given: Fields) -> bool:
    if isinstance(given.get("content"), str) and _finish_reason(given):
        return True
    if given.get("role") in _MODEL_ROLES and ("content" in given or "parts" in given):
        # An assignment's values are all words or numbers, and it has variables of its own.
        flat = all(isinstance(value, str | int | float) for value in given.values())
        return not flat or given.keys() <= _MESSAGE_FIELDS
    parts = _all_fields(given.get("content") or given.get("parts"))
    return "role" not in given and bool(parts) and all(map(_is_part, parts))


def _message(message: Fields) -> Output:
    content = message.get("content", message.get("parts"))
    output = Output(content) if isinstance(content, str) else _content(_all_fields(content))
    thoughts = (message.get(name) for name in _REASONING_FIELDS)
    if reasoning := next((text for text in thoughts if text and isinstance(text, str)), None):
        output = replace(output, reasoning=reasoning)
    if message.get("refusal"):
        output = replace(output, cause=REFUSED, detail=str(message["refusal"]))
    return output


def _is_part(part: Fields) -> bool:
    if "type" not in part:  # Gemini's have none
        return isinstance(part.get("text"), str) and ("thought" in part or len(part) == 1)
    return part["type"] in _PARTS and any(
        name in part for name in ("text", "thinking", "reasoning", "refusal", "data", "input")
    )


def _content(parts: list[Fields]) -> Output:
    texts, thoughts, refusal = [], [], None
    for part in parts:
        kind = part.get("type", "text")
        text = part.get("text") or part.get("thinking") or part.get("reasoning") or ""
        if kind == "refusal":
            refusal = str(part.get("refusal") or kind)
        elif not isinstance(text, str):
            continue
        elif kind in _REASONING_PARTS or part.get("thought"):
            thoughts.append(text)
        elif kind in _TEXT_PARTS:
            texts.append(text)
    # Gemini's parts, which have no type, may break in the middle of a word.
    joint = "\n" if any("type" in part for part in parts) else ""
    return Output(
        reply=joint.join(texts) if texts else None,
        cause=REFUSED if refusal else None,
        detail=refusal,
        reasoning=joint.join(thoughts) or None,
    )


def _finish_reason(owner: Fields) -> str:
    return next(filter(None, (_word(owner.get(name)) for name in _FINISH_FIELDS)), "")


def finished(output: Output, owner: Fields) -> Output:
    """`output` with the cause that a finish reason in `owner` gives it."""
    reason = _finish_reason(owner)
    if reason in _CAUSES and output.cause != REFUSED:
        return replace(output, cause=_CAUSES[reason], detail=reason)
    return output


def failure(error: object) -> Output:
    if not isinstance(error, Mapping):
        return Output(None, FAILED, error if isinstance(error, str) else "an error")
    fields = _fields(error.get("error")) or _fields(error)  # Anthropic wraps it twice
    code = _word(fields.get("code") or fields.get("type"))
    message = fields.get("message")
    return Output(
        reply=None,
        cause=REFUSED if _CAUSES.get(code) == REFUSED else FAILED,
        detail=message if message and isinstance(message, str) else code or "an error",
    )


def _tokens(body: Fields) -> tuple[int, int, int]:
    """The tokens sent, those received, and how many of these were reasoning."""
    usage = _fields(body.get("usage") or body.get("usageMetadata") or body.get("usage_metadata"))
    details = _fields(usage.get("completion_tokens_details") or usage.get("output_tokens_details"))
    counted = {**(usage or body), **details}  # Ollama counts in the body itself

    def count(*names: str) -> int:
        return next((n for name in names if isinstance(n := counted.get(name), int)), 0)

    sent, received = count(*_INPUT_TOKENS), count(*_OUTPUT_TOKENS)
    # Gemini and xAI leave thinking out of the output. Their compatible APIs have it in the total.
    apart = count("thoughtsTokenCount", "thoughts_token_count")
    if sent and not apart:
        apart = max(0, count("total_tokens") - sent - received)
    return sent, received + apart, count("reasoning_tokens") or apart


def _word(value: object) -> str:
    """A provider's keyword, in lower case. Google's SDK gives them as enums."""
    if isinstance(value, Enum):
        value = value.value
    return value.strip().lower() if isinstance(value, str) else ""


def _fields(value: object) -> Fields:
    if not isinstance(value, Mapping):
        return {}
    return {name: _plain(item) for name, item in value.items()}


def _all_fields(value: object) -> list[Fields]:
    items = map(_plain, value) if isinstance(value, list) else ()
    return [_fields(item) for item in items if isinstance(item, Mapping)]
