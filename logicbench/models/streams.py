"""Turns the bytes of a response, streamed or not, into the body that a plain request would get."""

import json
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing
from typing import Any

import openai

from logicbench.core.tokens import estimate_tokens
from logicbench.models.errors import ErrorKind, RequestError, is_too_deep, json_or_none
from logicbench.replies.messages import finished
from logicbench.replies.reply import Reply

MAX_BODY_BYTES = 32 << 20
"""In bytes. A reply of a million tokens takes about an eighth of it."""
_STREAM_OVERHEAD = 16  # each token comes in an event of its own, so a stream may be longer

_CHECK_GROWTH = 1.05  # counting a stream's tokens takes time, so it is done only as it grows
_BODY_STARTS = (b"{", b"[", b"<", b"\xef")  # JSON, a gateway's page or a byte order mark
_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")

Fields = dict[str, Any]


class Receiver:
    """Tells a stream from a whole body by its content, as servers ignore `stream` or mislabel it."""

    def __init__(
        self,
        client: openai.AsyncOpenAI,
        on_data: Callable[[bool], None] = lambda _: None,
        may_continue: Callable[[int], bool] | None = None,
    ) -> None:
        """`on_data` is called whenever something arrives, with whether it is more than a keep-alive."""
        self._client, self._on_data = client, on_data
        self._may_continue = may_continue
        self._received = self._next_check = 0
        self._last_bytes = b""
        self._chat = _Chat()
        self._items: list[Any] = []
        self._deltas: list[str] = []  # of the responses style
        self._final: Fields | None = None  # an error, or the whole body if it came in one piece

    @property
    def is_whole(self) -> bool:
        """Whether the whole reply has arrived, even if the connection then fails."""
        return self._final is not None or self._chat.is_finished

    @property
    def streamed_tokens(self) -> int:
        return estimate_tokens("".join([*self._deltas, *self._chat.texts()]))

    async def read(self, response: Any) -> None:
        """`response` is of the SDK's HTTP library, which differs between its versions."""
        async with aclosing(response.aiter_bytes()) as pieces:
            start = b""
            async for piece in pieces:
                self._count(piece, MAX_BODY_BYTES)
                if start := piece.lstrip():
                    break
            if start.startswith(_BODY_STARTS):
                await self._read_body(start, pieces)
                return
            async with aclosing(self._watched(start, pieces)) as content:
                watched = type(response)(200, content=content, request=response.request)
                await self._read_stream(watched)

    def body(self) -> Fields:
        """The response, once no more bytes will come."""
        if not self.is_whole:
            is_done = self._last_bytes.rstrip().endswith(b"[DONE]")
            kind = ErrorKind.NO_FINISH_REASON if is_done else ErrorKind.TRANSIENT
            raise RequestError("the stream broke off before the reply's end", kind)
        body = self._chat.body() if self._final is None else self._final
        if is_too_deep(body):
            raise RequestError("the response is nested too deeply to save", ErrorKind.TRANSIENT)
        return body

    async def _read_body(self, start: bytes, pieces: AsyncIterator[bytes]) -> None:
        content = bytearray(start)
        async for piece in pieces:
            self._count(piece, MAX_BODY_BYTES)
            content += piece
        text = content.decode("utf-8-sig", errors="replace")
        if not isinstance(body := json_or_none(text), dict):
            said = " ".join(text.split())
            raise RequestError(f"HTTP 200 with no model output: {said}", ErrorKind.TRANSIENT)
        self._final = body

    async def _watched(
        self, start: bytes, pieces: AsyncIterator[bytes]
    ) -> AsyncGenerator[bytes, None]:
        yield start
        while self._final is None and (piece := await anext(pieces, None)) is not None:
            self._count(piece, MAX_BODY_BYTES * _STREAM_OVERHEAD)
            yield piece
        yield b"\n\n"  # the last event may lack its blank line

    def _count(self, piece: bytes, limit: int) -> None:
        self._on_data(False)
        self._received += len(piece)
        self._last_bytes = (self._last_bytes + piece)[-32:]
        if self._received > limit or self._chat.size > MAX_BODY_BYTES:
            raise RequestError(
                f"the response seems endless, and was given up after {self._received:,} bytes; "
                "if the model is looping, set a token limit",
                ErrorKind.ENDLESS,
            )
        if self._may_continue and self._received >= self._next_check:
            self._next_check = round(self._received * _CHECK_GROWTH)
            if not self._may_continue(self.streamed_tokens):
                message = "the reply was given up, as it had grown longer than the budget covers"
                raise RequestError(message, ErrorKind.ENDLESS)

    async def _read_stream(self, response: Any) -> None:
        events = openai.AsyncStream(cast_to=object, response=response, client=self._client)
        try:
            async for event in events:
                if isinstance(event, dict) and self._final is None:
                    self._add(event)
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
            # To skip it might drop a part of the reply.
            message = f"the stream holds a broken event: {getattr(error, 'doc', error)}"
            raise RequestError(message, ErrorKind.TRANSIENT) from None
        except openai.APIError as error:
            if error.body is None:  # it is the connection's, and not an event
                raise
            self._add_error(error.body)

    def _add(self, event: Fields) -> None:
        kind = event.get("type")
        self._on_data(kind not in ("ping", "keepalive"))
        if kind == "error":
            self._add_error(event)
        elif kind in _LAST_EVENTS and isinstance(response := event.get("response"), dict):
            # Some servers leave out of the last event the items that they have sent already.
            self._final = response | {"output": response.get("output") or self._items}
        elif kind == "response.output_item.done":
            self._items.append(event.get("item"))
        elif isinstance(event.get("delta"), str):
            self._deltas.append(event["delta"])
        elif kind is None or "choices" in event:
            self._chat.add(event)

    def _add_error(self, error: object) -> None:
        if not self.is_whole:
            self._final = {"error": error}


class _Chat:
    """Joins the chunks of the chat style."""

    def __init__(self) -> None:
        self.size = 0
        self._fields: Fields = {}
        self._choices: dict[int, Fields] = {}
        self._pieces: dict[int, dict[str, list[Any]]] = {}  # by choice, and by a message's field

    @property
    def is_finished(self) -> bool:
        finish_reasons = [c.get("finish_reason") or c.get("error") for c in self._choices.values()]
        return bool(finish_reasons) and all(finish_reasons)

    def texts(self) -> list[str]:
        fields = (pieces for choice in self._pieces.values() for pieces in choice.values())
        return [str(piece) for pieces in fields for piece in pieces]

    def add(self, chunk: Fields) -> None:
        choices = chunk.pop("choices", None)
        self._fields |= _given(chunk)
        for choice in choices if isinstance(choices, list) else []:
            if isinstance(choice, dict):
                self._add_choice(choice)

    def _add_choice(self, choice: Fields) -> None:
        index = choice["index"] if isinstance(choice.get("index"), int) else 0
        delta, logprobs = choice.pop("delta", None), choice.pop("logprobs", None)
        if isinstance(choice.get("text"), str) and not delta:  # the completions style
            delta = {"content": choice.pop("text")}
        whole = self._choices.setdefault(index, {})
        if finished(
            Reply(None), whole
        ).status:  # a later "stop" must not hide an abnormal finish reason
            choice.pop("finish_reason", None)
        whole |= _given(choice)
        pieces = self._pieces.setdefault(index, defaultdict(list))
        for name, piece in _given(delta).items():
            if name != "role":
                pieces[name].append(piece)
                self.size += len(str(piece))
        for name, tokens in _given(logprobs).items():
            if isinstance(tokens, list):
                whole.setdefault("logprobs", {}).setdefault(name, []).extend(tokens)
                self.size += len(str(tokens))

    def body(self) -> Fields:
        choices = []
        for index, choice in sorted(self._choices.items()):
            joined = {name: _joined(pieces) for name, pieces in self._pieces[index].items()}
            message = {"role": "assistant", "content": None} | _given(choice.get("message"))
            choices.append(choice | {"index": index, "message": message | joined})
        return self._fields | {"object": "chat.completion", "choices": choices}


def _given(fields: object) -> Fields:
    """Chunks repeat every field, and leave empty those that they add nothing to."""
    if not isinstance(fields, dict):
        return {}
    return {name: value for name, value in fields.items() if value not in (None, "")}


def _joined(pieces: list[Any]) -> Any:
    """A field of a message, from its pieces. Content may come as text, as parts, or as both."""
    if all(isinstance(piece, str) for piece in pieces):
        return "".join(pieces)
    if not any(isinstance(piece, list) for piece in pieces):
        return pieces[-1]
    parts: list[Any] = []
    for piece in pieces:
        for part in piece if isinstance(piece, list) else [{"type": "text", "text": piece}]:
            if parts and _is_text(part) and _is_text(parts[-1]):
                parts[-1]["text"] += part["text"]
            else:
                parts.append(part)
    return parts


def _is_text(part: object) -> bool:
    return (
        isinstance(part, dict) and part.get("type") == "text" and isinstance(part.get("text"), str)
    )
