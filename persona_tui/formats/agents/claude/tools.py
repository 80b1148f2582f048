"""The tools that Claude Code knows."""

from persona_tui.formats.agents.tool_kinds import kind_by_tool
from persona_tui.model.access import DELEGATE, EDIT, OTHER_TOOL, READ, SEARCH, SHELL, WEB
from persona_tui.model.patterns import lazy_pattern

EVERY_TOOL = "*"

# Some of these exist only in some modes, or on some systems.
_OTHER_TOOLS = """
    Skill ToolSearch EnterWorktree ExitWorktree TaskStop SendMessage ListAgents ReportFindings CronCreate
    CronDelete CronList TodoWrite Artifact LSP TeamCreate TeamDelete TaskCreate TaskGet TaskList TaskUpdate
    ListMcpResourcesTool ReadMcpResourceTool PushNotification RemoteTrigger
"""
USUAL_TOOLS = {
    READ: ("Read",),
    SEARCH: ("Grep", "Glob"),
    EDIT: ("Edit", "Write"),
    SHELL: ("Bash",),
    WEB: ("WebFetch", "WebSearch"),
    DELEGATE: ("Agent",),
}
TOOLS = kind_by_tool(
    {
        **USUAL_TOOLS,
        EDIT: (*USUAL_TOOLS[EDIT], "NotebookEdit"),
        SHELL: (*USUAL_TOOLS[SHELL], "PowerShell", "Monitor"),
        OTHER_TOOL: _OTHER_TOOLS.split(),
    }
)
RETIRED_TOOLS = {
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
MCP_TOOL = lazy_pattern(r"mcp__(?!\*)(?P<server>.+?)(?:__.*)?")

_FORMER_NAMES = {"Task": "Agent", "KillShell": "TaskStop", "KillBash": "TaskStop"}


def tool_name(item: str) -> str:
    """Return the tool that an item of a list means. `Bash(git:*)` grants, or denies, all of Bash."""
    name = item.partition("(")[0]
    return _FORMER_NAMES.get(name, name)


def gives_a_tool(item: str) -> bool:
    """Return whether an item of `tools` gives the agent anything."""
    return item == EVERY_TOOL or tool_name(item) in TOOLS or bool(MCP_TOOL.fullmatch(item))
