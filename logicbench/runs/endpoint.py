"""One request to one role's endpoint."""

import os
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import openai

from logicbench.replies.responses import FAILED, read_response
from logicbench.runs.asking import Question
from logicbench.runs.deadlines import Clock
from logicbench.runs.faults import Fault, RequestError, failure_in, refusal
from logicbench.runs.roles import RESPONSES, Role
from logicbench.runs.streams import Receiver
from logicbench.runs.tasks import Sampling

LONGEST_SILENCE = 600
"""In seconds. A model that hides its reasoning sends nothing while it thinks."""

LONGEST_STALL = 3600
"""The seconds for which a server may send only keep-alive lines, or work on an unstreamed reply."""

_LONGEST_ERROR = 100_000  # bytes


class _Form(IntEnum):
    """Ways to ask, each plainer than the last."""

    COUNTED_STREAM = 0  # the chat style reports a stream's tokens only on request
    STREAM = 1
    WHOLE = 2


class Endpoint:
    def __init__(self, role: Role, sampling: Sampling, notify: Callable[[str], None]) -> None:
        self.role, self.sampling, self._notify = role, sampling, notify
        self.receiving = 0  # the requests that the server has accepted, and is answering
        self._clock = Clock()
        self._client = _client(role)
        # The SDK imports each API on first use, which must not count against a request's time.
        self._create: Callable[..., Any]
        if role.api_style == RESPONSES:
            self._create = self._client.responses.with_streaming_response.create
            self._limit_field, self._form = "max_output_tokens", _Form.STREAM
        else:
            self._create = self._client.chat.completions.with_streaming_response.create
            self._limit_field, self._form = "max_tokens", _Form.COUNTED_STREAM
        if not role.stream:
            self._form = _Form.WHOLE
        self._form_has_worked = False

    async def close(self) -> None:
        await self._client.close()

    async def send(self, question: Question) -> Any:
        """The whole body of a response that holds the model's output. Else a `RequestError`."""
        form = self._form
        while True:
            limit_field = self._limit_field
            try:
                body = await self._receive(self._arguments(question, form))
                self._check(body)
            except RequestError as error:
                if limit_field == "max_tokens" and self._wants_other_limit_field(error):
                    self._limit_field = "max_completion_tokens"
                elif (plainer := self._plainer(form, error)) is not None:
                    form = plainer
                else:
                    raise
            else:
                self._adopt(form)
                return body

    def _check(self, body: Any) -> None:
        for output in read_response(body):
            if output.cause == FAILED:
                raise failure_in(body, output.detail)

    def _wants_other_limit_field(self, error: RequestError) -> bool:
        return (
            error.fault is Fault.REJECTED
            and self.sampling.max_tokens is not None
            and "max_completion_tokens" in error.body
        )

    def _plainer(self, form: _Form, error: RequestError) -> _Form | None:
        """The next form to try. Servers that cannot stream seldom say so, so any rejection counts."""
        if self._form_has_worked:
            return self._form if form < self._form else None
        if form is _Form.WHOLE:
            return None
        if error.fault is Fault.UNFINISHED:
            return _Form.WHOLE
        return _Form(form + 1) if error.fault is Fault.REJECTED else None

    def _adopt(self, form: _Form) -> None:
        if self._form_has_worked:
            return
        if form is _Form.WHOLE and self.role.stream:
            self._notify(f"The {self.role.name}'s endpoint cannot stream, so replies come whole.")
        self._form, self._form_has_worked = form, True

    async def _receive(self, arguments: dict[str, Any]) -> Any:
        receiver = Receiver()
        try:
            await self._listen(arguments, receiver)
        except RequestError:
            if not receiver.is_whole:
                raise
        return receiver.body()

    async def _listen(self, arguments: dict[str, Any], receiver: Receiver) -> None:
        timeout, clock = self.role.timeout, self._clock
        silence = LONGEST_SILENCE if "stream" in arguments["extra_body"] else LONGEST_STALL
        progress_at = heard_at = clock.now
        try:
            async with (
                clock.limit(timeout or silence) as limit,
                self._create(**arguments) as response,
            ):
                self.receiving += 1
                try:
                    async for piece in response.iter_bytes():
                        progress, heard_at = receiver.progress, clock.now
                        receiver.feed(piece)
                        if receiver.is_done:
                            break
                        if receiver.progress > progress:
                            progress_at = heard_at
                        if timeout is None:
                            clock.move(limit, min(heard_at + silence, progress_at + LONGEST_STALL))
                finally:
                    self.receiving -= 1
        except TimeoutError:
            if timeout:
                message = f"no whole response within {timeout:g} s"
            elif clock.now - heard_at < silence:
                message = f"the server sent only keep-alive lines for {LONGEST_STALL:g} s"
            else:
                message = f"the server was silent for {silence:g} s"
            raise RequestError(message, Fault.PASSING) from None
        except Exception as error:
            if (meaning := _connection_fault(error)) is None:
                raise
            raise meaning from None

    def _arguments(self, question: Question, form: _Form) -> dict[str, Any]:
        role, sampling = self.role, self.sampling
        settings = {"temperature": sampling.temperature, self._limit_field: sampling.max_tokens}
        fields: dict[str, Any] = {
            name: value for name, value in settings.items() if value is not None
        }
        if form is not _Form.WHOLE:
            fields["stream"] = True
        if form is _Form.COUNTED_STREAM:
            fields["stream_options"] = {"include_usage": True}
        fields |= sampling.extra_body
        if question.one_choice:
            fields.pop("n", None)
        if role.enable_thinking is not None:
            # DashScope reads the first; vLLM and llama.cpp the second.
            fields["enable_thinking"] = role.enable_thinking
            template = fields.get("chat_template_kwargs") or {}
            fields["chat_template_kwargs"] = template | {"enable_thinking": role.enable_thinking}

        # An earlier reply may hold half a surrogate pair, which UTF-8 cannot carry.
        sent = [
            {**message, "content": message["content"].encode(errors="replace").decode()}
            for message in question.messages
        ]
        if role.api_style == RESPONSES:
            # llama.cpp needs the type on an earlier reply.
            items = [{"type": "message", **message} for message in sent]
            return {"model": role.model, "input": items, "extra_body": {"store": False} | fields}
        return {"model": role.model, "messages": sent, "extra_body": fields}


def _client(role: Role) -> openai.AsyncOpenAI:
    # The SDK would add headers from these, meant for OpenAI, to requests for any other provider.
    names = [name for name in os.environ if name.startswith("OPENAI_")]
    ambient = {name: os.environ.pop(name) for name in names}
    try:
        return openai.AsyncOpenAI(
            api_key=role.api_key or "none",
            base_url=role.base_url,
            timeout=None,
            max_retries=0,  # its retries would multiply ours, and would not stop at an empty quota
            http_client=openai.DefaultAsyncHttpxClient(event_hooks={"response": [_raise_refusal]}),
        )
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
    fault = Fault.UNREACHABLE if "ConnectError" in names else Fault.PASSING
    return RequestError(f"the connection failed: {names[0]} {cause}", fault)
