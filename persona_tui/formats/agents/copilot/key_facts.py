"""What the keys of a Copilot agent mean for a review."""

from persona_tui.formats.agents.copilot.tool_sets import tool_covers
from persona_tui.formats.common_key_facts import HOOKS, LABELS, TUNING, servers_at, tool_list, wildcard_covers
from persona_tui.model.key_meanings import (
    HARMLESS,
    REQUIRED,
    TEXT,
    Allowed,
    KeyFacts,
    Ranked,
    Records,
    each,
    limit_switch,
)

TOOL_LIST = tool_list(tool_covers, has_spaces=True)
AGENT: KeyFacts = {
    **LABELS,
    **TUNING,
    **HOOKS,
    **servers_at("mcp-servers"),
    **each(HARMLESS, "argument-hint target user-invocable user-invokable model-policy reasoning-effort"),
    **each(HARMLESS, "skills deferred-tool-loading"),
    "description": REQUIRED,
    "tools": TOOL_LIST,
    "agents": Allowed("new subagent", "every subagent allowed", True, wildcard_covers, has_spaces=True),
    "disable-model-invocation": limit_switch("other agents may now call it"),
    "infer": Ranked("other agents may now call it", (False, None), same=(True,)),
    "strict-tools-list": limit_switch("unlisted tools allowed"),
    "include-custom-instructions": limit_switch("project's instructions left out"),
    # A handoff is a button, which does nothing until the user presses it.
    "handoffs": Records(("label", "prompt", "agent")),
    **each(HARMLESS, "handoffs/*/label handoffs/*/agent handoffs/*/send handoffs/*/model"),
    "handoffs/*/prompt": TEXT,
}
