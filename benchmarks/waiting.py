"""How long the suite keeps a user waiting: `make bench` runs this.

A simulated reasoner answers on a loopback server, which takes the same time for every request.
The limit is the time that the suite's requests would take if every slot were always in use.
"""

import json
import math
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from simulated import Messages, simulated_reasoner

import logicbench

SLOTS = 64
SECONDS_PER_REPLY = 4
MAX_RATIO = 1.5


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, model: Callable[[Messages], str]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model, self.slots = model, threading.Semaphore(SLOTS)


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with self.server.slots:
            time.sleep(SECONDS_PER_REPLY)
        message = {"role": "assistant", "content": self.server.model(request["messages"])}
        body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments: object) -> None:
        pass


def main() -> int:
    with simulated_reasoner(horizon=40) as model, tempfile.TemporaryDirectory() as out:
        server = _Server(model)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        endpoint = logicbench.Endpoint("simulated", f"http://127.0.0.1:{server.server_port}/v1")
        started, cpu_at_start = time.monotonic(), time.process_time()
        parts = logicbench.run(endpoint, "suite", out=out, concurrency=SLOTS).summary["parts"]
        seconds, cpu = time.monotonic() - started, time.process_time() - cpu_at_start

    requests = sum(part["tokens"]["solver"]["responses"] for part in parts.values())
    limit = math.ceil(requests / SLOTS) * SECONDS_PER_REPLY
    print(
        f"The suite's {requests:,} requests would take {limit} s in full waves of {SLOTS}. It took "
        f"{seconds:.0f} s, or {seconds / limit:.2f} times as long, with {cpu:.0f} s of CPU time "
        f"(the server's included). Without that, it took {(seconds - cpu) / limit:.2f} times as long."
    )
    if seconds - cpu > MAX_RATIO * limit:
        print("MISSED: the suite's time")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
