"""GitHub Copilot's custom agents, as its CLI 1.0 reads them. VS Code and the cloud agent know more tools."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats import markdown
from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.agents.table_agent import (
    A_SWITCH,
    DESCRIPTION,
    TEXT,
    ParsedTableAgent,
    TableAgent,
    keys_of,
    own_servers_of,
)
from persona_tui.formats.base import PersonaState
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.front_matter_keys import Style, common_key, custom_key
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.formats.tools import Tools
from persona_tui.model.access import (
    ABILITIES,
    DELEGATE,
    EDIT,
    HOOK,
    MCP_SERVER,
    OTHER_TOOL,
    READ,
    SEARCH,
    SHELL,
    WEB,
    Access,
    Grant,
    listed_access,
)
from persona_tui.model.fields import MODEL, PROSE, TOOLSET, Kind, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.suggestions import VERY_LIKELY, nearest

_TOOLS = {"read": READ, "search": SEARCH, "edit": EDIT, "execute": SHELL, "web": WEB, "agent": DELEGATE}
_ALIASES = {
    READ: "view notebookread readfile problems changes",
    SEARCH: "grep glob codebase usages searchresults findtestfiles textsearch filesearch listdirectory",
    EDIT: "write create multiedit notebookedit editfiles createfile createdirectory new",
    SHELL: "shell bash powershell runcommands runinterminal runtasks runtests runnotebooks terminal",
    WEB: "websearch webfetch fetch githubrepo opensimplebrowser",
    DELEGATE: "task custom-agent runsubagent",
    OTHER_TOOL: "todo todos todowrite vscode",
}
_KINDS = {alias: kind for kind, aliases in _ALIASES.items() for alias in aliases.split()} | _TOOLS
# Each of these does only a small part of its ability.
_NARROW_TOOLS = """
    notebookread problems changes searchresults findtestfiles terminallastcommand terminalselection
    notebookedit editnotebook createdirectory runtasks runtask runtests runnotebooks testfailure
    getterminaloutput githubrepo opensimplebrowser
"""
_MAX_PROMPT = 30_000


def _kind_of(tool: str) -> str | None:
    """Names are read in any case. `edit/createFile` is one of a set, and `server/tool` a server's."""
    group, slash, _ = tool.lower().partition("/")
    return _KINDS.get(group, MCP_SERVER if slash else None)


def _listed_grants(tools: tuple[str, ...]) -> Iterator[Grant]:
    for tool in tools:
        kind = _kind_of(tool)
        if kind == MCP_SERVER:
            yield Grant(OTHER_TOOL, tool)
            yield Grant(kind, tool.rpartition("/")[0], is_implied=True)
        else:  # An extension can add a tool of any name.
            yield Grant(kind or OTHER_TOOL, tool)


def _limited(grant: Grant, agents: object) -> Grant:
    """`agents` is the key that names the agents which it may call."""
    if grant.kind == DELEGATE and isinstance(agents, list) and "*" not in agents:
        return replace(grant, limit=f"only {', '.join(map(str, agents)) or 'an empty list of agents'}")
    if grant.kind in ABILITIES and grant.name.lower().rpartition("/")[2] in _NARROW_TOOLS.split():
        return replace(grant, limit=f"only {grant.name}")
    return grant


def _hooks(hooks: object) -> Iterator[Grant]:
    if isinstance(hooks, dict):
        for event, settings in hooks.items():
            guarded = "any tool" if event.lower() == "pretooluse" else ""
            yield Grant(HOOK, event, settings=json.dumps(settings), limit=guarded)


class CopilotFormat(TableAgent):
    runtime = "copilot"
    title = "a GitHub Copilot agent"
    label = "Copilot"
    layout = TableAgent.layout._replace(patterns=("*.md", "*.agent.md", "*.chatmode.md"))
    agent = CodingAgent(".github/agents/{}.agent.md")
    tool_folders = ToolFolders((".github/agents", ".github/chatmodes", ".copilot/agents"))
    tools = Tools(_TOOLS, {kind: (name,) for name, kind in _TOOLS.items()}, takes_others=False)
    export = ExportOption(agent.project_path, "an agent in .github/agents", is_common=True)
    signs = re.compile(r"^(?:handoffs|mcp-servers|infer):|^target: *(?:vscode|github-copilot)", re.MULTILINE)
    rejection = "Copilot's CLI skips this file"
    required_keys = ("description",)
    other_keys = (
        "target",
        "handoffs",
        "agents",
        "argument-hint",
        "infer",
        "mcp-servers",
        "metadata",
        "hooks",
    )
    types = {"description": TEXT, "user-invocable": A_SWITCH, "disable-model-invocation": A_SWITCH}
    own_model = r"(?i)(?:gpt|claude|gemini|o\d)[- ][\w. -]*\d.*"
    caveat = "Copilot puts this near the end of its own system prompt, which it ranks above it."
    declared = (
        common_key(
            "name", "name", "What it is shown as. It is called by its file's name.", unset="the file's name"
        ),
        DESCRIPTION,
        replace(markdown.TOOLS, style=Style.COMMAS_OR_LIST),
        common_key(MODEL, "model", "The model that it runs on.", unset="the session's"),
        custom_key(
            "user-invocable",
            "User can pick",
            Kind.SWITCH,
            "Whether it is in the list of agents.",
            default=True,
        ),
        custom_key(
            "disable-model-invocation",
            "Never delegated",
            Kind.SWITCH,
            "Keeps other agents from calling it.",
            default=False,
        ),
    )

    def access(self, state: PersonaState) -> Access:
        listed, keys = state.values[TOOLSET], keys_of(state)
        if listed is None or "*" in items_of(listed):
            access = listed_access({}, _TOOLS)
        else:
            access = Access(tuple(_listed_grants(items_of(listed))))
        grants = [_limited(grant, keys.get("agents")) for grant in access.grants]
        grants += own_servers_of(state, "mcp-servers")
        grants += _hooks(keys.get("hooks"))
        return replace(access, grants=tuple(grants))

    def key_findings(self, parsed: ParsedTableAgent) -> Iterator[Finding]:
        yield from parsed.unreadable_findings([TOOLSET])
        if (tools := parsed.front.entries.get("tools")) and tools.value.is_nothing:
            message = f"{self.rejection}, as `tools` is empty; write [] for none, or remove the key for all"
            yield parsed.at_key("tools", LintRule.WRONG_TYPE, message)
        for tool in items_of(parsed.values[TOOLSET]):
            if _kind_of(tool) is None and nearest(tool, _TOOLS, VERY_LIKELY):
                yield parsed.unknown_tool(tool, "Copilot ignores", Severity.WARNING)
        if (size := len(str(parsed.values[PROSE]))) > _MAX_PROMPT:
            message = f"the prompt has {size:,} characters, and GitHub documents a limit of {_MAX_PROMPT:,}"
            yield parsed.field_finding(PROSE, LintRule.TOO_LONG, f"{message}; shorten it")
