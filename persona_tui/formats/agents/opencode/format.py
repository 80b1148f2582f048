"""The format of an OpenCode agent."""

import re
from collections.abc import Iterator

from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.agents.keys import DESCRIPTION, TEMPERATURE, WHOLE_NUMBER, number_key
from persona_tui.formats.agents.markdown_agent import MarkdownAgentFormat, ParsedMarkdownAgent
from persona_tui.formats.agents.opencode import checks
from persona_tui.formats.agents.opencode.access import opencode_access
from persona_tui.formats.agents.opencode.permissions import TOOLS, USUAL_TOOLS, OpenCodeTools, permission_keys
from persona_tui.formats.agents.opencode.tool_purposes import PURPOSES
from persona_tui.formats.agents.value_types import ValueType
from persona_tui.formats.base import PersonaState
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.front_matter_keys import common_key, custom_key
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.model.access import Access
from persona_tui.model.fields import MODEL, Kind, Rule, Values
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule, Severity

_MISTAKEN_FOR_PERMISSION = ("allowedTools", "allowed-tools", "disallowedTools", "permissions")
_COLOUR_PATTERN = "#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info"
_COLOUR = Rule(
    "a quoted #RRGGBB, or a theme's colour such as accent",
    lambda text: bool(re.fullmatch(_COLOUR_PATTERN, text)),
)


class OpenCodeFormat(MarkdownAgentFormat):
    runtime = "opencode"
    title = "an OpenCode agent"
    label = "OpenCode"
    agent = CodingAgent(".opencode/agents/{}.md")
    tool_folders = ToolFolders(
        (".opencode/agents", ".opencode/agent", ".config/opencode/agents", ".config/opencode/agent"),
        loads_hidden=True,
    )
    tools = OpenCodeTools(TOOLS, USUAL_TOOLS, takes_others=False, purposes=PURPOSES)
    export = ExportOption(agent.project_path, "an agent in .opencode/agents", is_common=True)
    signs = re.compile(
        r"^mode: *(?:subagent|primary|all)\b"
        r"|^permission:"
        r"|^tools:\s+\w+: (?:true|false)",  # A map, where other runtimes have a list.
        re.MULTILINE,
    )
    rejection = checks.WILL_NOT_START
    other_keys = ("tools", "variant", "top_p", "hidden", "disable", "options", "maxSteps", "prompt")
    types = {
        "description": ValueType.TEXT,
        "temperature": ValueType.NUMBER,
        "top_p": ValueType.NUMBER,
        "steps": ValueType.NUMBER,
        "hidden": ValueType.BOOLEAN,
        "disable": ValueType.BOOLEAN,
    }
    own_model = checks.MODEL_PATTERN
    caveat = "OpenCode adds notes on its environment after this."
    declared = (
        common_key("name", "name", "What it is called by.", unset="the file's name"),
        DESCRIPTION,
        custom_key(
            "mode",
            "Mode",
            Kind.CHOICE,
            "Whether you pick it, an agent calls it, or both.",
            choices=("subagent", "primary", "all"),
            unset="all",
        ),
        common_key(
            MODEL,
            "model",
            "A provider and a model, as in anthropic/claude-sonnet-4-5.",
            unset="the session's",
        ),
        TEMPERATURE,
        number_key("steps", "Step limit", "How many steps it may take.", WHOLE_NUMBER),
        custom_key(
            "color", "Colour", Kind.LINE, "#RRGGBB, or a theme's colour such as accent.", rule=_COLOUR
        ),
        *permission_keys(),
    )

    def access(self, state: PersonaState) -> Access:
        parsed = state.parsed
        assert isinstance(parsed, ParsedMarkdownAgent)
        return opencode_access(parsed)

    def yaml_finding(self, parsed: ParsedMarkdownAgent, finding: Finding) -> Finding:
        return checks.yaml_finding(parsed, finding)

    def unknown_key_finding(self, parsed: ParsedMarkdownAgent, key: str) -> Finding | None:
        if key in _MISTAKEN_FOR_PERMISSION:
            message = f"OpenCode has no key `{key}`, so it limits no tool; use `permission`"
            return parsed.key_finding(key, LintRule.UNKNOWN_KEY, message, Severity.ERROR)
        return super().unknown_key_finding(parsed, key)

    def key_findings(self, parsed: ParsedMarkdownAgent) -> Iterator[Finding]:
        return checks.key_findings(parsed)

    def required(self, values: Values) -> Values:
        return {**super().required(values), "name": None}  # It is called by its file's name.
