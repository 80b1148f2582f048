"""Runs Claude Code against a mock of its API, which starts each agent and records what it is sent."""

import json
import re
import subprocess
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.runtimes.programs import CLAUDE, environment

_TASK = re.compile(r"Task number (\d+)\.")
_OFFLINE = {
    "ANTHROPIC_API_KEY": "dummy",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_TELEMETRY": "1",
    "DISABLE_ERROR_REPORTING": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "ENABLE_TOOL_SEARCH": "false",  # Otherwise a request names only some of the tools.
}


@dataclass
class Run:
    loaded: list[str]
    """The names of the agents that Claude Code found."""
    main: dict
    """The first request of the main conversation."""
    launched: dict[str, dict]
    """The first request of each agent that started."""


def texts(content):
    """Return every string in a request's JSON."""
    if isinstance(content, dict):
        content = list(content.values())
    if isinstance(content, list):
        return [text for item in content for text in texts(item)]
    return [content] if isinstance(content, str) else []


def run(project, agents=(), options=()):
    """Start Claude Code in a project, and have it hand a task to each of these agents."""
    binary = CLAUDE.path()
    with _mock(list(agents)) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        output = ("--no-session-persistence", "--output-format", "stream-json", "--verbose")
        done = subprocess.run(
            [binary, "-p", "hi", *output, *options],
            cwd=project,
            env=environment(project.with_name(f"{project.name}-home"), ANTHROPIC_BASE_URL=url, **_OFFLINE),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=300,
        )
    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert server.main, done.stderr
    start = next(event for event in events if event.get("subtype") == "init")
    return Run(start["agents"], server.main, server.launched)


@contextmanager
def _mock(agents):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.agents, server.waiting, server.main, server.launched = agents, list(enumerate(agents)), {}, {}
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request, server = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server
        calls = []
        if task := _TASK.search("\n".join(texts(request["messages"][0]))):
            server.launched.setdefault(server.agents[int(task[1])], request)
        elif request.get("tools") or not server.agents:
            server.main = server.main or request
            # A few at a time, as Claude Code limits how many agents may run at once.
            calls, server.waiting = server.waiting[:8], server.waiting[8:]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in _reply(request["model"], calls):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())


def _reply(model, calls):
    """Yield the events of a reply that calls these agents or, with none, says one word."""
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"m{calls[:1]}", "role": "assistant", "model": model, "content": [], "usage": usage}
    yield {"type": "message_start", "message": {"type": "message", **message}}
    blocks = [_call(*call) for call in calls]
    blocks = blocks or [({"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."})]
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if calls else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _call(number, agent):
    task = {"subagent_type": agent, "description": "A task", "prompt": f"Task number {number}."}
    arguments = json.dumps({**task, "run_in_background": False})
    block = {"type": "tool_use", "id": f"toolu_{number}", "name": "Agent", "input": {}}
    return block, {"type": "input_json_delta", "partial_json": arguments}
