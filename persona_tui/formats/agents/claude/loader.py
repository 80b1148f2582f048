"""What Claude Code 2.1 makes of a file. `make test-runtimes` checks it against the real program."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from persona_tui.formats.front_matter_keys import split_outside_parentheses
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
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.syntax.yaml_scalars import ScalarWriter
from persona_tui.syntax.yaml_tree import Node, parse

# Its front matter, which is not quite YAML

DASHES = "---"

_OPENER = re.compile(r"---[ \t\r]*\n")
_KEY_LINE = re.compile(r"^([A-Za-z_-]+:[ \t]+)([^\r\n]+)", re.MULTILINE)
_PUNCTUATION = re.compile(r"[{}\[\]*&#!|>%@`]|: |\A,")
_LEADING_TABS = re.compile(r"^\t+", re.MULTILINE)
_UNINDENTED_LINE = re.compile(r"\n[^\s]")
# PyYAML stops at these within a line, and Claude Code's parser does not.
_AS_SPACES = str.maketrans(dict.fromkeys("\t\x85\u2028\u2029", " "))
# YAML 1.2, in which `yes`, `12:30` and a date are text.
_NULL = re.compile(r"|~|null|Null|NULL")
_FALSE = re.compile(r"false|False|FALSE")
_NUMBER_OR_TRUE = re.compile(
    r"true|True|TRUE|0o[0-7]+|0x[0-9a-fA-F]+|[-+]?(?:\.[0-9]+|[0-9]+\.?[0-9]*)(?:[eE][-+]?[0-9]+)?"
    r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
)


@dataclass(frozen=True)
class Loaded:
    body: str
    keys: Mapping[str, object] = field(default_factory=dict)
    """Texts, lists and maps. A null is None, and any other scalar is True or False."""
    end: int | None = None
    """The offset of the dashes that end the front matter, if it has any."""
    error: PersonaError | None = None
    """Why the front matter could not be read, which leaves no keys."""

    def text(self, key: str) -> str | None:
        return value if isinstance(value := self.keys.get(key), str) else None

    def names(self, key: str) -> tuple[str, ...] | None:
        """Return the items of a list of tools, or None if the key is absent."""
        if key not in self.keys:
            return None
        items = value if isinstance(value := self.keys[key], list) else [value]
        texts = (item for item in items if isinstance(item, str))
        return tuple(name for text in texts for name in split_outside_parentheses(text, ", "))


@lru_cache(maxsize=8)
def load(text: str) -> Loaded:
    # The front matter ends at the next three dashes, even in mid-line or inside quotes.
    opener = _OPENER.match(text)
    if not opener or (end := text.find(DASHES, opener.end())) < 0:
        return Loaded(text.strip())
    body, front_matter = text[end + len(DASHES) :].strip(), text[:end]
    errors = []
    for attempt in (front_matter, front_matter.translate(_AS_SPACES), _repaired(front_matter)):
        try:
            keys = _value(_parse(attempt))
        except PersonaError as error:
            errors.append(error)
        else:
            return Loaded(body, keys if isinstance(keys, dict) else {}, end)
    return Loaded(body, {}, end, errors[-1])


def safely_quoted(scalars: ScalarWriter, text: str) -> str:
    """Return a text in double quotes, with no three dashes in a row. That way any text is read whole."""
    return re.sub("(?<=-)-(?=-)", r"\\x2d", scalars.double_quoted(text))


def _parse(text: str) -> Node | None:
    root = parse(text, allow_repeats=True, allow_odd_indent=True)
    for node in root.walk() if root else ():
        if node.style in ("'", '"') and (line := _UNINDENTED_LINE.search(text, node.start, node.end)):
            raise error_at(text, line.end() - 1, "a quoted text goes on at the margin", "indent this line")
    return root


def _repaired(text: str) -> str:
    """Return what Claude Code tries if the YAML is invalid: every value with punctuation in it is quoted."""

    def quote(line: re.Match[str]) -> str:
        key, value = line.groups()
        if not _PUNCTUATION.search(value) or _is_quoted_or_list(value):
            return line[0]
        escaped = value.replace("\\", "\\\\").replace('"', '\\"')
        return f'{key}"{escaped}"'

    indented = _LEADING_TABS.sub(lambda tabs: "  " * len(tabs[0]), text)
    return _KEY_LINE.sub(quote, indented).translate(_AS_SPACES)


def _is_quoted_or_list(value: str) -> bool:
    if value[0] == value[-1] and value[0] in "'\"":
        return True
    try:
        node = parse(value) if value[0] in "'\"[" else None
    except PersonaError:
        return False
    return node is not None and node.kind != "map"


def _value(node: Node | None) -> object:
    if node is None:
        return None
    if node.kind == "map":
        return {key.text: _value(value) for key, value in node.entries()}
    if node.kind == "list":
        return [_value(item) for item in node.items]
    if not node.is_plain or node.tag:
        return node.text
    if _NULL.fullmatch(node.text):
        return None
    if _FALSE.fullmatch(node.text):
        return False
    return True if _NUMBER_OR_TRUE.fullmatch(node.text) else node.text


# The keys, tools and values that it knows, and the access that they give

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
