"""The reply inside the body of an OpenAI-style response, in either API style."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Answer:
    text: str | None
    truncated: bool
    refused: bool
    input_tokens: int
    output_tokens: int


def read_body(body: object, token_limit: int | None = None) -> Answer | None:
    """None if `body` is not a model's response at all, as when a gateway sends an error with status 200."""
    if (
        not isinstance(body, dict)
        or body.get("error")
        or body.get("status") in ("failed", "cancelled")
    ):
        return None
    usage = _object(body.get("usage"))
    sent, received = (
        next((usage[key] for key in keys if isinstance(usage.get(key), int)), 0)
        for keys in (("prompt_tokens", "input_tokens"), ("completion_tokens", "output_tokens"))
    )
    if choices := _objects(body.get("choices")):
        message, finish = _object(choices[0].get("message")), choices[0].get("finish_reason")
        if finish == "error":
            return None
        refused = bool(message.get("refusal")) or finish == "content_filter"
        return Answer(
            content_text(message.get("content", choices[0].get("text"))),
            finish == "length",
            refused,
            sent,
            received,
        )
    if not isinstance(body.get("output"), list):
        return None
    # Commentary is the model thinking aloud between steps, not its answer.
    messages = [
        item
        for item in _objects(body["output"])
        if item.get("type") == "message" and item.get("phase") != "commentary"
    ]
    parts = [part for message in messages for part in _objects(message.get("content"))]
    filtered = _object(body.get("incomplete_details")).get("reason") == "content_filter"
    # llama.cpp calls a reply completed even when the limit cut it off.
    cut = (body.get("status") == "incomplete" and not filtered) or (
        token_limit is not None and received >= token_limit
    )
    return Answer(
        content_text(parts),
        cut,
        filtered or any(part.get("type") == "refusal" for part in parts),
        sent,
        received,
    )


def content_text(content: object) -> str | None:
    if isinstance(content, str):
        return content
    texts = [
        part.get("text")
        for part in _objects(content)
        if part.get("type") in ("text", "output_text")
    ]
    return "\n".join(text for text in texts if isinstance(text, str)) if texts else None


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
