"""OpenCode's tools, as the fields that allow or deny each one."""

from dataclasses import replace

from persona_tui.formats.agents.markdown_agent import ParsedMarkdownAgent
from persona_tui.formats.agents.tool_kinds import kind_by_tool
from persona_tui.formats.front_matter_keys import Key
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.formats.tools import Tools
from persona_tui.model.access import DELEGATE, EDIT, OTHER_TOOL, READ, SEARCH, SHELL, WEB, Access
from persona_tui.model.fields import Field, Kind, Value, Values

ALLOW = "allow"
ASK = "ask"
DENY = "deny"
ACTIONS = (ALLOW, ASK, DENY)
ANYTHING = "*"

USUAL_TOOLS = {
    READ: ("read",),
    SEARCH: ("grep", "glob"),
    EDIT: ("edit",),
    SHELL: ("bash",),
    WEB: ("webfetch", "websearch"),
    DELEGATE: ("task",),
}
_TOOLS_WITH_FIELDS = kind_by_tool(USUAL_TOOLS)
TOOLS = {**_TOOLS_WITH_FIELDS, "skill": OTHER_TOOL, "todowrite": OTHER_TOOL}
COVERED_BY_EDIT = ("write", "patch", "multiedit", "apply_patch")
"""The tools that have no permission of their own."""


def permission_keys() -> list[Key]:
    return [_permission_key(tool) for tool in (ANYTHING, *_TOOLS_WITH_FIELDS)]


def _permission_key(tool: str) -> Key:
    if tool == ANYTHING:
        label = "Other tools"
        help_text = "For every tool that is not set below."
    else:
        label = tool
        help_text = f"May it use {tool}?"
    field = Field(
        _field_name(tool), label, Kind.CHOICE, help_text, group="Permission", choices=ACTIONS, in_prompt=False
    )
    return Key(field, ("permission", tool))


def _field_name(tool: str) -> str:
    return f"permission.{tool}"


class OpenCodeTools(Tools):
    def allow_commands(self, parsed: ParsedText, commands: tuple[str, ...]) -> str | None:
        assert isinstance(parsed, ParsedMarkdownAgent)
        if any("?" in command for command in commands):  # OpenCode would match it to any character.
            return None
        actions = {ANYTHING: DENY, **dict.fromkeys(commands, ALLOW)}
        # Each pattern becomes a temporary field under `permission.bash`, so that `write` can set it.
        bash = _permission_key("bash")
        keys = [Key(replace(bash.field, name=pattern), (*bash.path, pattern)) for pattern in actions]
        return ParsedMarkdownAgent(parsed.text, parsed.encoding, keys, parsed.format).write(actions).text

    def limit_to(self, tools: tuple[str, ...]) -> Values:
        changes: dict[str, Value] = {_field_name(ANYTHING): DENY}
        for tool in tools:
            if tool in _TOOLS_WITH_FIELDS:
                changes[_field_name(tool)] = ALLOW
        return changes

    def allow(self, tool: str, access: Access) -> Values:
        return {_field_name(tool): ALLOW}

    def deny(self, tool: str, access: Access, values: Values) -> Values:
        return {_field_name(tool): DENY}
