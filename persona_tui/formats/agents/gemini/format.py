"""The format of a Gemini CLI agent."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.agents.defaults import DEFAULT_PROMPT, agent_slug
from persona_tui.formats.agents.gemini import checks
from persona_tui.formats.agents.gemini.access import TOOLS, USUAL_TOOLS, gemini_access
from persona_tui.formats.agents.gemini.settings import SETTINGS
from persona_tui.formats.agents.gemini.tool_purposes import PURPOSES
from persona_tui.formats.agents.keys import DESCRIPTION, TEMPERATURE, WHOLE_NUMBER, number_key
from persona_tui.formats.agents.markdown_agent import MarkdownAgentFormat, ParsedMarkdownAgent
from persona_tui.formats.agents.value_types import ValueType
from persona_tui.formats.base import PersonaState
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.front_matter_keys import Style, common_key
from persona_tui.formats.markdown import keys as markdown_keys
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.formats.tools import Tools
from persona_tui.model.access import Access
from persona_tui.model.fields import MODEL, PROSE, Values
from persona_tui.model.findings import Finding
from persona_tui.model.patterns import lazy_pattern


class GeminiFormat(MarkdownAgentFormat):
    runtime = "gemini"
    title = "a Gemini CLI agent"
    label = "Gemini CLI"
    key_facts = "persona_tui.formats.agents.gemini.key_facts:AGENT"
    agent = CodingAgent(".gemini/agents/{}.md")
    tool_folders = ToolFolders((".gemini/agents",))
    tools = Tools(TOOLS, USUAL_TOOLS, takes_others=False, purposes=PURPOSES)
    export = ExportOption(agent.project_path, "an agent in .gemini/agents", is_common=True)
    signs = lazy_pattern(
        r"^(?:timeout_mins:|kind: *local\b)"  # Its own keys.
        r"|\b(?:list_directory|run_shell_command)\b",  # Its own tools.
        re.MULTILINE,
    )
    settings = SETTINGS
    rejection = checks.REJECTS
    required_keys = ("name",)  # A local agent also needs a description.
    other_keys = ("kind", "display_name", "mcp_servers", *checks.CARD_KEYS, "auth")
    rejects_unknown_keys = True
    types = {
        "description": ValueType.TEXT,
        "temperature": ValueType.NUMBER,
        "max_turns": ValueType.NUMBER,
        "timeout_mins": ValueType.NUMBER,
    }
    own_model = checks.MODEL_PATTERN
    caveat = (
        "Gemini CLI adds its environment and rules, and asks you to acknowledge the agent after each edit."
    )
    declared = (
        common_key("name", "name", "What it is called by, in lower case, digits, - and _."),
        DESCRIPTION,
        replace(markdown_keys.TOOLS, style=Style.TEXT),
        common_key(MODEL, "model", "inherit, or a Gemini model's id.", unset="inherit"),
        TEMPERATURE,
        number_key("max_turns", "Turn limit", "How many turns it may take.", WHOLE_NUMBER),
        number_key("timeout_mins", "Time limit", "How many minutes it may run.", WHOLE_NUMBER),
    )

    def access(self, state: PersonaState) -> Access:
        return gemini_access(state)

    def key_findings(self, parsed: ParsedMarkdownAgent) -> Iterator[Finding]:
        return checks.content_findings(parsed)

    def location_findings(self) -> Iterator[Finding]:
        if self.location:
            yield from checks.path_findings(self.location.path)

    def name_scope(self, path: Path) -> Path:
        return path.parent

    def required(self, values: Values) -> Values:
        # `${name}` would make each call fail, and `$name` is left alone.
        prose = checks.UNKNOWN_INPUT.sub(r"$\1", str(values[PROSE])) or DEFAULT_PROMPT
        return {**super().required(values), "name": agent_slug(values["name"]), PROSE: prose}
