"""Reads replies from whatever a model returns: text, messages, parts, and providers' responses.

An answer may be a dict too, whose variables may have any names. So a wrapper is known by its
structure, never by one key: `{"error": "red"}` is an assignment, and `{"error": {...}}` a failure.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from logicbench.core.checks import listed, shown
from logicbench.core.status import Status
from logicbench.replies.messages import (
    FINISH_FIELDS,
    MODEL_ROLES,
    Fields,
    failure,
    fields_of,
    fields_of_each,
    finish_reason,
    finished,
    in_message,
    in_parts,
    is_message,
    is_part,
    keyword,
    plain,
)
from logicbench.replies.reply import TOO_LONG, Reply, Usage

NOT_A_RESPONSE = "the body is not a model's response"
_NOT_DONE = "the response is not done"

_ROLES = (*MODEL_ROLES, "user", "system", "developer", "tool", "function")
_CHOICE_FIELDS = ("message", "text", "delta", "finish_reason", "error")

_USAGE_FIELDS = ("usage", "usageMetadata", "usage_metadata", "meta_info")
_INPUT_TOKENS = (
    *("prompt_tokens", "input_tokens", "prompt_eval_count"),
    *("promptTokenCount", "prompt_token_count"),
)
_OUTPUT_TOKENS = (
    *("completion_tokens", "output_tokens", "eval_count"),
    *("candidatesTokenCount", "candidates_token_count"),
)
_CACHED_TOKENS = (
    *("cache_read_input_tokens", "cache_creation_input_tokens"),
    *("input_tokens_cache_read", "input_tokens_cache_write"),
)


def read_replies(given: object, token_limit: int | None = None) -> list[Reply]:
    """One Reply for each sample in `given`. Anything but a known wrapper is itself the reply.

    A list of texts stays one reply, as it may be several samples or the items in a knapsack.
    """
    given = plain(given)
    if not isinstance(given, list):
        return unwrapped(given, token_limit) or [_bare(given)]
    items = [plain(item) for item in given]
    if whole := _in_list(items):
        return [whole]
    samples = [unwrapped(item, token_limit) for item in items]
    if not any(samples):
        return [Reply(items)]
    return [
        reply
        for item, replies in zip(items, samples, strict=True)
        for reply in replies or [_bare(item)]
    ]


def _bare(given: object) -> Reply:
    return Reply(None, Status.MISSING) if given is None else Reply(given)


def read_response(body: object, token_limit: int | None = None) -> list[Reply]:
    """The choices in an endpoint's body. Anything else, such as a gateway's page, is a failure."""
    fields = fields_of(plain(body))
    if fields.get("error"):
        return [failure(fields["error"])]
    return _in_body(fields, token_limit) or [Reply(None, Status.FAILED, NOT_A_RESPONSE)]


def is_wrapper(given: object) -> bool:
    """Whether `given` is a message, a conversation, parts, a response or a batch line."""
    return unwrapped(plain(given)) is not None


def unknown_shape(reply: object) -> str:
    """The message for a reply that we cannot open. It is the same for all of one shape."""
    got = f"one of the type {type(reply).__name__}"
    if isinstance(reply, Mapping):
        got += f", with the keys {listed(list(map(shown, reply)))}"
    return (
        "expected text, an answer, chat messages, or a response of OpenAI, Anthropic, Gemini, "
        f"Ollama, vLLM, SGLang or transformers; got {got}; give the model's text as the reply"
    )


def unwrapped(given: object, token_limit: int | None = None) -> list[Reply] | None:
    """The samples in a wrapper, or None if `given` is not one."""
    if isinstance(given, Reply):
        return [given]
    if isinstance(given, list):
        whole = _in_list([plain(item) for item in given])
        return [whole] if whole else None
    if not isinstance(given, Mapping):
        return None
    given = fields_of(given)
    if replies := _in_batch_line(given, token_limit) or _in_body(given, token_limit):
        return replies
    if isinstance(generated := given.get("generated_text"), str | list):  # transformers and TGI
        return [finished(reply, given) for reply in read_replies(generated)]
    if is_message(given):
        return [_with_usage(finished(in_message(given), given), given)]
    has_usage = isinstance(given.get("usage"), Mapping)
    if isinstance(given.get("text"), str) and (has_usage or given.keys() & set(FINISH_FIELDS)):
        return [_with_usage(_choice(given), given)]
    if is_part(given) and "type" in given:
        return [in_parts([given])]
    if is_message(fields_of(given.get("message"))):
        return [_with_usage(_choice(given), given)]
    return None


def _in_list(items: list[Any]) -> Reply | None:
    """The reply, if the list is one conversation or the parts of one message."""
    if not items or not all(isinstance(item, Mapping) for item in items):
        return None
    items = fields_of_each(items)
    if all(map(is_part, items)):
        return in_parts(items)
    if any("stop_reason" in item for item in items):  # Anthropic's responses look like messages
        return None
    if any(item.get("type") == "message" for item in items):
        return _output_items(items)
    if all(item.get("role") in _ROLES or item.keys() == {"content"} for item in items):
        spoken = [item for item in items if item.get("role", "assistant") in MODEL_ROLES]
        return finished(in_message(spoken[-1]), spoken[-1]) if spoken else Reply(None)
    return None


def _in_batch_line(line: Fields, token_limit: int | None) -> list[Reply] | None:
    response, result = fields_of(line.get("response")), fields_of(line.get("result"))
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
    is_vertex = "processed_time" in line or line.get("response") == {}
    if is_vertex and line.get("status") and not line.get("response"):
        return [failure(line["status"])]
    return _in_body(response, token_limit)  # Gemini


def _in_body(body: Fields, token_limit: int | None) -> list[Reply] | None:
    """The choices in a provider's response, or None if `body` is not one."""
    error = body.get("error")
    if isinstance(error, Mapping) and ("message" in error or "code" in error):
        return [failure(error)]
    if error := fields_of(body.get("x_groq")).get("error"):
        return [failure(error)]
    if replies := _vllm(body):
        return replies
    choices = fields_of_each(body.get("choices"))
    candidates = fields_of_each(body.get("candidates"))
    feedback = fields_of(body.get("promptFeedback") or body.get("prompt_feedback"))
    received = usage_in(body).output
    if choices and any(name in choices[0] for name in _CHOICE_FIELDS):  # OpenAI's chat style
        replies = [_choice(choice) for choice in choices]
        if choices[0].get("stop_reason") == "model_length" and not received:
            # Inspect puts the server's error where the reply would be.
            replies = [Reply(None, Status.FAILED, str(replies[0].text), TOO_LONG)]
    elif body.get("choices") == [] and "model" in body:
        replies = [Reply(None, Status.FAILED, "the response holds no choices")]
    elif isinstance(body.get("text"), str) and isinstance(body.get("meta_info"), Mapping):  # SGLang
        replies = [_choice(body)]
    elif _is_responses_style(body):
        replies = [_responses_style(body, received, token_limit)]
    elif "stop_reason" in body and isinstance(body.get("content"), list):  # Anthropic
        replies = [finished(in_message(body), body)]
    elif candidates and ("content" in candidates[0] or finish_reason(candidates[0])):  # Gemini
        replies = [
            finished(in_message(fields_of(candidate.get("content"))), candidate)
            for candidate in candidates
        ]
    elif blocked := keyword(feedback.get("blockReason") or feedback.get("block_reason")):
        replies = [Reply(None, Status.REFUSED, blocked)]
    elif isinstance(body.get("done"), bool) and ("model" in body or "done_reason" in body):
        replies = [_ollama(body)]
    else:
        return None
    return [_with_usage(replies[0], body), *replies[1:]]


def _choice(choice: Fields) -> Reply:
    if choice.get("error"):
        return failure(choice["error"])
    if isinstance(choice.get("message"), Mapping):
        reply = in_message(fields_of(choice["message"]))
    elif isinstance(choice.get("text"), str):  # the older completions API
        reply = Reply(choice["text"])
    else:
        reply = Reply(None, Status.FAILED, "the choice holds no message")
    return finished(reply, choice)


def _vllm(body: Fields) -> list[Reply] | None:
    choices = fields_of_each(body.get("outputs"))
    if not choices or not all("text" in choice for choice in choices):
        return None
    if body.get("finished") is False:
        return [Reply(None, Status.FAILED, _NOT_DONE)]
    replies, sent = list[Reply](), _length(body.get("prompt_token_ids"))
    for choice in choices:
        usage = Usage(input=0 if replies else sent, output=_length(choice.get("token_ids")))
        replies.append(replace(_choice(choice), usage=usage))
    return replies


def _length(token_ids: object) -> int:
    return len(token_ids) if isinstance(token_ids, list) else 0


def _is_responses_style(body: Fields) -> bool:
    items = body.get("output")
    if not isinstance(items, list):
        return False
    return all(isinstance(item, Mapping) and "type" in item for item in items)


def _responses_style(body: Fields, received: int, token_limit: int | None) -> Reply:
    reply, status = _output_items(fields_of_each(body["output"])), body.get("status")
    if status in ("failed", "cancelled", "queued", "in_progress"):
        return replace(reply, status=Status.FAILED, error=status)
    if reply.status:
        return reply
    if status == "incomplete":
        reason = keyword(fields_of(body.get("incomplete_details")).get("reason")) or status
        return finished(replace(reply, status=Status.TRUNCATED), {"finish_reason": reason})
    # llama.cpp calls a reply completed even when the limit cut it off.
    if token_limit is not None and received >= token_limit:
        return finished(reply, {"finish_reason": "max_output_tokens"})
    return finished(reply, {"finish_reason": status})


def _output_items(items: list[Fields]) -> Reply:
    """The `output` of OpenAI's responses style."""
    parts: list[Fields] = []
    for item in items:
        content = item.get("content")
        # Commentary is the model thinking aloud between steps, not its answer.
        if item.get("type") == "reasoning" or item.get("phase") == "commentary":
            thoughts = fields_of_each(content) or fields_of_each(item.get("summary"))
            parts += [{"type": "reasoning", "text": part.get("text")} for part in thoughts]
        elif item.get("type") == "message" and item.get("role", "assistant") == "assistant":
            if isinstance(content, str):
                content = [{"type": "text", "text": content}]
            parts += fields_of_each(content)
        elif is_part(item):
            parts.append(item)
    return in_parts(parts)


def _ollama(body: Fields) -> Reply:
    chat = fields_of(body.get("message"))
    reply = in_message(chat or {"content": body.get("response"), "thinking": body.get("thinking")})
    if not body["done"]:
        return replace(reply, status=Status.FAILED, error=_NOT_DONE)
    return finished(reply, body)


def _with_usage(reply: Reply, body: Fields) -> Reply:
    return replace(reply, usage=usage_in(body))


def usage_in(body: Fields) -> Usage:
    usage = fields_of(next(filter(None, map(body.get, _USAGE_FIELDS)), None))
    details = fields_of(
        usage.get("completion_tokens_details") or usage.get("output_tokens_details")
    )
    counted = {**(usage or body), **details}  # Ollama counts in the body itself

    def count(*names: str) -> int:
        return next((n for name in names if isinstance(n := counted.get(name), int)), 0)

    sent, received = count(*_INPUT_TOKENS), count(*_OUTPUT_TOKENS)
    if "prompt_tokens" not in counted:  # Anthropic and Inspect count cached input apart
        sent += sum(map(count, _CACHED_TOKENS))
    # Gemini and xAI leave thinking out of the output. Their compatible APIs have it in the total.
    apart = count("thoughtsTokenCount", "thoughts_token_count")
    if sent and not apart:
        apart = max(0, count("total_tokens") - sent - received)
    cost = counted.get("cost")  # OpenRouter gives the real price of each request
    return Usage(
        input=sent,
        output=received + apart,
        reasoning=count("reasoning_tokens", "thinking_tokens") or apart,
        cost=cost if isinstance(cost, int | float) and 0 <= cost < math.inf else None,
    )
