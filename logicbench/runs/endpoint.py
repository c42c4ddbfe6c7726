"""One request to one role's endpoint, and what its failure means."""

import asyncio
import json
import os
import re
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from email.utils import parsedate_to_datetime
from typing import Any

import openai

from logicbench.runs.roles import Role
from logicbench.runs.tasks import Sampling
from logicbench.scoring.responses import read_body

Messages = Sequence[Mapping[str, str]]

_HOPELESS = re.compile(
    r"insufficient_quota|insufficient (?:balance|credits)|credit balance|arrearage|billing_hard_limit"
    r"|invalid_api_key|api key not valid|(?:invalid|incorrect) api[ -]key",
    re.I,
)


class RequestError(Exception):
    """`kind` is `passing` (try again), `unreachable`, `final` (for this request) or `fatal` (for the whole run)."""

    def __init__(self, message: str, kind: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.kind, self.wait = kind, wait


class Endpoint:
    def __init__(self, role: Role, sampling: Sampling) -> None:
        self.role, self.sampling = role, sampling
        self._limit_field = "max_output_tokens" if role.api_style == "responses" else "max_tokens"
        # The SDK would add headers from these, meant for OpenAI, to requests for any other provider.
        ambient = {
            name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")
        }
        try:
            # Its own retries would multiply ours, and would not stop at an empty quota.
            self.client = openai.AsyncOpenAI(
                api_key=role.api_key, base_url=role.base_url, timeout=None, max_retries=0
            )
        finally:
            os.environ.update(ambient)
        # The SDK imports each API on first use, which must not count against a request's time.
        api = (
            self.client.responses if role.api_style == "responses" else self.client.chat.completions
        )
        self._create: Callable[..., Awaitable[Any]] = api.with_raw_response.create

    async def send(self, messages: Messages) -> Any:
        """The whole body of the response."""
        limit_field = self._limit_field
        try:
            async with asyncio.timeout(
                self.role.timeout
            ):  # the SDK's limit is on each read, so a trickle beats it
                text = await self._post(messages)
        except (TimeoutError, openai.APITimeoutError):
            raise RequestError(f"no response within {self.role.timeout:g} s", "passing") from None
        except openai.APIConnectionError as error:
            cause = error.__cause__ or error
            kind = "unreachable" if type(cause).__name__ == "ConnectError" else "passing"
            raise RequestError(
                f"the connection failed: {type(cause).__name__} {cause}", kind
            ) from None
        except openai.APIStatusError as error:
            status, text = error.status_code, error.response.text
            if (
                status == 400
                and limit_field == "max_tokens"
                and self.sampling.max_tokens
                and "max_completion_tokens" in text
            ):
                self._limit_field = "max_completion_tokens"  # some models take only this
                return await self.send(messages)
            fatal = status in (401, 402, 403, 404, 405) or _HOPELESS.search(text)
            kind = (
                "fatal"
                if fatal
                else "passing"
                if status in (408, 409, 429) or status >= 500
                else "final"
            )
            raise RequestError(
                f"HTTP {status}: {_message(text)}", kind, _retry_after(error.response.headers)
            ) from None
        body = _parsed(text)
        if read_body(body) is None:
            raise RequestError(
                f"HTTP 200 with no model output: {_message(text)}",
                "fatal" if _HOPELESS.search(text) else "passing",
            )
        return body

    async def _post(self, messages: Messages) -> str:
        role, sampling = self.role, self.sampling
        # An earlier reply may hold half a surrogate pair, which UTF-8 cannot carry.
        sent: Any = [
            {**message, "content": message["content"].encode(errors="replace").decode()}
            for message in messages
        ]
        fields: dict[str, Any] = {
            "temperature": sampling.temperature,
            self._limit_field: sampling.max_tokens,
        }
        fields = {name: value for name, value in fields.items() if value is not None} | dict(
            sampling.extra_body
        )
        if (
            role.enable_thinking is not None
        ):  # DashScope reads the first; vLLM and llama.cpp the second
            thinking = {"enable_thinking": role.enable_thinking}
            fields |= thinking | {
                "chat_template_kwargs": {**fields.get("chat_template_kwargs", {}), **thinking}
            }
        if role.api_style == "responses":
            items = [
                {"type": "message", **message} for message in sent
            ]  # llama.cpp needs the type on a reply
            return str(
                (
                    await self._create(
                        model=role.model, input=items, extra_body={"store": False} | fields
                    )
                ).text
            )
        return str((await self._create(model=role.model, messages=sent, extra_body=fields)).text)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _message(text: str) -> str:
    """The provider's own words."""
    body = _parsed(text)
    error = body.get("error", body) if isinstance(body, dict) else None
    message = error.get("message") if isinstance(error, dict) else error
    return " ".join(str(message or text).split())


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """In seconds. The header holds either those or a date."""
    text = headers.get("retry-after", "").strip()
    try:
        return (
            float(text)
            if re.fullmatch(r"[\d.]+", text)
            else parsedate_to_datetime(text).timestamp() - time.time()
        )
    except ValueError:
        return None
