"""Stand-ins on loopback: any HTTP service, and an OpenAI-compatible endpoint."""

import contextlib
import json
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    content: bytes

    @property
    def body(self):
        return json.loads(self.content)

    @property
    def messages(self):
        return [message["content"] for message in self.body.get("messages") or self.body["input"]]

    @property
    def tokens(self):
        return sum(map(len, self.messages)) // 3


@dataclass
class Response:
    status: int | None = 200  # None drops the connection
    body: object = b""  # bytes, JSON, or an iterator of bytes that are sent as they come
    headers: dict = field(default_factory=dict)


class _ManyAtOnce(ThreadingHTTPServer):
    request_queue_size = 1024


class Server:
    def __init__(self, case, respond):
        self.requests, self.respond, self.closing = [], respond, threading.Event()
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def serve(self):
                content = self.rfile.read(int(self.headers.get("content-length", 0)))
                request = Request(
                    self.command,
                    self.path,
                    {k.lower(): v for k, v in self.headers.items()},
                    content,
                )
                outer.requests.append(request)
                response = outer.respond(request)
                if response.status is not None:
                    with contextlib.suppress(ConnectionError):
                        self.send(response)

            def send(self, response):
                headers, body = {"Content-Type": "application/json"}, response.body
                if not isinstance(body, Iterator):
                    content = body if isinstance(body, bytes) else json.dumps(body).encode()
                    headers["Content-Length"], body = len(content), [content]
                self.send_response(response.status)
                for header in (headers | response.headers).items():
                    self.send_header(*header)
                self.end_headers()
                if self.command != "HEAD":
                    for piece in body:
                        self.wfile.write(piece)

            do_GET = do_HEAD = do_POST = do_PUT = serve

            def log_message(self, *arguments):
                pass

        http = _ManyAtOnce(("127.0.0.1", 0), Handler)
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        self.url = f"http://127.0.0.1:{http.server_port}"
        for step in (http.server_close, http.shutdown, self.closing.set):
            case.addCleanup(step)

    def hang(self):
        self.closing.wait()
        return Response(None)


@dataclass
class Said:
    text: str | None
    truncated: bool = False
    refusal: str | None = None
    reasoning: str | None = None
    finish_reason: str | None = None
    input_tokens: int | None = None  # by default, a third of the prompt's characters


def error(status, message, code=None, **headers):
    return Response(status, {"error": {"message": message, "code": code}}, headers)


def endpoint(case, model):
    """`model` takes a request, and gives text, a `Said`, a list of choices or a whole `Response`."""

    def respond(request):
        said = model(request)
        if isinstance(said, Response):
            return said
        if request.path not in ("/v1/chat/completions", "/v1/responses"):
            return error(404, "no such route")
        if any("type" not in item for item in request.body.get("input", [])):
            return error(400, "an input item has no type")
        if request.body.get("stream"):
            return streamed(events(request, said))
        return Response(200, whole_body(request, said))

    return Server(case, respond)


def streamed(pieces, **headers):
    return Response(200, iter(pieces), {"Content-Type": "text/event-stream"} | headers)


def event(data):
    return f"data: {json.dumps(data)}\n\n".encode()


def whole_body(request, said):
    choices = said if isinstance(said, list) else [said]
    choices = [choice if isinstance(choice, Said) else Said(choice) for choice in choices]
    if choices[0].input_tokens is None:
        choices[0] = replace(choices[0], input_tokens=request.tokens)
    return _chat_body(choices) if "messages" in request.body else _responses_body(choices[0])


def events(request, said):
    """The pieces of the stream that says `said`."""
    body = whole_body(request, said)
    if "output" in body:
        return [event(data) for data in _responses_events(body)]
    counted = request.body.get("stream_options", {}).get("include_usage")
    return [*map(event, _chat_chunks(body, counted)), b"data: [DONE]\n\n"]


def _chat_body(choices):
    def choice(index, said):
        message = {"role": "assistant", "content": said.text}
        if said.refusal:
            message["refusal"] = said.refusal
        if said.reasoning:
            message["reasoning_content"] = said.reasoning
        finish_reason = said.finish_reason or ("length" if said.truncated else "stop")
        return {"index": index, "message": message, "finish_reason": finish_reason}

    sent = choices[0].input_tokens
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": "m",
        "choices": [choice(index, said) for index, said in enumerate(choices)],
        "usage": {"prompt_tokens": sent, "completion_tokens": 3, "total_tokens": sent + 3},
    }


def _chat_chunks(body, counted):
    def chunk(*choices, usage=None):
        return body | {"object": "chat.completion.chunk", "choices": choices, "usage": usage}

    for half in (0, 1):  # the choices take turns
        for choice in body["choices"]:
            texts = {name: text for name, text in choice["message"].items() if text}
            delta = {name: _halves(text)[half] for name, text in texts.items()}
            delta["role"] = "assistant"
            yield chunk({"index": choice["index"], "delta": delta, "finish_reason": None})
    for choice in body["choices"]:
        yield chunk(
            {"index": choice["index"], "delta": {}, "finish_reason": choice["finish_reason"]}
        )
    if counted:
        yield chunk(usage=body["usage"])


def _halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


def _responses_body(said):
    parts, thoughts = [], []
    if said.text is not None:
        parts.append({"type": "output_text", "text": said.text})
    if said.refusal:
        parts.append({"type": "refusal", "refusal": said.refusal})
    if said.reasoning:
        thoughts.append({"type": "summary_text", "text": said.reasoning})
    aside = [{"type": "output_text", "text": "Answer: unknown"}]
    output = [
        {"type": "reasoning", "summary": thoughts},
        {"type": "message", "phase": "commentary", "content": aside},
        {"type": "message", "content": parts},
    ]
    status = "incomplete" if said.truncated else "completed"
    return {
        "status": "failed" if said.finish_reason else status,
        "output": output,
        "usage": {"input_tokens": said.input_tokens, "output_tokens": 3},
    }


def _responses_events(body):
    yield {"type": "response.created", "response": {"status": "in_progress", "output": []}}
    for item in body["output"]:
        for part in item.get("content", []):
            for piece in _halves(part.get("text", "")):
                yield {"type": "response.output_text.delta", "delta": piece}
        yield {"type": "response.output_item.done", "item": item}
    yield {"type": f"response.{body['status']}", "response": body}
