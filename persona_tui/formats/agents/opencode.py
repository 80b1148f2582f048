"""OpenCode's agents, as version 1.19 reads them. One wrong value stops the whole program."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.agents.table_agent import (
    A_NUMBER,
    A_SWITCH,
    DESCRIPTION,
    NUMBER,
    TEXT,
    WHOLE_NUMBER,
    ParsedTableAgent,
    TableAgent,
    keys_of,
    number_key,
)
from persona_tui.formats.base import PersonaState
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.front_matter_keys import Key, common_key, custom_key
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.formats.tools import Tools
from persona_tui.model.access import (
    DELEGATE,
    EDIT,
    OTHER_TOOL,
    READ,
    SEARCH,
    SHELL,
    WEB,
    Access,
    Grant,
    only_commands,
)
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL, Field, Kind, Rule, Value, Values
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.suggestions import VERY_LIKELY, did_you_mean, nearest
from persona_tui.syntax.yaml_tree import parse

_USUAL = {
    READ: ("read",),
    SEARCH: ("grep", "glob"),
    EDIT: ("edit",),
    SHELL: ("bash",),
    WEB: ("webfetch", "websearch"),
    DELEGATE: ("task",),
}
_TOOLS = {name: kind for kind, names in _USUAL.items() for name in names} | dict.fromkeys(
    ("skill", "todowrite"), OTHER_TOOL
)
_ALLOW, _ASK, _DENY = _ACTIONS = ("allow", "ask", "deny")
_AS_EDIT = ("write", "patch", "multiedit", "apply_patch")
_OUTSIDE_PROJECT = "external_directory"
_TOOL_LIMITS = ("allowedTools", "allowed-tools", "disallowedTools", "permissions")
_WITH_COLON = re.compile(r"^(\w+):[ \t]*+(?![\"'>|]).*:.*", re.MULTILINE)
_COLOUR = Rule(
    "a quoted #RRGGBB, or a theme's colour such as accent",
    lambda text: bool(
        re.fullmatch("#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info", text)
    ),
)


def _field_name(tool: str) -> str:
    return f"permission.{tool}"


def _permission(tool: str) -> Key:
    label, help = (
        ("Other tools", "For every tool that is not set below.")
        if tool == "*"
        else (tool, f"May it use {tool}?")
    )
    field = Field(
        _field_name(tool), label, Kind.CHOICE, help, group="Permission", choices=_ACTIONS, in_prompt=False
    )
    return Key(field, ("permission", tool))


def _rules(keys: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """Return each pattern for tools with its action, or its map of actions. The last that matches wins."""
    tools, permission = keys.get("tools"), keys.get("permission")
    older = tools.items() if isinstance(tools, dict) else ()
    rules = [("edit" if name in _AS_EDIT else name, _DENY if on == "false" else _ALLOW) for name, on in older]
    if isinstance(permission, dict):
        return [*rules, *permission.items()]
    return [*rules, ("*", permission)] if permission in _ACTIONS else rules


def _grant(tool: str, rules: list[tuple[str, Any]]) -> Grant | None:
    """Return how an agent has a tool, or None if it does not."""
    grant = Grant(_TOOLS.get(tool, OTHER_TOOL), tool)
    matching = [action for pattern, action in rules if fnmatchcase(tool, pattern)]
    if not matching:
        return replace(grant, source="not denied")
    action = matching[-1]
    if isinstance(action, dict):
        return _with_uses(grant, action)
    if action == _ASK:
        return replace(grant, source="asks first", limit="asks first")
    return None if action == _DENY else grant


def _with_uses(grant: Grant, actions: Mapping[str, Any]) -> Grant | None:
    """Return a tool that has an action for each pattern of use, or None if the last one denies them all."""
    uses = list(actions.items())
    if uses[-1:] == [("*", _DENY)]:
        return None
    if uses[-1:] == [("*", _ALLOW)]:
        return grant
    grant = replace(grant, source="only some uses")
    is_allowlist = uses[:1] == [("*", _DENY)] and all(action == _ALLOW for _, action in uses[1:])
    if grant.kind == SHELL and is_allowlist:
        return only_commands(grant, [pattern for pattern, _ in uses[1:]])
    return replace(grant, limit=", ".join(f"{action} {pattern}" for pattern, action in uses))


def _is_server_tool(pattern: str) -> bool:
    """An MCP server's tools are called `server_tool`."""
    return "_" in pattern and pattern not in (*_AS_EDIT, _OUTSIDE_PROJECT, "doom_loop")


def _is_read(parsed: ParsedText) -> bool:
    """After a YAML error, OpenCode takes each unquoted value that has a colon for text, and tries again."""
    assert isinstance(parsed, ParsedTableAgent)
    if not parsed.front.error:
        return True
    try:
        parse(_WITH_COLON.sub(r"\1: text", parsed.text[: parsed.front.layout.end]))
    except PersonaError:
        return False
    return True


class _OpenCodeTools(Tools):
    def allow_commands(self, parsed: ParsedText, commands: tuple[str, ...]) -> str | None:
        assert isinstance(parsed, ParsedTableAgent)
        if any("?" in command for command in commands):  # Here it would stand for any character.
            return None
        actions = {"*": _DENY, **dict.fromkeys(commands, _ALLOW)}
        bash = _permission("bash")
        keys = [Key(replace(bash.field, name=pattern), (*bash.path, pattern)) for pattern in actions]
        return ParsedTableAgent(parsed.text, parsed.encoding, keys, parsed.format).write(actions).text

    def limit_to(self, tools: tuple[str, ...]) -> Values:
        allowed: dict[str, Value] = {
            _field_name(tool): _ALLOW for tool in tools if _TOOLS.get(tool) in _USUAL
        }
        return {_field_name("*"): _DENY, **allowed}

    def allow(self, tool: str, access: Access) -> Values:
        return {_field_name(tool): _ALLOW}

    def deny(self, tool: str, access: Access, values: Values) -> Values:
        return {_field_name(tool): _DENY}


class OpenCodeFormat(TableAgent):
    runtime = "opencode"
    title = "an OpenCode agent"
    label = "OpenCode"
    agent = CodingAgent(".opencode/agents/{}.md")
    tool_folders = ToolFolders(
        (".opencode/agents", ".opencode/agent", ".config/opencode/agents", ".config/opencode/agent"),
        loads_hidden=True,
    )
    tools = _OpenCodeTools(_TOOLS, _USUAL, takes_others=False)
    export = ExportOption(agent.project_path, "an agent in .opencode/agents", is_common=True)
    signs = re.compile(
        r"^(?:mode: *(?:subagent|primary|all)\b|permission:|tools:\s+\w+: (?:true|false))", re.MULTILINE
    )
    rejection = "OpenCode will not start"
    other_keys = ("tools", "variant", "top_p", "hidden", "disable", "options", "maxSteps", "prompt")
    types = {
        "description": TEXT,
        **dict.fromkeys(("temperature", "top_p", "steps"), A_NUMBER),
        **dict.fromkeys(("hidden", "disable"), A_SWITCH),
    }
    own_model = r"[^/\s]+/\S+"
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
        number_key("temperature", "Temperature", "Higher is more varied.", NUMBER),
        number_key("steps", "Step limit", "How many steps it may take.", WHOLE_NUMBER),
        custom_key(
            "color", "Colour", Kind.LINE, "#RRGGBB, or a theme's colour such as accent.", rule=_COLOUR
        ),
        *map(_permission, ("*", *(tool for tools in _USUAL.values() for tool in tools))),
    )

    def access(self, state: PersonaState) -> Access:
        keys = keys_of(state) if _is_read(state.parsed) else {}
        rules = _rules(keys)
        if keys.get("mode") == "subagent" and not any(pattern == "task" for pattern, _ in rules):
            rules.append(("task", _DENY))  # An agent that is handed work gets it only by name.
        server_tools = [pattern for pattern, _ in rules if _is_server_tool(pattern)]
        found = {tool: _grant(tool, rules) for tool in [*_TOOLS, *server_tools]}
        grants = [grant for grant in found.values() if grant]
        held_back = [grant.kind for grant in grants if grant.limit and grant.kind != OTHER_TOOL]
        if found["task"] and not found["edit"]:
            held_back.append(DELEGATE)  # The agent that it calls can edit.
        restrictions = []
        if (_OUTSIDE_PROJECT, _DENY) in rules:
            restrictions.append(f"{_OUTSIDE_PROJECT}: {_DENY}")
        if keys.get("disable") == "true":
            restrictions.append("disable: true")
        return Access(
            tuple(grants),
            has_every_tool=_grant("another", rules) is not None,
            denied=tuple(tool for tool, grant in found.items() if grant is None),
            held_back=tuple(held_back),
            restrictions=tuple(restrictions),
        )

    def yaml_finding(self, parsed: ParsedTableAgent, finding: Finding) -> Finding:
        if not _is_read(parsed):
            effect = "OpenCode takes this front matter for prompt text, and gives the agent every tool"
        elif {"permission", "tools"} & set(_WITH_COLON.findall(parsed.text, 0, parsed.front.layout.end)):
            effect = self.rejection
        else:
            return finding
        return finding.as_error(effect)

    def unknown_key(self, key: str) -> tuple[str, Severity] | None:
        if key in _TOOL_LIMITS:
            return f"OpenCode has no key `{key}`, so it limits no tool; use `permission`", Severity.ERROR
        return super().unknown_key(key)

    def key_findings(self, parsed: ParsedTableAgent) -> Iterator[Finding]:
        entries = parsed.front.entries
        keys = {name: entry.value.data() for name, entry in entries.items()}
        problems = {
            "tools": not _is_switches(keys.get("tools", {}))
            and "`tools` is not a map of true and false; use `permission`",
            "color": keys.get("color") == ""
            and "`color` is empty; put quotes around a value that starts with #",
            "mode": "mode" in parsed.unreadable and "`mode` is not subagent, primary or all; choose one",
            "permission": not _is_valid(keys.get("permission", {}))
            and "a permission is not allow, ask or deny; choose one",
        }
        for name, problem in problems.items():
            if problem:
                yield parsed.at_key(name, LintRule.BAD_VALUE, f"{self.rejection}, as {problem}")
        if (model := parsed.values.get(MODEL)) and not re.fullmatch(self.own_model, str(model)):
            message = f"each run fails, as the model {model} has no provider; write it as provider/id"
            yield parsed.at_key("model", LintRule.UNKNOWN_MODEL, message, Severity.ERROR)
        names = list(permission) if isinstance(permission := keys.get("permission"), dict) else []
        if "*" in names[1:]:
            message = 'the last match wins, so `"*"` undoes the permissions above it; put it first'
            yield parsed.at_key("permission", LintRule.PERMISSION_ORDER, message)
        for name in (name for name in names if name not in _TOOLS):
            if meant := "edit" if name in _AS_EDIT else nearest(name, _TOOLS, VERY_LIKELY):
                message = f"OpenCode has no permission `{name}`, so it does nothing; {did_you_mean(meant)}"
                yield parsed.at_key("permission", LintRule.UNKNOWN_TOOL, message)

    def required(self, values: Values) -> Values:
        return {**super().required(values), "name": None}  # It is called by its file's name.


def _is_valid(permission: object) -> bool:
    return (
        all(map(_is_valid, permission.values())) if isinstance(permission, dict) else permission in _ACTIONS
    )


def _is_switches(tools: object) -> bool:
    return isinstance(tools, dict) and all(str(on).lower() in ("true", "false") for on in tools.values())
