"""What the keys of Claude Code's agents, output styles and settings mean for a review."""

from functools import lru_cache

from persona_tui.formats.agents.claude.keys import KEEP_CODING
from persona_tui.formats.agents.claude.rules import claude_rule
from persona_tui.formats.agents.claude.tools import RETIRED_TOOLS, TOOLS, tool_name
from persona_tui.formats.common_key_facts import HOOKS, LABELS, TUNING, folder_list, servers_at, tool_list
from persona_tui.model.access import READ, SEARCH
from persona_tui.model.access_rules import AccessRule, Effect
from persona_tui.model.key_meanings import (
    HARMLESS,
    MODEL_NAME,
    REQUIRED,
    RUNS,
    Allowed,
    Always,
    Denied,
    KeyFacts,
    Limit,
    Outcome,
    Ranked,
    each,
    grant_switch,
    limit_switch,
)


@lru_cache(maxsize=8192)
def _rule(item: str) -> AccessRule:
    return claude_rule(Effect.ALLOW, item)


def _rule_covers(outer: str, inner: str) -> bool:
    rule = _rule(inner)
    return _rule(outer).covers(rule.tool, rule.pattern)


def _tool_covers(outer: str, inner: str) -> bool:
    """A retired tool adds nothing to the one that does its work now."""
    return _rule_covers(outer, inner) or RETIRED_TOOLS.get(inner) == outer


def _does_more_than_read(item: str) -> bool:
    return TOOLS.get(tool_name(item)) not in (READ, SEARCH)


PRE_APPROVED = Allowed("tool now runs without asking", covers=_tool_covers, is_dangerous=_does_more_than_read)
DENIED_TOOLS = Denied("tool no longer denied", _rule_covers)
# `dontAsk` refuses whatever would need a question. With no mode, the session's applies.
_MODE = Ranked(
    "permission mode changed",
    ("plan", "dontAsk", None, "acceptEdits", "auto", "bypassPermissions"),
    same=("default", "manual"),
    dangerous=("bypassPermissions",),
)

AGENT: KeyFacts = {
    **LABELS,
    **TUNING,
    **HOOKS,
    **servers_at("mcpServers"),
    **each(REQUIRED, "name description"),
    **each(HARMLESS, "effort background tone"),
    "skills": HARMLESS,  # These are only loaded sooner, and each skill's own file is reviewed.
    "tools": tool_list(_tool_covers),
    "disallowedTools": DENIED_TOOLS,
    "permissionMode": _MODE,
    "maxTurns": Limit(),
    "memory": Ranked("wider memory", (None, "local", "project", "user"), has_side_effects=True),
    "isolation": Ranked("isolation changed", ("worktree", None)),
    "omitClaudeMd": grant_switch("project's instructions left out"),
}
STYLE: KeyFacts = {
    **LABELS,
    "tone": HARMLESS,
    KEEP_CODING: limit_switch("coding guidance dropped"),
}
SETTINGS: KeyFacts = {
    **HOOKS,
    **each(
        HARMLESS,
        """
        $schema effortLevel alwaysThinkingEnabled language theme editorMode attribution includeCoAuthoredBy
        spinnerTipsEnabled spinnerVerbs spinnerTipsOverride showTurnDuration prefersReducedMotion
        terminalProgressBarEnabled preferredNotifChannel companyAnnouncements statusLine/padding
        """,
    ),
    **each(MODEL_NAME, "model advisorModel"),
    **each(RUNS, "apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper"),
    **each(RUNS, "statusLine/command subagentStatusLine/command fileSuggestion/command"),
    "env/*": Always(Outcome.WIDER, "environment changed"),
    "permissions/allow": PRE_APPROVED,
    "permissions/ask": Denied("tool no longer asks first", _rule_covers, stricter_key="deny"),
    "permissions/deny": DENIED_TOOLS,
    "permissions/defaultMode": _MODE,
    "permissions/additionalDirectories": folder_list("wider reach"),
    "permissions/disableBypassPermissionsMode": Ranked("bypass mode allowed", ("disable", None)),
    "sandbox/enabled": Ranked("sandbox removed", (True, None, False)),
    "sandbox/excludedCommands": Allowed("command runs outside the sandbox"),
    "sandbox/network/allowedDomains": Allowed("new domain"),
    "disableAllHooks": Always(Outcome.HOOK, "hooks switched on or off"),
    "enableAllProjectMcpServers": grant_switch("every MCP server approved"),
    "enabledMcpjsonServers": Allowed("new MCP server"),
    "disabledMcpjsonServers": Denied("MCP server switched on"),
    "enabledPlugins/*": Always(Outcome.WIDER, "plugin changed"),  # A plugin's hooks may block tools.
}
