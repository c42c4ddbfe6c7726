"""Stand-ins on loopback: any HTTP service, and an OpenAI-compatible endpoint."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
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


@dataclass
class Response:
    status: int | None = 200  # None drops the connection
    body: object = b""
    headers: dict = field(default_factory=dict)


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
                    body = (
                        response.body
                        if isinstance(response.body, bytes)
                        else json.dumps(response.body).encode()
                    )
                    with contextlib.suppress(ConnectionError):
                        self.send_response(response.status)
                        for header in (
                            {"Content-Type": "application/json", "Content-Length": len(body)}
                            | response.headers
                        ).items():
                            self.send_header(*header)
                        self.end_headers()
                        self.wfile.write(b"" if self.command == "HEAD" else body)

            do_GET = do_HEAD = do_POST = do_PUT = serve

            def log_message(self, *arguments):
                pass

        http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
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


def error(status, message, code=None, **headers):
    return Response(status, {"error": {"message": message, "code": code}}, headers)


def endpoint(case, model):
    """`model` takes a request, and gives text, a `Said` or a whole `Response`."""

    def respond(request):
        said = model(request)
        if isinstance(said, Response):
            return said
        said = said if isinstance(said, Said) else Said(said)
        if request.path == "/v1/chat/completions":
            message = {"role": "assistant", "content": said.text, "refusal": said.refusal}
            choice = {
                "index": 0,
                "message": message,
                "finish_reason": "length" if said.truncated else "stop",
            }
            usage = {"prompt_tokens": 10, "completion_tokens": 3, "total_tokens": 13}
            body = {
                "id": "1",
                "object": "chat.completion",
                "created": 0,
                "model": "m",
                "choices": [choice],
                "usage": usage,
            }
            return Response(200, body)
        if request.path != "/v1/responses":
            return error(404, "no such route")
        if any("type" not in item for item in request.body["input"]):
            return error(400, "an input item has no type")
        parts = [{"type": "output_text", "text": said.text}] * (said.text is not None)
        parts += [{"type": "refusal", "refusal": said.refusal}] * bool(said.refusal)
        aside = {
            "type": "message",
            "phase": "commentary",
            "content": [{"type": "output_text", "text": "Answer: unknown"}],
        }
        body = {
            "status": "incomplete" if said.truncated else "completed",
            "output": [
                {"type": "reasoning", "summary": []},
                aside,
                {"type": "message", "content": parts},
            ],
            "usage": {"input_tokens": 10, "output_tokens": 3},
        }
        return Response(200, body)

    return Server(case, respond)
