"""The tools, MCP servers and hooks that Claude Code gives an agent."""

import json
from collections.abc import Iterator

from persona_tui.formats.agents.claude.keys import MEMORY_SCOPES
from persona_tui.formats.agents.claude.loader import LoadedFile, as_list
from persona_tui.formats.agents.claude.tools import EVERY_TOOL, MCP_TOOL, TOOLS, gives_a_tool, tool_name
from persona_tui.formats.settings.commands import commands_in
from persona_tui.model.access import HOOK, MCP_SERVER, NO_TOOL_LIST, OTHER_TOOL, SEARCH, Access, Grant

_MEMORY_TOOLS = ("Read", "Write", "Edit")


def access_of(loaded: LoadedFile) -> Access:
    denied = _denied_tools(loaded)
    inherited_source = _why_every_tool(loaded)
    grants = []
    servers = []
    for name, source in _tool_sources(loaded, denied).items():
        if name in denied:
            continue
        grants.append(Grant(TOOLS.get(name, OTHER_TOOL), name, source))
        if match := MCP_TOOL.fullmatch(name):
            servers.append(Grant(MCP_SERVER, match["server"]))
    if inherited_source:
        servers.append(Grant(MCP_SERVER, "all of the session's", inherited_source))
    for name in _names_in(loaded.keys.get("mcpServers")):
        servers.append(Grant(MCP_SERVER, name, runs=_server_commands(loaded.keys.get("mcpServers"), name)))
    grants += servers
    grants += _hook_grants(loaded.keys.get("hooks"))
    listed = loaded.names("tools") or ()
    ignored = tuple(item for item in listed if not gives_a_tool(item))
    return Access(tuple(grants), has_every_tool=bool(inherited_source), denied=denied, ignored=ignored)


def _denied_tools(loaded: LoadedFile) -> tuple[str, ...]:
    names = map(tool_name, loaded.names("disallowedTools") or ())
    return tuple(name for name in names if name != EVERY_TOOL)


def _why_every_tool(loaded: LoadedFile) -> str | None:
    """Return why the agent has every tool, or None if it has only those that it lists."""
    listed = loaded.names("tools")
    if listed is None:
        return NO_TOOL_LIST
    if EVERY_TOOL in listed:
        return "`*`, so all"
    return None


def _tool_sources(loaded: LoadedFile, denied: tuple[str, ...]) -> dict[str, str]:
    """Return each tool that is offered, with the reason. A tool that is listed by name needs none."""
    sources = {}
    if source := _why_every_tool(loaded):
        for name, kind in TOOLS.items():
            # Unless Grep and Glob are listed, Claude Code leaves them out and searches through the shell.
            if kind != SEARCH or "Bash" not in denied:
                sources[name] = source
    else:
        for item in loaded.names("tools") or ():
            if gives_a_tool(item):
                sources[tool_name(item)] = ""
    scope = loaded.text("memory")
    if scope in MEMORY_SCOPES:
        for name in _MEMORY_TOOLS:
            sources.setdefault(name, f"from memory: {scope}")
    return sources


def _hook_grants(hooks: object) -> Iterator[Grant]:
    for event in _names_in(hooks):
        settings = hooks.get(event) if isinstance(hooks, dict) else None
        yield Grant(HOOK, event, settings=json.dumps(settings, default=str), runs=commands_in(settings))


def _server_commands(servers: object, name: str) -> tuple[str, ...]:
    """Return what a server runs, if the agent defines it and does not only name it."""
    definitions = [item.get(name) for item in as_list(servers) if isinstance(item, dict)]
    return commands_in(definitions)


def _names_in(value: object) -> Iterator[str]:
    """Yield the names in a list whose items are names or maps, or the keys of a map."""
    for item in as_list(value):
        if isinstance(item, dict):
            yield from item
        elif isinstance(item, str) and item:
            yield item
