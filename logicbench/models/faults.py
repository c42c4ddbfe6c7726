"""What a failed request means: whose fault it is, and whether to ask again."""

import json
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

DEEPEST_JSON = 100
"""Python reads deeper JSON than it can be sure to write again."""


class RequestFault(Enum):
    PASSING = auto()  # the server stumbled: ask again
    UNREACHABLE = auto()  # no connection
    RATE_LIMIT = auto()
    QUOTA = auto()  # an empty account, or a limit for each minute: the words do not say which
    UNFINISHED = auto()  # a stream said that it was done, but not why the model stopped
    ENDLESS = auto()
    REJECTED = auto()  # this request will not do
    TOO_LONG = auto()
    MODERATED = auto()
    FORBIDDEN = auto()  # a 403 that does not say whether the prompt or the key is at fault
    FATAL = auto()  # no request will do


class RequestError(Exception):
    def __init__(self, message: str, fault: RequestFault, wait: float = 0, body: str = "") -> None:
        super().__init__(message)
        self.fault = fault
        self.wait = wait  # the seconds that the server asked for
        self.body = body


def _words(pattern: str) -> re.Pattern[str]:
    """A search that ignores case. In these patterns, a dot stands for a space or an underscore."""
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


_MODERATION = _words(r"""
      moderation | flagged                        # OpenRouter's 403
    | content.(filter|policy|management)          # Azure's 400
    | invalid_prompt | usage.polic                # OpenAI
    | data.?inspection.?failed | inappropriate    # DashScope
    | content.exists.risk                         # DeepSeek
""")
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


def refusal(status: int, text: str, headers: Mapping[str, str]) -> RequestError:
    """The meaning of an HTTP error, whose body is `text`."""
    wait = max(_retry_after(headers), _retry_delay(text))
    message = f"HTTP {status}: {_message(text)}"
    return RequestError(message, _fault(status, text, wait), wait, text)


def failure_in(body: object, detail: str | None) -> RequestError:
    """The meaning of a failure that came with status 200. `detail` is what the reader made of it."""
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
    message = f"HTTP 200 with a failure: {_message(text) if error else detail}"
    return RequestError(message, _fault(status, text, wait), wait)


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


def _fault(status: int, text: str, wait: float) -> RequestFault:
    if status in (400, 403, 451) and _MODERATION.search(text):
        return RequestFault.MODERATED
    if status in (401, 402, 404, 405) or _NO_ACCOUNT.search(text):
        return RequestFault.FATAL
    if "insufficient_quota" in text:
        return RequestFault.RATE_LIMIT if wait or _PER_MINUTE.search(text) else RequestFault.QUOTA
    if status == 413 or (status in (400, 422, 500) and says_too_long(text)):
        return RequestFault.TOO_LONG
    if status == 429:
        # No wait helps a request that is over a whole minute's allowance.
        return (
            RequestFault.TOO_LONG
            if "request too large" in text.lower()
            else RequestFault.RATE_LIMIT
        )
    if status == 403:
        return RequestFault.FORBIDDEN
    if status == 501 or _NO_STREAMS.search(text):
        return RequestFault.REJECTED
    if status in (408, 409) or status >= 500:
        return RequestFault.PASSING
    return RequestFault.REJECTED


def parsed(text: str | bytes) -> Any:
    """None if `text` is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(DEEPEST_JSON):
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
    found = parsed(text)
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
