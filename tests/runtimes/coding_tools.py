"""Runs Copilot, OpenCode, Gemini CLI and Codex against a mock that starts each agent in turn."""

import json
import re
import shutil
import subprocess
from dataclasses import dataclass, field

from persona_tui.model.access import DELEGATE, EDIT, READ, SEARCH, SHELL, WEB
from tests.runtimes.mock import serving, texts
from tests.runtimes.programs import CODEX, COPILOT, GEMINI, NODE, OPENCODE, OPENCODE_2, environment

_OPENING = "Hand out the tasks."
_TASK = re.compile(r"Task number (\d+)\.")


@dataclass
class Run:
    main: dict = field(default_factory=dict)
    """The first request of the main conversation. It is empty if the program did not start."""
    launched: dict[str, dict] = field(default_factory=dict)
    """The first request of each agent that started."""
    output: str = ""


class CodingTool:
    """A subclass gives `prepare`, for its command and variables, and `delegation`, to start an agent."""

    name: str
    agent_path: str
    after_prompt: str
    """A pattern for what the program puts after an agent's prompt."""
    kinds: dict[str, str]
    """The program's own tools for each ability. They are listed here, so as not to rely on our tables."""
    harmless: str
    """Its other tools. One that is in neither list fails the test, as it might write."""
    unseen: frozenset[str] = frozenset()
    """The abilities that these runs cannot show."""

    def run(self, project, agents=(), options=()):
        """Start the program in a project, and have it hand a task to each of these agents."""
        run, home = Run(), project.with_name(f"{project.name}-home")
        waiting = [(agent, f"Task number {number}.") for number, agent in enumerate(agents)]

        def answer(request):
            text = "\n".join(texts(request))
            if _OPENING in text:
                run.main = run.main or request
                call = self.follow_up(request) or (waiting and self.delegation(*waiting.pop(0)))
                return self.reply(call, f"call_{len(text)}")  # The text grows, so no id repeats.
            if task := _TASK.search(text):
                run.launched.setdefault(agents[int(task[1])], request)
            return self.reply(self.last_call, "last")

        home.mkdir(exist_ok=True)
        with serving(answer) as url:
            command, variables = self.prepare(project, home, url)
            done = subprocess.run(
                [*command, _OPENING, *options],
                cwd=project,
                env=environment(home, **variables),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=180,
            )
        run.output = done.stdout
        return run

    def has_prompt(self, request, prompt):
        return any(re.match(re.escape(prompt) + self.after_prompt, text) for text in texts(request))

    def abilities(self, request):
        offered = set(self.tools(request))
        assert not offered - set(" ".join([*self.kinds.values(), self.harmless]).split()), offered
        return {kind for kind, names in self.kinds.items() if offered & set(names.split())}

    # The rest is OpenAI's chat completions, which a subclass replaces if its program speaks another API.

    last_call = None
    """The call that ends an agent's turn, if plain text does not."""

    def follow_up(self, request):
        """Return a call that has to come before the next agent is started."""

    def tools(self, request):
        return [tool["function"]["name"] for tool in request.get("tools", [])]

    def reply(self, call, call_id):
        delta = {"content": "Done."}
        if call:
            function = {"name": call[0], "arguments": json.dumps(call[1])}
            delta = {"tool_calls": [{"index": 0, "id": call_id, "type": "function", "function": function}]}
        reason = "tool_calls" if call else "stop"
        choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}
        return [{"id": call_id, "object": "chat.completion.chunk", "model": "m", "choices": [choice]}]


class Copilot(CodingTool):
    name = "copilot"
    agent_path = ".github/agents/{}.agent.md"
    after_prompt = r"\n\n<"
    kinds = {
        READ: "view",
        SEARCH: "grep glob",
        EDIT: "create edit",
        SHELL: "bash read_bash stop_bash list_bash",
        DELEGATE: "task read_agent list_agents write_agent",
    }
    harmless = "fetch_copilot_cli_documentation skill sql session_store_sql tool_search_tool update_todo"
    unseen = frozenset({WEB})  # Offline, it has no web tools.

    def prepare(self, project, home, url):
        return [COPILOT.path(), "--disable-builtin-mcps", "-p"], {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "m",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
        }

    def delegation(self, agent, task):
        return "task", {
            "agent_type": agent,
            "name": "a",
            "description": "A task",
            "prompt": task,
            "mode": "sync",
        }


class OpenCode(CodingTool):
    name = "opencode"
    agent_path = ".opencode/agents/{}.md"
    after_prompt = r"\nYou are powered by "
    kinds = {
        READ: "read",
        SEARCH: "grep glob",
        EDIT: "edit write",
        SHELL: "bash",
        WEB: "webfetch websearch",
        DELEGATE: "task",
    }
    harmless = "skill todowrite"

    def prepare(self, project, home, url):
        options = {"baseURL": f"{url}/v1", "apiKey": "dummy"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}}
        config = {"autoupdate": False, "share": "disabled", "snapshot": False, "model": "mock/m"}
        config |= {"enabled_providers": ["mock"], "provider": {"mock": provider}}
        turned_off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        return [OPENCODE.path(), "run", "--pure", "--title", "t"], {
            **{f"OPENCODE_DISABLE_{name}": "1" for name in turned_off},
            "OPENCODE_CONFIG_CONTENT": json.dumps(config),
            "OPENCODE_ENABLE_EXA": "1",  # Otherwise no agent is offered websearch.
            "npm_config_offline": "true",  # It has a package installer built in.
            "npm_config_registry": url,
        }

    def delegation(self, agent, task):
        return "task", {"subagent_type": agent, "description": "A task", "prompt": task}


class OpenCode2(OpenCode):
    after_prompt = r"(?:\s|\Z)"
    kinds = {**OpenCode.kinds, SHELL: "shell", DELEGATE: "subagent"}
    harmless = "execute question skill"  # `execute` only calls the other tools, by their rules.

    def prepare(self, project, home, url):
        _, variables = super().prepare(project, home, url)
        # Without `--standalone` it would start a background service, which outlives the run.
        return [OPENCODE_2.path(), "run", "--standalone", "--title", "t"], variables

    def delegation(self, agent, task):
        return "subagent", {"agent": agent, "description": "A task", "prompt": task}


class Gemini(CodingTool):
    name = "gemini"
    agent_path = ".gemini/agents/{}.md"
    after_prompt = r"\n\n# "
    kinds = {
        READ: "read_file list_directory",
        SEARCH: "grep_search glob",
        EDIT: "replace write_file",
        SHELL: "run_shell_command list_background_processes read_background_output",
        WEB: "web_fetch google_web_search",
    }
    harmless = "activate_skill complete_task enter_plan_mode write_todos"
    last_call = ("complete_task", {"result": "Done."})

    def prepare(self, project, home, url):
        # A project's agents wait for the user to acknowledge them, which a headless run cannot do.
        shutil.copytree(project / ".gemini", home / ".gemini", dirs_exist_ok=True)
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
        (home / ".gemini/settings.json").write_text(json.dumps(settings))
        # In any other mode, a headless run hides the tools that would ask first.
        return [NODE.path(), GEMINI.path(), "-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p"], {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }

    def delegation(self, agent, task):
        return "invoke_agent", {"agent_name": agent, "prompt": task}

    def tools(self, request):
        return [tool["name"] for group in request["tools"] for tool in group["functionDeclarations"]]

    def reply(self, call, call_id):
        part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "Done."}
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


_CODEX_CONFIG = """\
check_for_update_on_startup = false
model = "gpt-5.5"
model_provider = "mock"
analytics.enabled = false
feedback.enabled = false
model_providers.mock = {{name = "mock", base_url = "{url}/v1", env_key = "MOCK_KEY", wire_api = "responses"}}
projects."{project}".trust_level = "trusted"
agents.max_threads = 50  # Room for a whole table of agents.

[features]
plugins = false
apps = false
daemon_auto_start = false
daemon_updates = false
enable_request_compression = false
"""


class Codex(CodingTool):
    name = "codex"
    agent_path = ".codex/agents/{}.toml"
    after_prompt = r"\Z"
    kinds = {
        READ: "exec_command",
        SEARCH: "exec_command",
        EDIT: "apply_patch",
        SHELL: "exec_command write_stdin",
        WEB: "web_search",
    }
    harmless = "tool_search view_image"
    unseen = frozenset({DELEGATE})  # With this model, not even the main agent's request lists spawn_agent.

    def prepare(self, project, home, url):
        (home / ".codex").mkdir(exist_ok=True)
        (home / ".codex/config.toml").write_text(_CODEX_CONFIG.format(url=url, project=project))
        return [CODEX.path(), "exec", "--ephemeral"], {"MOCK_KEY": "dummy"}

    def delegation(self, agent, task):
        return "spawn_agent", {"agent_type": agent, "message": task}

    def follow_up(self, request):
        """An agent runs in the background, and would be cut off when the main one ends."""
        started = re.search(r'"agent_id":"([^"]+)"', str(request["input"][-1].get("output")))
        return started and ("wait_agent", {"targets": [started[1]]})

    def tools(self, request):
        return [tool.get("name", tool["type"]) for tool in request.get("tools", [])]

    def reply(self, call, call_id):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
        if call:
            item = {"type": "function_call", "namespace": "multi_agent_v1", "call_id": call_id}
            item |= {"name": call[0], "arguments": json.dumps(call[1])}
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": call_id}},
        ]
