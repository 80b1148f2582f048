"""What a Copilot agent may do. VS Code and the cloud agent know more tools than the CLI."""

from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats.agents.markdown_agent import declared_servers, front_matter_data
from persona_tui.formats.base import PersonaState
from persona_tui.formats.settings.commands import hook_grants
from persona_tui.model.access import (
    ABILITIES,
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
from persona_tui.model.fields import TOOLSET, items_of

TOOLS = {"read": READ, "search": SEARCH, "edit": EDIT, "execute": SHELL, "web": WEB, "agent": DELEGATE}

_ALIASES = {
    READ: "view notebookread readfile problems changes",
    SEARCH: "grep glob codebase usages searchresults findtestfiles textsearch filesearch listdirectory",
    EDIT: "write create multiedit notebookedit editfiles createfile createdirectory new",
    SHELL: "shell bash powershell runcommands runinterminal runtasks runtests runnotebooks terminal",
    WEB: "websearch webfetch fetch githubrepo opensimplebrowser",
    DELEGATE: "task custom-agent runsubagent",
    OTHER_TOOL: "todo todos todowrite vscode",
}
# Each of these does only a small part of its ability.
_NARROW_TOOLS = """
    notebookread problems changes searchresults findtestfiles terminallastcommand terminalselection
    notebookedit editnotebook createdirectory runtasks runtask runtests runnotebooks testfailure
    getterminaloutput githubrepo opensimplebrowser
"""


def copilot_access(state: PersonaState) -> Access:
    listed = state.values[TOOLSET]
    if listed is None or "*" in items_of(listed):
        access = listed_access({}, TOOLS)
    else:
        access = Access(tuple(_listed_grants(items_of(listed))))
    keys = front_matter_data(state.parsed)
    grants = [_with_limit(grant, keys.get("agents")) for grant in access.grants]
    grants += declared_servers(state.parsed, "mcp-servers")
    grants += _hook_grants(keys.get("hooks"))
    return replace(access, grants=tuple(grants))


def tool_kind(tool: str) -> str | None:
    """Return what a tool does, or None if it is unknown. Case does not matter.

    `edit/createFile` is a tool in the set `edit`. Any other name before a slash is an MCP server.
    """
    group, slash, _ = tool.lower().partition("/")
    if group in TOOLS:
        return TOOLS[group]
    for kind, aliases in _ALIASES.items():
        if group in aliases.split():
            return kind
    if slash:
        return MCP_SERVER
    return None


def _listed_grants(tools: tuple[str, ...]) -> Iterator[Grant]:
    for tool in tools:
        kind = tool_kind(tool)
        if kind == MCP_SERVER:
            server = tool.rpartition("/")[0]
            yield Grant(OTHER_TOOL, tool)
            yield Grant(MCP_SERVER, server, is_implied=True)
        else:
            # An extension can add a tool of any name, so an unknown one counts too.
            yield Grant(kind or OTHER_TOOL, tool)


def _with_limit(grant: Grant, callable_agents: object) -> Grant:
    """`callable_agents` is the value of the `agents` key."""
    if grant.kind == DELEGATE and isinstance(callable_agents, list) and "*" not in callable_agents:
        names = ", ".join(map(str, callable_agents)) or "an empty list of agents"
        return replace(grant, limit=f"only {names}")
    short_name = grant.name.lower().rpartition("/")[2]
    if grant.kind in ABILITIES and short_name in _NARROW_TOOLS.split():
        return replace(grant, limit=f"only {grant.name}")
    return grant


def _hook_grants(hooks: object) -> Iterator[Grant]:
    for hook in hook_grants(hooks):
        guarded_tools = "any tool" if hook.name.lower() == "pretooluse" else ""
        yield replace(hook, limit=guarded_tools)
