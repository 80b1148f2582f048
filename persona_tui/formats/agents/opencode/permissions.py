"""OpenCode's tools, as the fields that allow or deny each one."""

from persona_tui.formats.agents.opencode.permission_values import effects_in, value_of
from persona_tui.formats.agents.opencode.rules import EFFECTS, MAP_KEY
from persona_tui.formats.agents.tool_kinds import kind_by_tool
from persona_tui.formats.front_matter_keys import Key
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.formats.tools import Tools
from persona_tui.model.access import DELEGATE, EDIT, OTHER_TOOL, READ, SEARCH, SHELL, WEB, Access
from persona_tui.model.access_rules import ANYTHING, Effect
from persona_tui.model.fields import Field, Kind, Rule, Value, Values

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
TOOL_OF_FIELD = {f"{MAP_KEY}.{tool}": tool for tool in (ANYTHING, *_TOOLS_WITH_FIELDS)}

_EFFECT_OR_PATTERNS = Rule(
    'allow, ask or deny, or one for each pattern, as in {"*": deny, "git *": allow}',
    lambda text: value_of(effects_in(text)) == text,
)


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
        _field_name(tool),
        label,
        Kind.CHOICE,
        help_text,
        group="Permission",
        choices=EFFECTS,
        rule=_EFFECT_OR_PATTERNS,
        in_prompt=False,
    )
    return Key(field, (MAP_KEY, tool))


def _field_name(tool: str) -> str:
    return f"{MAP_KEY}.{tool}"


class OpenCodeTools(Tools):
    def allow_commands(self, parsed: ParsedText, commands: tuple[str, ...]) -> str | None:
        if any("?" in command for command in commands):  # OpenCode would match it to any character.
            return None
        effects = {ANYTHING: Effect.DENY.value, **dict.fromkeys(commands, Effect.ALLOW.value)}
        return parsed.write({_field_name("bash"): value_of(effects)}).text

    def limit_to(self, tools: tuple[str, ...]) -> Values:
        changes: dict[str, Value] = {_field_name(ANYTHING): Effect.DENY.value}
        for tool in tools:
            if tool in _TOOLS_WITH_FIELDS:
                changes[_field_name(tool)] = Effect.ALLOW.value
        return changes

    def allow(self, tool: str, access: Access) -> Values:
        return {_field_name(tool): Effect.ALLOW.value}

    def deny(self, tool: str, access: Access, values: Values) -> Values:
        return {_field_name(tool): Effect.DENY.value}
