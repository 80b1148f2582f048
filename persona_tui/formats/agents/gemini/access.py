"""What a Gemini CLI agent may do."""

from dataclasses import replace

from persona_tui.formats.agents.markdown_agent import declared_servers
from persona_tui.formats.agents.tool_kinds import kind_by_tool
from persona_tui.formats.base import PersonaState
from persona_tui.model.access import (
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
from persona_tui.model.patterns import lazy_pattern

USUAL_TOOLS = {
    READ: ("read_file", "list_directory"),
    SEARCH: ("grep_search", "glob"),
    EDIT: ("replace", "write_file"),
    SHELL: ("run_shell_command",),
    WEB: ("web_fetch", "google_web_search"),
}
_OTHER_TOOLS = """
    write_todos activate_skill ask_user complete_task get_internal_docs enter_plan_mode exit_plan_mode
    update_topic read_mcp_resource list_mcp_resources tracker_create_task tracker_update_task tracker_get_task
    tracker_list_tasks tracker_add_dependency tracker_visualize
"""
TOOLS = {
    **kind_by_tool(USUAL_TOOLS),
    "search_file_content": SEARCH,
    **dict.fromkeys(_OTHER_TOOLS.split(), OTHER_TOOL),
}
_NEVER_OFFERED = ("read_many_files", "invoke_agent")
"""Gemini CLI accepts these in the list, but does not give them to an agent."""
# Every tool, every MCP tool, one server's tool, or a tool that the project adds.
_EXTERNAL_TOOL = lazy_pattern(r"\*|mcp_(?:\*|(?P<server>[^_]+)_.+)|discovered_tool_.+")


def is_valid_tool(tool: str) -> bool:
    return _is_given(tool) or tool in _NEVER_OFFERED


def _is_given(tool: str) -> bool:
    return tool in TOOLS or bool(_EXTERNAL_TOOL.fullmatch(tool))


def gemini_access(state: PersonaState) -> Access:
    listed = items_of(state.values[TOOLSET])
    servers = declared_servers(state.parsed, "mcp_servers")
    if state.values[TOOLSET] is None or "*" in listed:
        access = listed_access({}, TOOLS)
        return replace(access, grants=(*access.grants, *servers))

    given = tuple(tool for tool in listed if _is_given(tool))
    ignored = tuple(tool for tool in listed if not _is_given(tool))
    grants = list(listed_access({TOOLSET: given}, TOOLS).grants)
    for tool in given:
        if match := _EXTERNAL_TOOL.fullmatch(tool):
            grants.append(Grant(MCP_SERVER, match["server"] or "all", is_implied=True))
    grants += servers
    return Access(tuple(grants), ignored=ignored)
