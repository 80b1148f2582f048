"""GitHub Copilot's custom agents, as its CLI 1.0 reads them. VS Code and the cloud agent know more tools."""

import re
from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats import markdown
from persona_tui.formats.agents import (
    A_SWITCH,
    DESCRIPTION,
    TEXT,
    ParsedTableAgent,
    TableAgent,
    keys_of,
)
from persona_tui.formats.base import Finding, PersonaState
from persona_tui.formats.syntax.front_matter_fields import Style, common_key, custom_key
from persona_tui.model.access import (
    DELEGATE,
    EDIT,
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
from persona_tui.model.text import VERY_LIKELY, nearest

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
_MAX_PROMPT = 30_000


def _kind_of(tool: str) -> str | None:
    """Names are read in any case. `edit/createFile` is one of a set, and `server/tool` a server's."""
    group, slash, _ = tool.lower().partition("/")
    return _KINDS.get(group, MCP_SERVER if slash else None)


class CopilotFormat(TableAgent):
    runtime = "copilot"
    title = "a GitHub Copilot agent"
    label = "Copilot"
    summary = "an agent in .github/agents"
    patterns = ("*.md", "*.agent.md", "*.chatmode.md")
    hidden_folders = (".github", ".copilot")
    export_path = project_path = ".github/agents/{}.agent.md"
    places = (".github/agents", ".github/chatmodes", ".copilot/agents")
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
    tools, usual_tools = _TOOLS, {kind: (name,) for name, kind in _TOOLS.items()}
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
        listed = state.values[TOOLSET]
        servers = keys_of(state).get("mcp-servers")
        own = [Grant(MCP_SERVER, name) for name in servers] if isinstance(servers, dict) else []
        if listed is None or "*" in items_of(listed):
            access = listed_access({}, _TOOLS)
            return replace(access, grants=(*access.grants, *own))
        grants = []
        for tool in items_of(listed):
            if (kind := _kind_of(tool)) == MCP_SERVER:
                grants += [Grant(OTHER_TOOL, tool), Grant(kind, tool.rpartition("/")[0])]
            else:  # An extension can add a tool of any name.
                grants.append(Grant(kind or OTHER_TOOL, tool))
        return Access((*grants, *own))

    def key_findings(self, parsed: ParsedTableAgent) -> Iterator[Finding]:
        yield from parsed.unreadable_findings([TOOLSET])
        if (tools := parsed.front.entries.get("tools")) and tools.value.is_nothing:
            message = f"{self.rejection}, as `tools` is empty; write [] for none, or remove the key for all"
            yield parsed.at_key("tools", "wrong-type", message, "error")
        for tool in items_of(parsed.values[TOOLSET]):
            if _kind_of(tool) is None and nearest(tool, _TOOLS, VERY_LIKELY):
                yield parsed.unknown_tool(tool, "Copilot ignores", "warning")
        if (size := len(str(parsed.values[PROSE]))) > _MAX_PROMPT:
            message = f"the prompt has {size:,} characters, and GitHub documents a limit of {_MAX_PROMPT:,}"
            yield parsed.field_finding(PROSE, "too-long", f"{message}; shorten it")
