"""Turns the bytes of a response, streamed or not, into the body that a plain request would get."""

from collections import defaultdict
from typing import Any

from logicbench.runs.faults import Fault, RequestError, is_too_deep, parsed

LARGEST_BODY = 32 << 20
"""In bytes. A reply of a million tokens takes about an eighth of it."""

_STREAM_OVERHEAD = 16  # each token comes in an event of its own, so a stream may be longer
_EVENT_STARTS = (b"data:", b"event:", b"error:", b"id:", b"retry:", b":")
_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")

Fields = dict[str, Any]


class Receiver:
    """Goes by the content, as a server may ignore `stream`, or give its events the wrong type."""

    def __init__(self) -> None:
        self.is_stream = False
        self.is_done = False  # the stream has said that nothing more will come
        self.progress = 0  # grows with all but keep-alive lines
        self._received = 0
        self._unread = bytearray()
        self._data = bytearray()  # of the event that is arriving
        self._chat = _Chat()
        self._items: list[Any] = []
        self._final: Fields | None = None  # an error, or the whole body in the responses style

    def feed(self, piece: bytes) -> None:
        self._received += len(piece)
        self._unread += piece if self._unread or self.is_stream else piece.lstrip(b" \t\r\n")
        if not self.is_stream:
            self.is_stream = self._unread.startswith(_EVENT_STARTS)
        if not self.is_stream:
            self.progress += len(piece.strip())
        elif b"\n" in piece:
            *lines, self._unread = self._unread.split(b"\n")
            for line in lines:
                self._read_line(line.removesuffix(b"\r"))
        kept = len(self._unread) + len(self._data) + self._chat.size
        if kept > LARGEST_BODY or self._received > LARGEST_BODY * _STREAM_OVERHEAD:
            raise RequestError(
                f"the response seems endless, and was given up after {self._received:,} bytes; "
                "if the model is looping, set a token limit",
                Fault.ENDLESS,
            )

    @property
    def is_whole(self) -> bool:
        """Whether a stream holds the model's last word, whatever then becomes of the connection."""
        return self._final is not None or self._chat.is_finished

    def body(self) -> Any:
        """The response, once no more bytes will come."""
        if self.is_stream:
            body = self._streamed_body()
        else:
            text = self._unread.decode("utf-8-sig", errors="replace")
            body = parsed(text)
            if not isinstance(body, dict):
                shown = " ".join(text.split())
                raise RequestError(f"HTTP 200 with no model output: {shown}", Fault.PASSING)
        if is_too_deep(body):
            raise RequestError("the response is nested too deeply to save", Fault.PASSING)
        return body

    def _streamed_body(self) -> Fields:
        self._read_line(self._unread)  # the last event may lack its blank line
        self._read_line(b"")
        if not self.is_whole:
            fault = Fault.UNFINISHED if self.is_done else Fault.PASSING
            raise RequestError("the stream broke off before the reply's end", fault)
        return self._chat.body() if self._final is None else self._final

    def _read_line(self, line: bytes | bytearray) -> None:
        if self.is_done:
            return
        if line.startswith(b"data:"):
            self._data += line[5:] + b"\n"
        elif line.startswith(b"error:"):  # llama.cpp's own field
            text = line[6:].decode(errors="replace")
            self._read_event({"error": parsed(text) or text})
        elif not line:
            data = self._data.decode(errors="replace").strip()
            self._data.clear()
            if data == "[DONE]":
                self.is_done = True
            elif isinstance(event := parsed(data), dict):
                self._read_event(event)
            elif data and not self.is_whole:  # to skip it might drop a part of the reply
                raise RequestError(f"the stream holds a broken event: {data}", Fault.PASSING)

    def _read_event(self, event: Fields) -> None:
        kind = event.get("type")
        if kind not in ("ping", "keepalive"):
            self.progress += 1
        if event.get("error") or kind == "error":
            self.is_done = True
            if not self.is_whole:
                self._final = {"error": event.get("error") or event}
        elif kind in _LAST_EVENTS and isinstance(response := event.get("response"), dict):
            self.is_done = True
            # Some servers leave out of the last event the items that they have sent already.
            self._final = response | {"output": response.get("output") or self._items}
        elif kind == "response.output_item.done":
            self._items.append(event.get("item"))
        elif kind is None or "choices" in event:
            self._chat.add(event)


class _Chat:
    """Joins the chunks of the chat style."""

    def __init__(self) -> None:
        self.size = 0
        self._fields: Fields = {}
        self._choices: dict[int, Fields] = {}
        self._pieces: dict[int, dict[str, list[Any]]] = {}  # by choice, and by a message's field

    @property
    def is_finished(self) -> bool:
        endings = [c.get("finish_reason") or c.get("error") for c in self._choices.values()]
        return bool(endings) and all(endings)

    def add(self, chunk: Fields) -> None:
        choices = chunk.pop("choices", None)
        self._fields |= _given(chunk)
        for choice in choices if isinstance(choices, list) else []:
            if isinstance(choice, dict):
                self._add_choice(choice)

    def _add_choice(self, choice: Fields) -> None:
        index = choice["index"] if isinstance(choice.get("index"), int) else 0
        delta, logprobs = choice.pop("delta", None), choice.pop("logprobs", None)
        whole = self._choices.setdefault(index, {})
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
