"""The format of a GitHub Copilot agent."""

import re
from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.agents.copilot.access import TOOLS, copilot_access, tool_kind
from persona_tui.formats.agents.copilot.settings import SETTINGS
from persona_tui.formats.agents.keys import DESCRIPTION
from persona_tui.formats.agents.markdown_agent import MarkdownAgentFormat, ParsedMarkdownAgent
from persona_tui.formats.agents.value_types import ValueType
from persona_tui.formats.base import PersonaState
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.front_matter_keys import Style, common_key, custom_key
from persona_tui.formats.markdown import keys as markdown_keys
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.formats.tools import Tools
from persona_tui.model.access import Access
from persona_tui.model.fields import MODEL, PROSE, TOOLSET, Kind, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.suggestions import VERY_LIKELY, nearest

_LONGEST_PROMPT = 30_000


class CopilotFormat(MarkdownAgentFormat):
    runtime = "copilot"
    title = "a GitHub Copilot agent"
    label = "Copilot"
    key_facts = "persona_tui.formats.agents.copilot.key_facts:AGENT"
    layout = MarkdownAgentFormat.layout._replace(patterns=("*.md", "*.agent.md", "*.chatmode.md"))
    agent = CodingAgent(".github/agents/{}.agent.md")
    tool_folders = ToolFolders((".github/agents", ".github/chatmodes", ".copilot/agents"))
    tools = Tools(TOOLS, {kind: (name,) for name, kind in TOOLS.items()}, takes_others=False)
    export = ExportOption(agent.project_path, "an agent in .github/agents", is_common=True)
    signs = lazy_pattern(
        r"^(?:handoffs|mcp-servers|infer):|^target: *(?:vscode|github-copilot)", re.MULTILINE
    )
    settings = SETTINGS
    rejection = "Copilot's CLI skips this file"
    required_keys = ("description",)
    other_keys = (
        "target",
        "handoffs",
        "agents",
        "argument-hint",
        "infer",
        "mcp-servers",
        "metadata",
        "hooks",
    )
    types = {
        "description": ValueType.TEXT,
        "user-invocable": ValueType.BOOLEAN,
        "disable-model-invocation": ValueType.BOOLEAN,
    }
    own_model = r"(?i)(?:gpt|claude|gemini|o\d)[- ][\w. -]*\d.*"  # A family and a version: "GPT-4.1".
    caveat = "Copilot puts this near the end of its own system prompt, which it ranks above it."
    declared = (
        common_key(
            "name", "name", "What it is shown as. It is called by its file's name.", unset="the file's name"
        ),
        DESCRIPTION,
        replace(markdown_keys.TOOLS, style=Style.COMMAS_OR_LIST),
        common_key(MODEL, "model", "The model that it runs on.", unset="the session's"),
        custom_key(
            "user-invocable",
            "User can pick",
            Kind.SWITCH,
            "Whether it is in the list of agents.",
            default=True,
        ),
        custom_key(
            "disable-model-invocation",
            "Never delegated",
            Kind.SWITCH,
            "Keeps other agents from calling it.",
            default=False,
        ),
    )

    def access(self, state: PersonaState) -> Access:
        return copilot_access(state)

    def key_findings(self, parsed: ParsedMarkdownAgent) -> Iterator[Finding]:
        yield from parsed.unreadable_findings([TOOLSET])
        tools_entry = parsed.front.entries.get("tools")
        if tools_entry and tools_entry.value.is_nothing:
            message = f"{self.rejection}, as `tools` is empty; write [] for none, or remove the key for all"
            yield parsed.key_finding("tools", LintRule.WRONG_TYPE, message)
        for tool in items_of(parsed.values[TOOLSET]):
            if tool_kind(tool) is None and nearest(tool, TOOLS, VERY_LIKELY):
                yield parsed.unknown_tool_finding(tool, "Copilot ignores", Severity.WARNING)
        length = len(str(parsed.values[PROSE]))
        if length > _LONGEST_PROMPT:
            problem = (
                f"the prompt has {length:,} characters, and GitHub documents a limit of {_LONGEST_PROMPT:,}"
            )
            yield parsed.field_finding(PROSE, LintRule.TOO_LONG, f"{problem}; shorten it")
