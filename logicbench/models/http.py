"""Sends one request to an endpoint, through the `openai` SDK."""

import asyncio
import os
from collections.abc import Callable
from enum import IntEnum
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import openai

from logicbench.core.errors import InputError
from logicbench.models.base import Request, Response
from logicbench.models.endpoint import COMPLETIONS, RESPONSES, EndpointSettings
from logicbench.models.errors import ErrorKind, RequestError, failure_in, http_error
from logicbench.models.secrets import MIN_SECRET_LENGTH, without_secrets
from logicbench.models.streams import Receiver
from logicbench.replies.reply import Usage
from logicbench.replies.responses import usage_in

IDLE_TIMEOUT = 600
"""The seconds for which a stream may be silent. A model that hides its reasoning sends nothing."""

STALL_TIMEOUT = 3600
"""The seconds for which a server may send only keep-alive lines, or work on an unstreamed reply."""

_MAX_ERROR_BYTES = 100_000


class _Streaming(IntEnum):
    """In the order in which they are tried."""

    WITH_USAGE = 0  # the chat style reports a stream's tokens only on request
    WITHOUT_USAGE = 1
    OFF = 2


class _Timeout:
    """One request's time limit. Unless the user has set one, it is extended as data arrives."""

    def __init__(self, seconds: float | None, is_streamed: bool) -> None:
        self._seconds, self._now = seconds, asyncio.get_running_loop().time
        self._idle_seconds = IDLE_TIMEOUT if is_streamed else STALL_TIMEOUT
        self._last_data = self._last_progress = self._now()
        self.limit = asyncio.timeout(seconds or self._idle_seconds)

    def extend(self, is_progress: bool) -> None:
        self._last_data = self._now()
        if is_progress:
            self._last_progress = self._last_data
        if self._seconds is None and not self.limit.expired():
            self.limit.reschedule(min(self._idle_deadline, self._stall_deadline))

    @property
    def _idle_deadline(self) -> float:
        return self._last_data + self._idle_seconds

    @property
    def _stall_deadline(self) -> float:
        return self._last_progress + STALL_TIMEOUT

    def error(self) -> RequestError:
        if self._seconds:
            message = f"no whole response within {self._seconds:g} s"
        elif self._stall_deadline < self._idle_deadline:
            message = f"the server sent only keep-alive lines for {STALL_TIMEOUT:g} s"
        else:
            message = f"the server was silent for {self._idle_seconds:g} s"
        return RequestError(message, ErrorKind.TRANSIENT)


class HttpClient:
    """Finds out by trial how the server streams, and what it calls the token limit."""

    def __init__(self, settings: EndpointSettings, notify: Callable[[str], None]) -> None:
        self._settings, self._notify = settings, notify
        self.receiving = 0  # the requests that the server has accepted, and is answering
        self._client = _client(settings)
        self._secrets = [each for each in settings.secrets if len(each) >= MIN_SECRET_LENGTH]
        self._limit_field, self._streaming = "max_tokens", _Streaming.WITH_USAGE
        # The SDK imports each API on first use, which must not count against a request's time.
        api: Any
        if settings.api_style == RESPONSES:
            api = self._client.responses
            self._limit_field, self._streaming = "max_output_tokens", _Streaming.WITHOUT_USAGE
        elif settings.api_style == COMPLETIONS:
            api = self._client.completions
        else:
            api = self._client.chat.completions
        self._create = api.with_streaming_response.create
        if not settings.stream:
            self._streaming = _Streaming.OFF
        self._has_succeeded = False

    async def close(self) -> None:
        await self._client.close()

    async def send(self, request: Request) -> Response:
        """Returns a response that holds the model's output, or raises a `RequestError`."""
        streaming = self._streaming
        while True:
            limit_field = self._limit_field
            try:
                response = await self._receive(request, streaming)
            except RequestError as error:
                if error.kind is ErrorKind.NO_FINISH_REASON and not self._has_succeeded:
                    self._streaming = _Streaming.OFF  # for the retry
                if error.kind is not ErrorKind.REJECTED or error.streamed_tokens:
                    raise
                has_limit = request.sampling.max_tokens and limit_field == "max_tokens"
                if has_limit and "max_completion_tokens" in error.body:
                    self._limit_field = "max_completion_tokens"
                elif streaming < (self._streaming if self._has_succeeded else _Streaming.OFF):
                    # Servers that cannot stream seldom say so, so any rejection may mean that.
                    streaming = _Streaming(streaming + 1)
                else:
                    raise
            else:
                self._adopt(streaming)
                return response

    def _adopt(self, streaming: _Streaming) -> None:
        if self._has_succeeded:
            return
        if streaming is _Streaming.OFF and self._settings.stream:
            self._notify(
                f"The {self._settings.role}'s endpoint cannot stream, so replies come whole."
            )
        self._streaming, self._has_succeeded = streaming, True

    async def _receive(self, request: Request, streaming: _Streaming) -> Response:
        timeout = _Timeout(self._settings.timeout_seconds, streaming is not _Streaming.OFF)
        receiver = Receiver(self._client, timeout.extend, request.may_continue)
        billed = Usage()
        try:
            await self._read(self._arguments(request, streaming), receiver, timeout)
            body = self._redacted(receiver.body())
            response = Response({"response": body}, request.sampling.token_limit)
            if failure := response.failure:
                billed = usage_in(body)
                raise failure_in(body, failure.error)
        except RequestError as error:
            error.streamed_tokens = billed.output or receiver.streamed_tokens
            error.cost = billed.cost
            raise
        return response

    async def _read(self, arguments: dict[str, Any], receiver: Receiver, timeout: _Timeout) -> None:
        try:
            async with timeout.limit, self._create(**arguments) as response:
                self.receiving += 1
                try:
                    await receiver.read(response.http_response)
                finally:
                    self.receiving -= 1
        except Exception as error:
            known = timeout.error() if timeout.limit.expired() else _connection_error(error)
            if known is None:
                raise
            if not receiver.is_whole:
                raise known from None

    def _redacted(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._redacted(name): self._redacted(item) for name, item in value.items()}
        if isinstance(value, list):
            return list(map(self._redacted, value))
        return without_secrets(value, self._secrets) if isinstance(value, str) else value

    def _arguments(self, request: Request, streaming: _Streaming) -> dict[str, Any]:
        settings, sampling = self._settings, request.sampling
        fields = sampling.chat_fields()
        if sampling.max_tokens is not None:
            fields.setdefault(self._limit_field, fields.pop("max_tokens"))
        if sampling.reasoning_effort and settings.api_style == RESPONSES:
            effort = {"effort": fields.pop("reasoning_effort")}
            fields["reasoning"] = effort | fields.get("reasoning", {})
        if streaming is not _Streaming.OFF:
            fields["stream"] = True
        if streaming is _Streaming.WITH_USAGE:
            fields.setdefault("stream_options", {"include_usage": True})
        if settings.enable_thinking is not None:
            # DashScope reads the first; vLLM and llama.cpp the second.
            switch = {"enable_thinking": settings.enable_thinking}
            template = fields.get("chat_template_kwargs") or {}
            fields |= switch | {"chat_template_kwargs": template | switch}

        # An earlier reply may hold half a surrogate pair, which UTF-8 cannot carry.
        messages = [
            {**message, "content": message["content"].encode(errors="replace").decode()}
            for message in request.messages
        ]
        arguments: dict[str, Any] = {"model": settings.model, "extra_body": fields}
        if settings.api_style == RESPONSES:
            fields.setdefault("store", False)
            # llama.cpp needs the type on an earlier reply.
            return arguments | {"input": [{"type": "message", **each} for each in messages]}
        if settings.api_style == COMPLETIONS:
            [message] = messages
            return arguments | {"prompt": message["content"]}
        return arguments | {"messages": messages}


def _client(settings: EndpointSettings) -> openai.AsyncOpenAI:
    url = urlsplit(settings.base_url)
    # The SDK would add headers from these, meant for OpenAI, to requests for any other provider.
    names = [name for name in os.environ if name.startswith("OPENAI_")]
    if settings.is_loopback:  # a proxy's loopback is not ours
        names += [name for name in os.environ if name.lower().endswith("_proxy")]
    ambient = {name: os.environ.pop(name) for name in names}
    try:
        return openai.AsyncOpenAI(
            api_key=settings.api_key or "none",
            base_url=url._replace(query="").geturl(),
            default_query=dict(parse_qsl(url.query)),  # such as Azure's api-version
            timeout=None,
            max_retries=0,  # its retries would multiply ours, and would not stop at an empty quota
            http_client=openai.DefaultAsyncHttpxClient(
                event_hooks={"response": [_raise_http_error]}
            ),
        )
    except (ImportError, ValueError):  # its message may hold the proxy's password
        raise InputError(
            "the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used; give an http:// one, "
            "or for socks5:// run `pip install socksio`"
        ) from None
    except OSError as error:
        raise InputError(
            f"the certificates that SSL_CERT_FILE or SSL_CERT_DIR names cannot be read: {error}"
        ) from None
    finally:
        os.environ.update(ambient)


async def _raise_http_error(response: Any) -> None:
    """Comes before the SDK's own check, which would read an endless body to its end."""
    if response.status_code < 400:
        return
    content = bytearray()
    async for piece in response.aiter_bytes():
        content += piece
        if len(content) > _MAX_ERROR_BYTES:
            break
    raise http_error(response.status_code, content.decode(errors="replace"), response.headers)


def _connection_error(error: BaseException) -> RequestError | None:
    """None if `error` is a bug, and not the network's doing."""
    is_wrapped = isinstance(error, openai.APIConnectionError)
    cause = (error.__cause__ or error) if is_wrapped else error
    if isinstance(cause, RequestError):
        return cause
    # The SDK's versions use different HTTP libraries, whose errors have the same names.
    names = [base.__name__ for base in type(cause).__mro__]
    if not (is_wrapped or "HTTPError" in names or isinstance(cause, OSError | openai.APIError)):
        return None
    kind = ErrorKind.UNREACHABLE if "ConnectError" in names else ErrorKind.TRANSIENT
    return RequestError(f"the connection failed: {names[0]} {cause}", kind)
