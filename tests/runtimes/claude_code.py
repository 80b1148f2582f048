"""Runs Claude Code against a mock of its API, which starts each agent and records what it is sent."""

import json
import re
import subprocess
from dataclasses import dataclass

from tests.runtimes.mock import serving, texts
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


def run(project, agents=(), options=()):
    """Start Claude Code in a project, and have it hand a task to each of these agents."""
    binary = CLAUDE.path()
    waiting, main, launched = list(enumerate(agents)), {}, {}

    def answer(request):
        nonlocal waiting, main
        calls = []
        if task := _TASK.search("\n".join(texts(request["messages"][0]))):
            launched.setdefault(agents[int(task[1])], request)
        elif request.get("tools") or not agents:
            main = main or request
            # A few at a time, as Claude Code limits how many agents may run at once.
            calls, waiting = waiting[:8], waiting[8:]
        return _reply(request["model"], calls)

    with serving(answer) as url:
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
    assert main, done.stderr
    start = next(event for event in events if event.get("subtype") == "init")
    return Run(start["agents"], main, launched)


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
