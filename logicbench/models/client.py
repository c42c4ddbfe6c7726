"""One request to an endpoint."""

import asyncio
import json
import os
from collections.abc import Callable
from enum import IntEnum
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import openai

from logicbench.core.errors import InputError
from logicbench.models.base import SHORTEST_SECRET, Request, Response, Sampling, without_keys
from logicbench.models.endpoint import RESPONSES, EndpointSettings
from logicbench.models.faults import RequestError, RequestFault, failure_in, refusal
from logicbench.models.streams import Receiver

LONGEST_SILENCE = 600
"""In seconds. A model that hides its reasoning sends nothing while it thinks."""

LONGEST_STALL = 3600
"""The seconds for which a server may send only keep-alive lines, or work on an unstreamed reply."""

_LONGEST_ERROR = 100_000  # bytes


class _Delivery(IntEnum):
    """Ways to ask, each plainer than the last."""

    COUNTED_STREAM = 0  # the chat style reports a stream's tokens only on request
    STREAM = 1
    WHOLE = 2


class _Patience:
    """One request's time limit. Unless the user has set one, it moves on as the response arrives."""

    def __init__(self, seconds: float | None, is_streamed: bool) -> None:
        self._seconds, self._now = seconds, asyncio.get_running_loop().time
        self._silence = LONGEST_SILENCE if is_streamed else LONGEST_STALL
        self._heard_at = self._progress_at = self._now()
        self.limit = asyncio.timeout(seconds or self._silence)

    def heard(self, is_progress: bool) -> None:
        self._heard_at = self._now()
        if is_progress:
            self._progress_at = self._heard_at
        if self._seconds is None and not self.limit.expired():
            self.limit.reschedule(min(self._silent_from, self._stalled_from))

    @property
    def _silent_from(self) -> float:
        return self._heard_at + self._silence

    @property
    def _stalled_from(self) -> float:
        return self._progress_at + LONGEST_STALL

    def fault(self) -> RequestError:
        if self._seconds:
            message = f"no whole response within {self._seconds:g} s"
        elif self._stalled_from < self._silent_from:
            message = f"the server sent only keep-alive lines for {LONGEST_STALL:g} s"
        else:
            message = f"the server was silent for {self._silence:g} s"
        return RequestError(message, RequestFault.PASSING)


class Client:
    def __init__(
        self, settings: EndpointSettings, sampling: Sampling, notify: Callable[[str], None]
    ) -> None:
        self._settings, self._sampling, self._notify = settings, sampling, notify
        self.receiving = 0  # the requests that the server has accepted, and is answering
        self._client = _client(settings)
        # The SDK imports each API on first use, which must not count against a request's time.
        self._create: Callable[..., Any]
        if settings.api_style == RESPONSES:
            self._create = self._client.responses.with_streaming_response.create
            self._limit_field, self._delivery = "max_output_tokens", _Delivery.STREAM
        else:
            self._create = self._client.chat.completions.with_streaming_response.create
            self._limit_field, self._delivery = "max_tokens", _Delivery.COUNTED_STREAM
        if not settings.stream:
            self._delivery = _Delivery.WHOLE
        self._delivery_has_worked = False

    async def close(self) -> None:
        await self._client.close()

    async def send(self, request: Request) -> Response:
        """A response that holds the model's output. Else a `RequestError`."""
        delivery = self._delivery
        while True:
            limit_field = self._limit_field
            try:
                response = self._checked(await self._receive(self._arguments(request, delivery)))
            except RequestError as error:
                if limit_field == "max_tokens" and self._wants_other_limit_field(error):
                    self._limit_field = "max_completion_tokens"
                elif (plainer := self._plainer(delivery, error)) is not None:
                    delivery = plainer
                else:
                    raise
            else:
                self._adopt(delivery)
                return response

    def _checked(self, body: Any) -> Response:
        if len(key := self._settings.api_key) >= SHORTEST_SECRET:
            body = json.loads(without_keys([json.dumps(key)[1:-1]], json.dumps(body)))
        response = Response({"response": body}, self._sampling.max_tokens)
        if failure := response.failure:
            raise failure_in(body, failure.detail)
        return response

    def _wants_other_limit_field(self, error: RequestError) -> bool:
        return (
            error.fault is RequestFault.REJECTED
            and self._sampling.max_tokens is not None
            and "max_completion_tokens" in error.body
        )

    def _plainer(self, delivery: _Delivery, error: RequestError) -> _Delivery | None:
        """The next delivery to try. Servers that cannot stream seldom say so, so any rejection counts."""
        if self._delivery_has_worked:
            return self._delivery if delivery < self._delivery else None
        if delivery is _Delivery.WHOLE:
            return None
        if error.fault is RequestFault.UNFINISHED:
            return _Delivery.WHOLE
        return _Delivery(delivery + 1) if error.fault is RequestFault.REJECTED else None

    def _adopt(self, delivery: _Delivery) -> None:
        if self._delivery_has_worked:
            return
        if delivery is _Delivery.WHOLE and self._settings.stream:
            self._notify(
                f"The {self._settings.role}'s endpoint cannot stream, so replies come whole."
            )
        self._delivery, self._delivery_has_worked = delivery, True

    async def _receive(self, arguments: dict[str, Any]) -> Any:
        patience = _Patience(self._settings.timeout, "stream" in arguments["extra_body"])
        receiver = Receiver(self._client, patience.heard)
        try:
            async with patience.limit, self._create(**arguments) as response:
                self.receiving += 1
                try:
                    await receiver.read(response.http_response)
                finally:
                    self.receiving -= 1
        except Exception as error:
            fault = patience.fault() if patience.limit.expired() else _connection_fault(error)
            if fault is None:
                raise
            if not receiver.is_whole:
                raise fault from None
        return receiver.body()

    def _arguments(self, request: Request, delivery: _Delivery) -> dict[str, Any]:
        settings, sampling = self._settings, self._sampling
        fields = sampling.chat_fields(request.sample)
        if sampling.max_tokens is not None:
            fields.setdefault(self._limit_field, fields.pop("max_tokens"))
        if sampling.reasoning_effort and settings.api_style == RESPONSES:
            fields["reasoning"] = {
                "effort": fields.pop("reasoning_effort"),
                **fields.get("reasoning", {}),
            }
        if delivery is not _Delivery.WHOLE:
            fields["stream"] = True
        if delivery is _Delivery.COUNTED_STREAM:
            fields.setdefault("stream_options", {"include_usage": True})
        if request.one_choice:
            fields.pop("n", None)
        if settings.enable_thinking is not None:
            # DashScope reads the first; vLLM and llama.cpp the second.
            fields["enable_thinking"] = settings.enable_thinking
            template = fields.get("chat_template_kwargs") or {}
            fields["chat_template_kwargs"] = template | {
                "enable_thinking": settings.enable_thinking
            }

        # An earlier reply may hold half a surrogate pair, which UTF-8 cannot carry.
        sent = [
            {**message, "content": message["content"].encode(errors="replace").decode()}
            for message in request.messages
        ]
        if settings.api_style == RESPONSES:
            # llama.cpp needs the type on an earlier reply.
            items = [{"type": "message", **message} for message in sent]
            return {
                "model": settings.model,
                "input": items,
                "extra_body": {"store": False} | fields,
            }
        return {"model": settings.model, "messages": sent, "extra_body": fields}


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
            http_client=openai.DefaultAsyncHttpxClient(event_hooks={"response": [_raise_refusal]}),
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


async def _raise_refusal(response: Any) -> None:
    """Comes before the SDK's own check, which would read an endless body to its end."""
    if response.status_code < 400:
        return
    content = bytearray()
    async for piece in response.aiter_bytes():
        content += piece
        if len(content) > _LONGEST_ERROR:
            break
    raise refusal(response.status_code, content.decode(errors="replace"), response.headers)


def _connection_fault(error: BaseException) -> RequestError | None:
    """None if `error` is a bug, and not the network's doing."""
    is_wrapped = isinstance(error, openai.APIConnectionError)
    cause = (error.__cause__ or error) if is_wrapped else error
    if isinstance(cause, RequestError):
        return cause
    # The SDK's versions use different HTTP libraries, whose errors have the same names.
    names = [kind.__name__ for kind in type(cause).__mro__]
    if not (is_wrapped or "HTTPError" in names or isinstance(cause, OSError | openai.APIError)):
        return None
    fault = RequestFault.UNREACHABLE if "ConnectError" in names else RequestFault.PASSING
    return RequestError(f"the connection failed: {names[0]} {cause}", fault)
