"""The types that settings must have. One wrong type can make a runtime drop the whole file, denies included.

The tables hold the keys whose changes can be notes. A change to any other key is a risk anyway.
"""

from collections.abc import Iterator, Mapping
from enum import Enum
from fnmatch import fnmatchcase

from persona_tui.model.key_data import KeyPath


class SettingType(Enum):
    """Each is worded for use in a message."""

    TEXT = "text"
    NUMBER = "a number"
    SWITCH = "true or false"
    TEXTS = "a list of texts"
    MAP = "an object"


SettingTypes = Mapping[str, SettingType]
"""By path, as in `KeyFacts`."""


def _types(prefix: str = "", **paths_by_type: str) -> dict[str, SettingType]:
    types = {}
    for type_name, paths in paths_by_type.items():
        for path in paths.split():
            types[prefix + path] = SettingType[type_name.upper()]
    return types


def _server_types(path: str) -> dict[str, SettingType]:
    return _types(
        f"{path}/*/",
        text="description",
        number="timeout startup_timeout_sec startup_timeout_ms tool_timeout_sec",
        switch="enabled disabled",
        texts="enabled_tools disabled_tools includeTools excludeTools",
    )


def _codex_session_types(prefix: str) -> dict[str, SettingType]:
    types = _types(
        prefix,
        text="""model review_model model_reasoning_effort model_reasoning_summary model_verbosity
            plan_mode_reasoning_effort personality file_opener developer_instructions""",
        number="model_context_window model_auto_compact_token_limit",
        switch="hide_agent_reasoning",
        map="tui",
    )
    return types | _server_types(f"{prefix}mcp_servers")


def _opencode_agent_types(path: str) -> dict[str, SettingType]:
    return _types(
        f"{path}/*/",
        text="model description color variant prompt system",
        number="temperature top_p steps maxSteps",
        switch="hidden disable disabled",
    )


CLAUDE = _types(
    text="$schema model advisorModel effortLevel language theme editorMode preferredNotifChannel",
    number="statusLine/padding",
    switch="""alwaysThinkingEnabled includeCoAuthoredBy spinnerTipsEnabled showTurnDuration sandbox/enabled
        prefersReducedMotion terminalProgressBarEnabled enableAllProjectMcpServers""",
    texts="""permissions/allow permissions/ask permissions/deny permissions/additionalDirectories
        sandbox/excludedCommands sandbox/network/allowedDomains enabledMcpjsonServers disabledMcpjsonServers
        companyAnnouncements""",
    map="attribution spinnerVerbs spinnerTipsOverride permissions sandbox",
) | _types("attribution/", text="commit pr")
CODEX = {
    **_codex_session_types(""),
    **_codex_session_types("profiles/*/"),
    **_types("agents/*/", text="name description", texts="nickname_candidates"),
}
CURSOR = _types(texts="permissions/allow permissions/deny", map="editor")
GEMINI = _server_types("mcpServers") | _types(
    text="$schema theme model/name general/preferredEditor",
    switch="general/vimMode",
    texts="tools/core tools/allowed tools/exclude",
    map="ui",
)
OPENCODE = {
    **_types(text="$schema model small_model theme layout username logLevel", map="tui keybinds"),
    **_types("command/*/", text="description model template"),
    **_types("commands/*/", text="description template"),
    **_types("mcp/*/", number="timeout", switch="enabled"),
    **_opencode_agent_types("agent"),
}


def wrong_types(data: Mapping[str, object], types: SettingTypes) -> dict[KeyPath, SettingType]:
    """Return each key whose value has the wrong type, with the right one."""
    wrong = {}
    for pattern, wanted in types.items():
        for path, value in _values_at(data, pattern.split("/")):
            if not _has_type(value, wanted):
                wrong[path] = wanted
    return wrong


def _values_at(value: object, patterns: list[str], path: KeyPath = ()) -> Iterator[tuple[KeyPath, object]]:
    if not patterns:
        yield path, value
    elif isinstance(value, Mapping):
        for name, child in value.items():
            if fnmatchcase(name, patterns[0]):
                yield from _values_at(child, patterns[1:], (*path, name))


def _has_type(value: object, wanted: SettingType) -> bool:
    match wanted:
        case SettingType.TEXT:
            return isinstance(value, str)
        case SettingType.NUMBER:
            return isinstance(value, int | float) and not isinstance(value, bool)
        case SettingType.SWITCH:
            return isinstance(value, bool)
        case SettingType.TEXTS:
            return isinstance(value, list) and all(isinstance(item, str) for item in value)
        case SettingType.MAP:
            return isinstance(value, Mapping)
