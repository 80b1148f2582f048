"""A stand-in for an OpenAI-compatible server, on loopback.

    with StandIn("Hello there.", LOADING, says("Half a", then="stall")) as server:
        ...  # Requests for a reply get those answers in turn, and the last one from then on.
        assert server.requests[0].json["messages"]

An answer is a text, an Answer, or a function from the Request to either. `FAILURES` has one of each kind.
"""

import json
import re
import select
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DONE = b"data: [DONE]\n\n"
_POLL = 0.01


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict
    """With lower-case names."""
    json: object


@dataclass(frozen=True)
class Answer:
    steps: tuple = ()
    """Bytes are sent, a number is seconds to wait, and a threading.Event is waited for."""
    status: int | None = 200
    """With None, not even the headers are sent."""
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/event-stream"})
    is_cut: bool = False
    """Whether the connection drops without ending the body."""


def event(data):
    return f"data: {json.dumps(data)}\n\n".encode()


def delta(content, finish=None):
    return event({"choices": [{"index": 0, "delta": {"content": content}, "finish_reason": finish}]})


def says(*pieces, delay=0, then="stop", prompt_tokens=512):
    """Return an Answer that streams one text word by word, or several pieces or steps as given.

    `then` is a finish reason, or "cut", "stall" or "error". `delay` comes before each piece.
    """
    if len(pieces) == 1:
        pieces = re.findall(r"\s*\S+|\s+", pieces[0])
    steps = [delta(None)]
    for piece in pieces:
        steps += [delay, delta(piece)] if isinstance(piece, str) else [piece]
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": len(pieces)}
    endings = {
        "cut": [],
        "stall": [threading.Event()],
        "error": [event({"error": {"message": "out of memory"}})],
    }
    steps += endings.get(then, [delta(None, then), event({"choices": [], "usage": usage}), DONE])
    return Answer(tuple(steps), is_cut=then == "cut")


def body(content, status=200, kind="application/json"):
    data = content if isinstance(content, str) else json.dumps(content)
    return Answer((data.encode(),), status, {"Content-Type": kind})


def fails(status, message, kind="error"):
    return body({"error": {"code": status, "message": message, "type": kind}}, status)


def busy(retry_after, status=429):
    answer = fails(status, "Slow down")
    return replace(answer, headers=answer.headers | {"Retry-After": retry_after})


LOADING = fails(503, "Loading model")
SILENT = Answer((threading.Event(),), status=None)
FAILURES = {
    "loading": LOADING,
    "401": fails(401, "Invalid API Key"),
    "404": fails(404, "File Not Found"),
    "429": fails(429, "Slow down"),
    "500": fails(500, "It broke"),
    "too long": fails(400, "the request is too big", "exceed_context_size_error"),
    "silent": SILENT,
    "stall": says("Half a", then="stall"),
    "cut": says("Half a", then="cut"),
    "length": says("Half a", then="length"),
    "filter": says("Half a", then="content_filter"),
    "error": says("Half a", then="error"),
    "html": body("<!doctype html>\n<title>Sign in</title>", kind="text/html"),
    "empty": says(""),
}
"""For "silent" and "stall", give the client a short time-out."""


@contextmanager
def refusing():
    """The URL of a port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


class StandIn:
    def __init__(self, *answers, models=("small", "large"), key=None):
        """`models` is a list of names, or an Answer. With a `key`, a request without it gets 401."""
        self.answers = list(answers or ["Hello there."])
        self.models = models
        self.key = key
        self.requests = []
        self.hung_up = threading.Event()
        """Set when a client closes its connection before the answer's end."""
        self.closing = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(_POLL,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            if self.key and request.headers.get("authorization") != f"Bearer {self.key}":
                return FAILURES["401"]
            if request.path == "/v1/models":
                if isinstance(self.models, Answer):
                    return self.models
                return body({"data": [{"id": name} for name in self.models]})
            if request.path != "/v1/chat/completions":
                return FAILURES["404"]
            answer = self.answers.pop(0) if self.answers[1:] else self.answers[0]
        answer = answer(request) if callable(answer) else answer
        return says(answer) if isinstance(answer, str) else answer


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        stand_in = self.server.stand_in
        self.close_connection = True
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = stand_in.answer(Request(self.path, headers, json.loads(data or "null")))
        try:
            self._send(answer)
        except OSError:
            stand_in.hung_up.set()

    def do_GET(self):
        self.do_POST()

    def _send(self, answer):
        if answer.status:
            self.send_response(answer.status)
            for name, value in {
                **answer.headers,
                "Transfer-Encoding": "chunked",
                "Connection": "close",
            }.items():
                self.send_header(name, value)
            self.end_headers()
        for step in filter(None, answer.steps):
            if isinstance(step, bytes):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(step), step))
            elif isinstance(step, threading.Event):
                while not step.is_set():
                    self._wait(_POLL)
            else:
                self._wait(step)
        if answer.status and not answer.is_cut:
            with suppress(OSError):  # A client may leave as soon as it has read the last event.
                self.wfile.write(b"0\r\n\r\n")

    def _wait(self, seconds):
        """The request is fully read, so a readable socket means that the client has closed it."""
        if select.select([self.connection], [], [], seconds)[0] or self.server.stand_in.closing.is_set():
            raise ConnectionResetError

    def log_message(self, *_):
        pass
