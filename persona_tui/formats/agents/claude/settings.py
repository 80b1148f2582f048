"""Claude Code's settings in a project or a plugin. A deny beats an ask, and an ask beats an allow."""

from dataclasses import replace
from pathlib import Path

from persona_tui.formats.agents.claude.rules import claude_rule
from persona_tui.formats.settings.applying import strictest_first, with_rules, with_settings
from persona_tui.formats.settings.commands import command_grants, hook_grants
from persona_tui.formats.settings.keys import Keys
from persona_tui.formats.settings.kinds import (
    Reach,
    Settings,
    SettingsKind,
    hooks_file,
    mode_notes,
    personal,
    servers_file,
)
from persona_tui.formats.settings.reading import SettingsFiles, read_settings
from persona_tui.model.access import HOOK, MCP_SERVER, Access, Grant
from persona_tui.model.access_rules import Effect

_COMMAND_KEYS = (
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "otelHeadersHelper",
    "statusLine",
    "subagentStatusLine",
    "fileSuggestion",
)
_MODE_KEYS = ("permissions.defaultMode", "permissions.additionalDirectories", "sandbox.enabled")


def _interpret(keys: Keys) -> Settings:
    if not isinstance(keys.data.get("permissions", {}), dict):
        raise keys.wrong_type_error(("permissions",), "an object")
    rules = []
    for effect in reversed(Effect):
        for index, item in enumerate(keys.texts("permissions", effect)):
            line = keys.line_of(("permissions", effect, index))
            rules.append(claude_rule(effect, item, keys.source, line))
    grants = [*hook_grants(keys.get("hooks"), keys.source), *command_grants(keys, *_COMMAND_KEYS)]
    notes = list(mode_notes(keys, *_MODE_KEYS))
    plugins = [name for name, is_enabled in keys.table("enabledPlugins").items() if is_enabled]
    if plugins:
        notes.append(f"plugins, which are not read, may run commands: {', '.join(plugins)} ({keys.source})")
    return Settings(keys, tuple(rules), tuple(grants), tuple(notes))


_USER_SETTINGS = personal("~/.claude/settings.json")
CONFIG_FILES = (SettingsKind(".claude/settings.json", _interpret), *personal(".claude/settings.local.json"))
SETTINGS = (
    *CONFIG_FILES,
    SettingsKind(".mcp.json", servers_file, reach=Reach.EVERY_PARENT),
    *_USER_SETTINGS,
)
PLUGIN_SETTINGS = (
    SettingsKind("hooks/hooks.json", hooks_file),
    SettingsKind(".mcp.json", servers_file),
    *_USER_SETTINGS,
)


def with_claude_settings(access: Access, root: Path | None, kinds: tuple[SettingsKind, ...]) -> Access:
    project = read_settings(root, kinds)
    own_rules = tuple(claude_rule(Effect.DENY, tool) for tool in access.denied)
    access = with_rules(with_settings(access, project), strictest_first(project, own_rules))
    grants = [grant for grant in access.grants if not _is_switched_off(grant, project)]
    return replace(access, grants=tuple(grants))


def _is_switched_off(grant: Grant, project: SettingsFiles) -> bool:
    for settings in project.applied:
        if grant.kind == HOOK and settings.keys.get("disableAllHooks") is True:
            return True
        disabled_servers = settings.keys.get("disabledMcpjsonServers")
        is_project_server = grant.kind == MCP_SERVER and bool(grant.source)
        if is_project_server and isinstance(disabled_servers, list) and grant.name in disabled_servers:
            return True
    return False
