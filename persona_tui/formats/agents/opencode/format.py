"""The format of an OpenCode agent."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.agents.keys import DESCRIPTION, TEMPERATURE, WHOLE_NUMBER, number_key
from persona_tui.formats.agents.markdown_agent import MarkdownAgentFormat, ParsedMarkdownAgent
from persona_tui.formats.agents.opencode import checks
from persona_tui.formats.agents.opencode.access import opencode_access
from persona_tui.formats.agents.opencode.parsing import ParsedOpenCode
from persona_tui.formats.agents.opencode.permissions import TOOLS, USUAL_TOOLS, OpenCodeTools, permission_keys
from persona_tui.formats.agents.opencode.rules import LIST_KEY
from persona_tui.formats.agents.opencode.settings import SETTINGS, project_rules
from persona_tui.formats.agents.opencode.tool_purposes import PURPOSES
from persona_tui.formats.agents.value_types import ValueType
from persona_tui.formats.base import PersonaState
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.front_matter_keys import common_key, custom_key
from persona_tui.formats.markdown.extra_keys import KeyKinds
from persona_tui.formats.places import searched_folder
from persona_tui.formats.project_root import project_root
from persona_tui.formats.settings.applying import with_settings
from persona_tui.formats.settings.keys import Keys
from persona_tui.formats.settings.reading import read_settings
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.model.access import Access
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import MODEL, Kind, Rule, Values
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patterns import lazy_pattern

_MISTAKEN_FOR_PERMISSION = ("allowedTools", "allowed-tools", "disallowedTools")
_VERSION_2_KEYS = (LIST_KEY, "disabled", "system", "request")
_COLOUR_PATTERN = "#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info"
_COLOUR = Rule(
    "a quoted #RRGGBB, or a theme's colour such as accent",
    lambda text: bool(re.fullmatch(_COLOUR_PATTERN, text)),
)


class OpenCodeFormat(MarkdownAgentFormat):
    runtime = "opencode"
    title = "an OpenCode agent"
    label = "OpenCode"
    key_facts = "persona_tui.formats.agents.opencode.key_facts:AGENT"
    agent = CodingAgent(".opencode/agents/{}.md")
    tool_folders = ToolFolders(
        (".opencode/agents", ".opencode/agent", ".config/opencode/agents", ".config/opencode/agent"),
        loads_hidden=True,
    )
    tools = OpenCodeTools(TOOLS, USUAL_TOOLS, takes_others=False, purposes=PURPOSES)
    export = ExportOption(agent.project_path, "an agent in .opencode/agents", is_common=True)
    signs = lazy_pattern(
        r"^mode: *(?:subagent|primary|all)\b"
        r"|^permission:"
        r"|^permissions:\s+- +\{? *(?:action|resource|effect):"
        r"|^tools:\s+\w+: (?:true|false)",  # A map, where other runtimes have a list.
        re.MULTILINE,
    )
    settings = SETTINGS
    rejection = checks.WILL_NOT_START
    other_keys = (
        "tools",
        "variant",
        "top_p",
        "hidden",
        "disable",
        "options",
        "maxSteps",
        "prompt",
        *_VERSION_2_KEYS,
    )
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
            unset="all; primary in OpenCode 2",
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

    def __init__(self, kinds: KeyKinds = ()) -> None:
        # The permission fields stand for the list, so an empty one must not become a field too.
        super().__init__(tuple((name, kind) for name, kind in kinds if name != LIST_KEY))

    def read(self, text: str, encoding: Encoding) -> ParsedOpenCode:
        return ParsedOpenCode(text, encoding, self.keys, self)

    def access(self, state: PersonaState) -> Access:
        return opencode_access(_loaded_keys(state))

    def access_in_project(self, state: PersonaState) -> Access:
        if self.location is None:
            return self.access(state)
        path = self.location.path
        project = read_settings(project_root(path), self.settings)
        name = state.values["name"] or _name_by_path(path)
        access = opencode_access(_loaded_keys(state), project_rules(project, str(name)))
        return with_settings(access, project)

    def yaml_finding(self, parsed: ParsedMarkdownAgent, finding: Finding) -> Finding:
        return checks.yaml_finding(parsed, finding)

    def unknown_key_finding(self, parsed: ParsedMarkdownAgent, key: str) -> Finding | None:
        if key in _MISTAKEN_FOR_PERMISSION:
            message = f"OpenCode has no key `{key}`, so it limits no tool; use `permission`"
            return parsed.key_finding(key, LintRule.UNKNOWN_KEY, message, Severity.ERROR)
        return super().unknown_key_finding(parsed, key)

    def key_findings(self, parsed: ParsedMarkdownAgent) -> Iterator[Finding]:
        assert isinstance(parsed, ParsedOpenCode)
        return checks.key_findings(parsed)

    def required(self, values: Values) -> Values:
        mode = values.get("mode") or "all"  # With no mode, version 2 lets no other agent call it.
        return {**super().required(values), "name": None, "mode": mode}  # It is called by its file's name.


def _loaded_keys(state: PersonaState) -> Keys:
    parsed = state.parsed
    assert isinstance(parsed, ParsedOpenCode)
    return parsed.loaded_keys


def _name_by_path(path: PurePath) -> str:
    """Return the path from the folder of agents, without the suffix, such as `review/security`."""
    folder = searched_folder(path.parent, is_agent=True) or path.parent
    return path.relative_to(folder).with_suffix("").as_posix()
