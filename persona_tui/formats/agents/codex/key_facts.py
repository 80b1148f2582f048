"""What the keys of Codex's agents and settings mean for a review. An agent takes any key of the settings."""

from persona_tui.formats.agents.codex.fields import INSTRUCTIONS, READ_ONLY, SANDBOX
from persona_tui.formats.common_key_facts import HOOKS, folder_list, servers_at
from persona_tui.model.key_meanings import (
    HARMLESS,
    IN_PROSE,
    MODEL_NAME,
    RUNS,
    TEXT,
    KeyFacts,
    Ranked,
    each,
    grant_switch,
    under,
)

_SESSION: KeyFacts = {
    **HOOKS,
    **servers_at("mcp_servers"),
    **each(MODEL_NAME, "model review_model"),
    **each(
        HARMLESS,
        """
        model_reasoning_effort model_reasoning_summary model_verbosity plan_mode_reasoning_effort personality
        model_context_window model_auto_compact_token_limit hide_agent_reasoning file_opener tui
        """,
    ),
    INSTRUCTIONS: TEXT,
    "notify": RUNS,
    SANDBOX: Ranked(
        "sandbox changed",
        (READ_ONLY, "workspace-write", "danger-full-access"),
        dangerous=("danger-full-access",),
        is_inherited=True,
    ),
    "approval_policy": Ranked(
        "approval policy changed",
        ("untrusted", "on-request", "on-failure", "never"),
        dangerous=("never",),
        is_inherited=True,
    ),
    "web_search": Ranked("web search changed", ("disabled", "cached", "live"), is_inherited=True),
    "features/shell_tool": Ranked("shell allowed", (False, True), is_inherited=True),
    "sandbox_workspace_write/network_access": grant_switch("network allowed"),
    "sandbox_workspace_write/writable_roots": folder_list("wider reach (write)"),
}
_LABELS = ("name", "description", "nickname_candidates")

AGENT: KeyFacts = {**_SESSION, **dict.fromkeys(_LABELS, HARMLESS), INSTRUCTIONS: IN_PROSE}
SETTINGS: KeyFacts = {
    **_SESSION,
    **under("profiles/*", _SESSION),
    **under("agents/*", dict.fromkeys(_LABELS, HARMLESS)),
}
