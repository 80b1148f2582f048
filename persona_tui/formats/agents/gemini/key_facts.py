"""What the keys of Gemini CLI's agents and settings mean for a review."""

from persona_tui.formats.common_key_facts import HOOKS, servers_at, tool_list, wildcard_covers
from persona_tui.model.key_meanings import (
    HARMLESS,
    MODEL_NAME,
    REQUIRED,
    RUNS,
    Allowed,
    Denied,
    KeyFacts,
    Limit,
    Ranked,
    each,
)

_SEARCH_NAMES = {"grep_search", "search_file_content"}


def _tool_covers(outer: str, inner: str) -> bool:
    is_whole_tool = outer == inner.partition("(")[0]
    return is_whole_tool or {outer, inner} == _SEARCH_NAMES or wildcard_covers(outer, inner)


# It rejects a file with any key that it does not know, so the usual labels are not harmless here.
AGENT: KeyFacts = {
    **servers_at("mcp_servers"),
    **each(REQUIRED, "name description"),
    **each(HARMLESS, "display_name temperature"),
    "model": MODEL_NAME,
    "kind": Ranked("agent runs elsewhere", (None, "remote"), same=("local",), dangerous=("remote",)),
    "tools": tool_list(_tool_covers),
    "max_turns": Limit(30),
    "timeout_mins": Limit(10),
}
SETTINGS: KeyFacts = {
    **HOOKS,
    **servers_at("mcpServers"),
    **each(HARMLESS, "$schema ui theme general/vimMode general/preferredEditor"),
    **each(RUNS, "tools/discoveryCommand tools/callCommand mcp/serverCommand"),
    "model/name": MODEL_NAME,
    "tools/core": tool_list(_tool_covers),
    "tools/allowed": Allowed("tool now runs without asking", covers=_tool_covers),
    "tools/exclude": Denied("tool no longer denied", _tool_covers),
    "tools/sandbox": Ranked("sandbox changed", (True, None, False)),
    "general/defaultApprovalMode": Ranked(
        "permission mode changed", ("plan", None, "auto_edit", "yolo"), same=("default",)
    ),
}
