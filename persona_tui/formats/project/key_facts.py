"""What the keys of rules, skills and commands mean for a review."""

from dataclasses import replace

from persona_tui.formats.agents.claude.key_facts import DENIED_TOOLS, PRE_APPROVED
from persona_tui.formats.agents.copilot.key_facts import TOOL_LIST
from persona_tui.formats.common_key_facts import HOOKS, LABELS, TUNING
from persona_tui.model.key_meanings import HARMLESS, IN_PROSE, KeyFacts, each, limit_switch

MARKDOWN: KeyFacts = {
    **LABELS,
    **TUNING,
    **HOOKS,
    **each(HARMLESS, "when_to_use argument-hint arguments compatibility effort user-invocable"),
    "allowed-tools": PRE_APPROVED,
    "disallowed-tools": DENIED_TOOLS,
    "disable-model-invocation": limit_switch("agents may now use it unasked"),
}
# The `tools` of a Copilot prompt replace its agent's, so even a first list may be wider.
COPILOT: KeyFacts = {**MARKDOWN, "tools": replace(TOOL_LIST, unset_is_widest=False)}
GEMINI_COMMAND: KeyFacts = {"description": HARMLESS, "prompt": IN_PROSE}
