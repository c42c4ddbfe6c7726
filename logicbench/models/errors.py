"""Classifies a failed request by its status and the provider's message."""

import json
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from logicbench.replies.messages import CONTENT_FILTER

MAX_JSON_DEPTH = 100
"""Python reads deeper JSON than it can be sure to write again."""


class ErrorKind(Enum):
    TRANSIENT = auto()  # a server error or a timeout: ask again
    UNREACHABLE = auto()  # no connection
    RATE_LIMIT = auto()
    QUOTA = auto()  # an empty account or a per-minute limit: the message does not say which
    NO_FINISH_REASON = auto()  # a stream said that it was done, but not why the model stopped
    ENDLESS = auto()  # the response passed our limit on its size
    REJECTED = auto()  # the server will not take this request as it is
    TOO_LONG = auto()
    MODERATED = auto()  # a content filter blocked the prompt
    FORBIDDEN = auto()  # a 403 that does not say whether the prompt or the key is at fault
    FATAL = auto()  # every request would fail


class RequestError(Exception):
    def __init__(self, message: str, kind: ErrorKind, wait: float = 0, body: str = "") -> None:
        super().__init__(message)
        self.kind = kind
        self.wait = wait  # the seconds that the server asked for
        self.body = body
        self.streamed_tokens = 0  # our estimate of the text that came before the failure
        self.cost: float | None = None  # what the provider says that it charged all the same


def _words(pattern: str) -> re.Pattern[str]:
    """A search that ignores case. In these patterns, a dot stands for a space or an underscore."""
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


_NO_ACCOUNT = _words(r"""
      insufficient\ (balance|credits) | credit.balance | arrearage | billing.hard.limit
    | key.limit.exceeded | free.allocated.quota
    | (invalid|incorrect).api.key | api.key.not.valid
""")
_TOO_LONG = _words(r"""
      context.(length|size|window)                # "maximum context length is 8192 tokens"
    | (prompt|input|request|message|payload|entity)s?.(is.|was.)?too.(long|large)
    | exceed.context.limit                        # Anthropic
    | max(imum)?.(model|prompt|input|sequence).len
    | (input|prompt).(token.count|length).{0,40}exceed
    | range.of.input.length                       # DashScope
""")
_CONTEXT = _words(r"""
    context.(length|size|window|limit) [^\d.]{0,20}    # "context length is 8192"
    (?: \d+ \ \+\  \d+ \ >\  )?                        # "context limit: 190000 + 20000 > 200000"
    (?P<tokens> \d+ )
""")
_PER_MINUTE = _words(r"""
    per.?min | \b[rt]pm\b | throttling | allocated.quota | token-limit | aliyun | alibabacloud
""")
_NO_STREAMS = _words(r"""
      \bstream\w*.{0,40}(not.|un)(support|implement|allow)    # "streaming is not supported"
    | not.support.{0,20}\bstream
""")
_RETRY_DELAY = re.compile(r'retryDelay\\*"\s*:\s*\\*"([0-9]+(?:\.[0-9]+)?)s')  # Gemini's "37s"


def http_error(status: int, text: str, headers: Mapping[str, str]) -> RequestError:
    """The meaning of an HTTP error, whose body is `text`."""
    wait = max(_retry_after(headers), _retry_delay(text))
    message = f"HTTP {status}: {_message(text)}"
    return RequestError(message, _classify(status, text, wait), wait, text)


def failure_in(body: object, summary: str | None) -> RequestError:
    """The meaning of a failure that came with status 200. `summary` is what the reader made of it."""
    # Only the error is searched, as a model's draft may hold any words.
    error = _error_in(body)
    text = json.dumps(error)
    code = error.get("code") if isinstance(error, dict) else None
    if isinstance(code, int) and 400 <= code < 600:  # a gateway passes on the provider's status
        status = code
    elif re.search(r"rate.limit|insufficient_quota", text, re.IGNORECASE):
        status = 429
    elif says_too_long(text):
        status = 400
    else:
        status = 500
    wait = _retry_delay(text)
    message = f"HTTP 200 with a failure: {_message(text) if error else summary}"
    return RequestError(message, _classify(status, text, wait), wait)


def says_too_long(message: str) -> bool:
    return bool(_TOO_LONG.search(message))


def blames_reply_limit(error: RequestError, max_tokens: int | None, prompt_tokens: int) -> bool:
    """Whether a request that was too long would have fitted with a lower `max_tokens`."""
    message = re.sub(r"(?<=\d),(?=\d{3})", "", str(error))
    if max_tokens is None or not re.search(rf"max_(completion_)?tokens|\b{max_tokens}\b", message):
        return False
    context = _CONTEXT.search(message)
    return context is None or prompt_tokens < int(context["tokens"])


def _error_in(body: object) -> object:
    if not isinstance(body, dict):
        return None
    choices = body.get("choices")
    places = [body, *choices] if isinstance(choices, list) else [body]
    errors = (place.get("error") for place in places if isinstance(place, dict))
    return next(filter(None, errors), None)


def _classify(status: int, text: str, wait: float) -> ErrorKind:
    if status in (400, 403, 451) and CONTENT_FILTER.search(text):
        return ErrorKind.MODERATED
    if status in (401, 402, 404, 405) or _NO_ACCOUNT.search(text):
        return ErrorKind.FATAL
    if "insufficient_quota" in text:
        return ErrorKind.RATE_LIMIT if wait or _PER_MINUTE.search(text) else ErrorKind.QUOTA
    if status == 413 or (status in (400, 422, 500) and says_too_long(text)):
        return ErrorKind.TOO_LONG
    if status == 429:
        # No wait helps a request that is over a whole minute's allowance.
        return ErrorKind.TOO_LONG if "request too large" in text.lower() else ErrorKind.RATE_LIMIT
    if status == 403:
        return ErrorKind.FORBIDDEN
    if status == 501 or _NO_STREAMS.search(text):
        return ErrorKind.REJECTED
    if status in (408, 409) or status >= 500:
        return ErrorKind.TRANSIENT
    return ErrorKind.REJECTED


def json_or_none(text: str | bytes) -> Any:
    """None if `text` is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        inside: list[object] = []
        for item in level:
            if isinstance(item, dict):
                inside += item.values()
            elif isinstance(item, list):
                inside += item
        if not inside:
            return False
        level = inside
    return True


def _message(text: str) -> str:
    """The provider's own words."""
    found = json_or_none(text)
    if isinstance(found, list) and found:  # Gemini puts its error in a list
        found = found[0]
    for key in ("error", "message"):
        if isinstance(found, dict):
            found = found.get(key, found)
    return " ".join((found if found and isinstance(found, str) else text).split())


def _retry_after(headers: Mapping[str, str]) -> float:
    """In seconds. The header holds either those or a date."""
    text = headers.get("retry-after", "").strip()
    try:
        if re.fullmatch(r"[\d.]+", text):
            return float(text)
        return max(0, parsedate_to_datetime(text).timestamp() - time.time())
    except (ValueError, OverflowError):
        return 0


def _retry_delay(text: str) -> float:
    found = _RETRY_DELAY.search(text)
    return float(found[1]) if found else 0
