"""A stand-in for an OpenAI-compatible server, on loopback, that can fail, stall and rate-limit."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Raw(NamedTuple):
    """A response that is not an ordinary answer. By default the client may retry at once."""

    status: int
    body: str = "{}"
    headers: tuple = (("retry-after-ms", "1"),)


STALL, HANG_UP = object(), object()


def completion(content, finish="stop"):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish}
    usage = {"prompt_tokens": 10, "completion_tokens": 2}
    return Raw(200, json.dumps({"choices": [choice], "usage": usage}))


class StandIn(ThreadingHTTPServer):
    """It plays its `script`, a response to each request, and then calls `answer(question)`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.bodies, self.headers = [], [], []
        self.answer = lambda question: '{"mwes": []}'
        self.lock, self.closing = threading.Lock(), threading.Event()

    @property
    def questions(self):
        return [body["messages"][-1]["content"] for body in self.bodies]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["content-length"])))
        with server.lock:
            server.bodies.append(body)
            server.headers.append({name.lower(): value for name, value in self.headers.items()})
            response = server.script.pop(0) if server.script else None
        if self.path != "/v1/chat/completions":
            response = Raw(404)
        response = response or server.answer(body["messages"][-1]["content"])
        if response is STALL:
            server.closing.wait(30)
        elif response is not HANG_UP:
            with suppress(ConnectionError):
                self._respond(response if isinstance(response, Raw) else completion(response))

    def _respond(self, response):
        content = response.body.encode()
        self.send_response(response.status)
        usual = ("content-type", "application/json"), ("content-length", len(content))
        for name, value in (*usual, *response.headers):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
