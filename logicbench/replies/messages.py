"""Reads a reply from a chat message: its parts, its reasoning and its finish reason."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from enum import Enum
from typing import Any

from logicbench.core.status import Status
from logicbench.replies.reply import REPETITION, TOOL_CALL, Reply

Fields = Mapping[str, Any]

# Every provider's finish reasons, in lower case. Any other is an ordinary end.
_FINISH_REASONS = {
    Status.TRUNCATED: "length max_tokens max_output_tokens model_length model_context_window_exceeded "
    f"incomplete {REPETITION}",
    Status.REFUSED: "sensitive refusal safety recitation blocklist spii",
    Status.FAILED: "error abort timeout insufficient_system_resource network_error "
    "malformed_function_call malformed_response",
}
_STATUSES = {word: status for status, words in _FINISH_REASONS.items() for word in words.split()}
CONTENT_FILTER = re.compile(
    r"""
      moderation | flagged                        # OpenRouter
    | content.?(filter|policy|management)         # Azure, Bedrock and most others
    | invalid_prompt | usage.polic                # OpenAI
    | prohibited.content | _safety                # Gemini
    | guardrail.intervened                        # Bedrock
    | data.?inspection.?failed | inappropriate    # DashScope
    | content.exists.risk                         # DeepSeek
    """,
    re.IGNORECASE | re.VERBOSE,
)
"""How providers name a content filter, in a finish reason, an error's code or its message."""
FINISH_FIELDS = ("finish_reason", "finishReason", "stop_reason", "done_reason")
_METADATA = ("meta_info", "details", "response_metadata")  # of SGLang, TGI and LangChain

MODEL_ROLES = ("assistant", "model")
_REASONING_FIELDS = ("reasoning_content", "reasoning", "thinking")
_MESSAGE_FIELDS = {
    *("role", "content", "refusal", "name", "id", "type", "status", "index", "model"),
    *_REASONING_FIELDS,
}
_TEXT_PARTS = ("text", "output_text")
_REASONING_PARTS = ("thinking", "reasoning")
_CALL_PARTS = ("tool_use", "function_call", "custom_tool_call")
_CALL_FIELDS = ("tool_calls", "function_call", "functionCall")
_PARTS = (*_TEXT_PARTS, *_REASONING_PARTS, *_CALL_PARTS, "refusal", "redacted_thinking")
_PART_FIELDS = ("text", "thinking", "reasoning", "refusal", "data", "input", "arguments")


def is_message(given: Fields) -> bool:
    if isinstance(given.get("content"), str) and finish_reason(given):
        return True
    has_content = "content" in given or "parts" in given or _calls_a_tool(given)
    if given.get("role") in MODEL_ROLES and has_content:
        # An assignment's values are all words or numbers, and it has variables of its own.
        flat = all(isinstance(value, str | int | float) for value in given.values())
        return not flat or given.keys() <= _MESSAGE_FIELDS
    parts = fields_of_each(given.get("content") or given.get("parts"))
    return "role" not in given and bool(parts) and all(map(is_part, parts))


def in_message(message: Fields) -> Reply:
    content = message.get("content", message.get("parts"))
    reply = Reply(content) if isinstance(content, str) else in_parts(fields_of_each(content))
    thoughts = (message.get(name) for name in _REASONING_FIELDS)
    if reasoning := next((text for text in thoughts if text and isinstance(text, str)), None):
        reply = replace(reply, reasoning=reasoning)
    if message.get("refusal"):
        return replace(reply, status=Status.REFUSED, error=str(message["refusal"]))
    return replace(reply, finish_reason=TOOL_CALL) if _calls_a_tool(message) else reply


def is_part(part: Fields) -> bool:
    if "type" not in part:  # Gemini's have none
        is_text = isinstance(part.get("text"), str) and ("thought" in part or len(part) == 1)
        return is_text or isinstance(part.get("functionCall"), Mapping)
    return part["type"] in _PARTS and any(name in part for name in _PART_FIELDS)


def in_parts(parts: list[Fields]) -> Reply:
    texts, thoughts, refusal = [], [], None
    for part in parts:
        kind = part.get("type", "text")
        text = part.get("text") or part.get("thinking") or part.get("reasoning") or ""
        if isinstance(text, list):  # Mistral's thinking has parts of its own
            text = "".join(str(inner.get("text") or "") for inner in fields_of_each(text))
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
    reply = Reply(joint.join(texts) if texts else None, reasoning=joint.join(thoughts) or None)
    if refusal:
        return replace(reply, status=Status.REFUSED, error=refusal)
    return replace(reply, finish_reason=TOOL_CALL) if any(map(_calls_a_tool, parts)) else reply


def _calls_a_tool(owner: Fields) -> bool:
    calls = (owner.get(name) for name in _CALL_FIELDS)
    has_calls = any(isinstance(call, list | Mapping) and call for call in calls)
    return has_calls or owner.get("type") in _CALL_PARTS


def finish_reason(owner: Fields) -> str:
    places = [owner, *(fields_of(owner[name]) for name in _METADATA if name in owner)]
    reasons = (keyword(place.get(name)) for place in places for name in FINISH_FIELDS)
    return next(filter(None, reasons), "")


def status_of(reason: str) -> Status | None:
    """The status that a finish reason or an error's code settles, if any."""
    return Status.REFUSED if CONTENT_FILTER.search(reason) else _STATUSES.get(reason)


def finished(reply: Reply, owner: Fields) -> Reply:
    """Adds the finish reason in `owner`, and the status that follows from it."""
    reason = finish_reason(owner)
    if (status := status_of(reason)) and reply.status != Status.REFUSED:
        error = None if status == Status.TRUNCATED else reason
        return replace(reply, status=status, error=error, finish_reason=reason)
    return replace(reply, finish_reason=reply.finish_reason or reason or None)


def failure(error: object) -> Reply:
    if not isinstance(error, Mapping):
        return Reply(None, Status.FAILED, error if isinstance(error, str) else "an error")
    fields = fields_of(error.get("error")) or fields_of(error)  # Anthropic wraps it twice
    code = keyword(fields.get("code") or fields.get("type"))
    message = fields.get("message")
    message = message if message and isinstance(message, str) else code or "an error"
    is_transient = isinstance(fields.get("code"), int) and fields["code"] >= 500
    is_filtered = status_of(code) == Status.REFUSED or (
        CONTENT_FILTER.search(message) and not is_transient
    )
    return Reply(None, Status.REFUSED if is_filtered else Status.FAILED, message)


def plain(value: object) -> Any:
    """`value` as the text, list or dict that it stands for."""
    if value is None or isinstance(value, str | int | dict | list | Reply):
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
        if hasattr(value, "outputs") or hasattr(value, "finish_reason"):  # vLLM's
            return vars(value)
    except Exception as error:  # noqa: BLE001 - the object's own code, and a reply never raises
        return Reply(None, Status.FAILED, f"the response could not be unpacked: {error!r}")
    return value


def keyword(value: object) -> str:
    """A provider's keyword, in lower case. Google's SDK gives an enum, and SGLang a dict."""
    if isinstance(value, Enum):
        value = value.value
    elif isinstance(value, Mapping):
        value = value.get("type")
    return value.strip().lower() if isinstance(value, str) else ""


def fields_of(value: object) -> Fields:
    if not isinstance(value, Mapping):
        return {}
    return {name: plain(item) for name, item in value.items()}


def fields_of_each(value: object) -> list[Fields]:
    items = map(plain, value) if isinstance(value, list) else ()
    return [fields_of(item) for item in items if isinstance(item, Mapping)]
