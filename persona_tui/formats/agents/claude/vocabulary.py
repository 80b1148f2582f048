"""The keys, tools and values that Claude Code 2.1 knows, and the access that they give an agent."""

import json
import re
from collections.abc import Iterator

from persona_tui.formats.agents.claude.loader import Loaded
from persona_tui.model.access import (
    DELEGATE,
    EDIT,
    HOOK,
    MCP_SERVER,
    NO_TOOL_LIST,
    OTHER_TOOL,
    READ,
    SEARCH,
    SHELL,
    WEB,
    Access,
    Grant,
)

KEEP_CODING = "keep-coding-instructions"
STYLE_KEYS = ("name", "description", KEEP_CODING, "force-for-plugin")
AGENT_KEYS = (
    *("name", "description", "tools", "disallowedTools", "model", "permissionMode", "maxTurns", "skills"),
    *("mcpServers", "hooks", "memory", "background", "isolation", "effort", "color", "initialPrompt"),
)
KEY_SYNONYMS = {"allowedTools": "tools", "deniedTools": "disallowedTools"}
"""Keys that people write for another. The nearest to `allowedTools` by its letters means the opposite."""

MODELS = ("sonnet", "opus", "haiku", "fable", "inherit")
OTHER_MODEL = re.compile(
    r"(?i)(?:sonnet|opus|haiku|fable|opusplan|best)(?:\[1m\])?|inherit|.*claude-.+|arn:.+"
)
"""An alias in any case, or a full id from any provider."""
MEMORY_SCOPES = ("user", "project", "local")
CHOICES = {
    "permissionMode": ("default", "manual", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan"),
    "effort": ("low", "medium", "high", "xhigh", "max"),
    "memory": MEMORY_SCOPES,
    "isolation": ("worktree", "remote"),
}
COLOURS = ("red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan")
GATING_HOOKS = ("PreToolUse", "PermissionRequest")
"""The events that can block a tool. A mistake under one of them stops the agent from loading."""

# Some of the last group exist only in some modes, or on some systems.
_OTHER_TOOLS = """
    Skill ToolSearch EnterWorktree ExitWorktree TaskStop SendMessage ListAgents ReportFindings CronCreate
    CronDelete CronList TodoWrite Artifact LSP TeamCreate TeamDelete TaskCreate TaskGet TaskList TaskUpdate
    ListMcpResourcesTool ReadMcpResourceTool PushNotification RemoteTrigger
"""
TOOLS = {
    "Read": READ,
    **dict.fromkeys(("Grep", "Glob"), SEARCH),
    **dict.fromkeys(("Edit", "Write", "NotebookEdit"), EDIT),
    **dict.fromkeys(("Bash", "PowerShell", "Monitor"), SHELL),
    **dict.fromkeys(("WebFetch", "WebSearch"), WEB),
    "Agent": DELEGATE,
    **dict.fromkeys(_OTHER_TOOLS.split(), OTHER_TOOL),
}
USUAL_TOOLS = {
    READ: ("Read",),
    SEARCH: ("Grep", "Glob"),
    EDIT: ("Edit", "Write"),
    SHELL: ("Bash",),
    WEB: ("WebFetch", "WebSearch"),
    DELEGATE: ("Agent",),
}
RETIRED = {
    "LS": "Glob",
    "MultiEdit": "Edit",
    "NotebookRead": "Read",
    "BashOutput": "Bash",
    "SlashCommand": "Skill",
}
"""Each with the tool that does its work now."""
MAIN_AGENT_ONLY = (
    "AskUserQuestion",
    "EnterPlanMode",
    "ExitPlanMode",
    "TaskOutput",
    "ScheduleWakeup",
    "Workflow",
)
EVERY_TOOL = "*"
_FORMER_NAMES = {"Task": "Agent", "KillShell": "TaskStop", "KillBash": "TaskStop"}
_MEMORY_TOOLS = ("Read", "Write", "Edit")
_MCP_TOOL = re.compile(r"mcp__(?!\*)(.+?)(?:__.*)?")


def tool_name(item: str) -> str:
    """Return the tool that an item of a list means. `Bash(git:*)` grants, or denies, all of Bash."""
    name = item.partition("(")[0]
    return _FORMER_NAMES.get(name, name)


def is_given(item: str) -> bool:
    """Return whether an item of `tools` gives the agent anything."""
    return item == EVERY_TOOL or tool_name(item) in TOOLS or bool(_MCP_TOOL.fullmatch(item))


def access_of(loaded: Loaded) -> Access:
    listed = loaded.names("tools")
    denied = tuple(
        name for name in map(tool_name, loaded.names("disallowedTools") or ()) if name != EVERY_TOOL
    )
    has_every_tool = listed is None or EVERY_TOOL in listed
    if has_every_tool:
        source = NO_TOOL_LIST if listed is None else "`*`, so all"
        # Unless Grep and Glob are listed, Claude Code leaves them out and searches through the shell.
        sources = {name: source for name, kind in TOOLS.items() if kind != SEARCH or "Bash" not in denied}
    else:
        sources = {tool_name(item): "" for item in listed or () if is_given(item)}
    if (scope := loaded.text("memory")) in MEMORY_SCOPES:
        sources |= {name: f"from memory: {scope}" for name in _MEMORY_TOOLS if name not in sources}
    tools = [
        Grant(TOOLS.get(name, OTHER_TOOL), name, why) for name, why in sources.items() if name not in denied
    ]
    servers = [Grant(MCP_SERVER, found[1]) for tool in tools if (found := _MCP_TOOL.fullmatch(tool.name))]
    if has_every_tool:
        servers.append(Grant(MCP_SERVER, "all of the session's", source))
    servers += [Grant(MCP_SERVER, name) for name in _names_in(loaded.keys.get("mcpServers"))]
    events = loaded.keys.get("hooks")
    settings = events if isinstance(events, dict) else {}
    hooks = [
        Grant(HOOK, event, settings=json.dumps(settings.get(event), default=str))
        for event in _names_in(events)
    ]
    ignored = tuple(item for item in listed or () if not is_given(item))
    return Access((*tools, *servers, *hooks), has_every_tool, denied, ignored)


def _names_in(value: object) -> Iterator[str]:
    """Yield the names in a list whose items are names or maps, or the keys of a map."""
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict):
            yield from item
        elif isinstance(item, str) and item:
            yield item
