"""Cursor's subagents, from its documentation. They have no list of tools, only a read-only switch."""

import re
from collections.abc import Iterator

from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.agents.defaults import agent_slug
from persona_tui.formats.agents.keys import DESCRIPTION
from persona_tui.formats.agents.markdown_agent import MarkdownAgentFormat, ParsedMarkdownAgent
from persona_tui.formats.base import PersonaState
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.front_matter_keys import common_key, custom_key
from persona_tui.formats.settings.kinds import SettingsKind, hooks_file, personal, servers_file
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.formats.tools import Tools
from persona_tui.model.access import ABILITIES, DELEGATE, EDIT, SHELL, Access, Grant
from persona_tui.model.fields import MODEL, Kind, Values
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patterns import lazy_pattern

_READONLY = "readonly"
_HARMLESS_COMMANDS = "only commands that change nothing"
_SETTINGS = (
    SettingsKind(".cursor/mcp.json", servers_file),
    SettingsKind(".cursor/hooks.json", hooks_file),
    SettingsKind(".cursor/cli.json"),  # Its rules hold only in Cursor's command line.
    *personal("~/.cursor/mcp.json", "~/.cursor/hooks.json"),
)


class _CursorTools(Tools):
    def limit_to(self, tools: tuple[str, ...]) -> Values:
        if EDIT in tools:
            return {_READONLY: None}
        return {_READONLY: True}


class CursorFormat(MarkdownAgentFormat):
    runtime = "cursor"
    title = "a Cursor agent"
    label = "Cursor"
    key_facts = "persona_tui.formats.agents.cursor_key_facts:AGENT"
    agent = CodingAgent(".cursor/agents/{}.md")
    tool_folders = ToolFolders((".cursor/agents",), loads_hidden=None)
    tools = _CursorTools(
        {name: name for name in ABILITIES}, {name: (name,) for name in ABILITIES}, takes_others=False
    )
    export = ExportOption(agent.project_path, "an agent in .cursor/agents", is_common=True)
    signs = lazy_pattern(r"^(?:readonly|is_background):", re.MULTILINE)
    settings = _SETTINGS
    rejection = "Cursor may skip this file"
    other_keys = ("tools",)
    own_model = r"inherit|fast|auto|(?:gpt|claude|gemini|composer)-\S+"
    caveat = "From Cursor's documentation. It adds a prompt of its own, which is not shown."
    declared = (
        common_key(
            "name", "name", "What it is called by, in lower case and hyphens.", unset="the file's name"
        ),
        DESCRIPTION,
        common_key(MODEL, "model", "inherit, or a model's id.", unset="inherit"),
        custom_key(
            _READONLY, "Read-only", Kind.SWITCH, "Bars edits, and commands that change things.", default=False
        ),
        custom_key(
            "is_background",
            "In background",
            Kind.SWITCH,
            "Whether its caller goes on meanwhile.",
            default=False,
        ),
    )

    def access(self, state: PersonaState) -> Access:
        if not state.values[_READONLY]:
            grants = [Grant(name, name, "not read-only, so all") for name in ABILITIES]
            return Access(tuple(grants), has_every_tool=True)
        grants = []
        for name in ABILITIES:
            if name == SHELL:
                grants.append(Grant(name, name, _HARMLESS_COMMANDS, limit=_HARMLESS_COMMANDS))
            elif name != EDIT:
                grants.append(Grant(name, name))
        return Access(tuple(grants), held_back=(SHELL, DELEGATE), inherits_other_tools=True)

    def key_findings(self, parsed: ParsedMarkdownAgent) -> Iterator[Finding]:
        yield from parsed.unreadable_findings([_READONLY])
        if "tools" in parsed.front.entries and not parsed.values[_READONLY]:
            message = (
                "Cursor has no `tools` key, so the agent has every tool; to bar edits, set `readonly: true`"
            )
            yield parsed.key_finding("tools", LintRule.UNKNOWN_KEY, message)

    def required(self, values: Values) -> Values:
        return {**super().required(values), "name": agent_slug(values["name"])}
