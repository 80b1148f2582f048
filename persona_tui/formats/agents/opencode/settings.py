"""OpenCode's settings in a project."""

from persona_tui.formats.agents.opencode.rules import (
    AGENT_KEYS,
    LIST_KEY,
    MAP_KEY,
    VersionedRules,
    is_valid_entry,
    is_valid_map,
    rules_at,
)
from persona_tui.formats.settings.commands import command_grants, server_grants
from persona_tui.formats.settings.keys import Keys, check_rule_count
from persona_tui.formats.settings.kinds import Reach, Settings, SettingsKind, personal
from persona_tui.formats.settings.reading import SettingsFiles
from persona_tui.model.access import COMMAND, Grant


def _interpret(keys: Keys) -> Settings:
    _require_valid_rules(keys)
    rules = rules_at(keys)
    check_rule_count(len(rules.version_1) + len(rules.version_2))
    grants = [*_servers(keys), *command_grants(keys, "formatter", "lsp"), *_plugins(keys)]
    notes = []
    if keys.get("policies"):
        notes.append(f"`policies`, which can only deny more, is not applied ({keys.source})")
    return Settings(keys, rules.version_2[::-1], tuple(grants), tuple(notes))


# A later file wins.
_CONFIG_NAMES = ("opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc")
_CODE_FOLDERS = (".opencode/plugin", ".opencode/plugins", ".opencode/tool", ".opencode/tools")

CONFIG_FILES = tuple(
    SettingsKind(name, _interpret, allows_comments=True, reach=Reach.EVERY_PARENT) for name in _CONFIG_NAMES
)
SETTINGS = (
    *CONFIG_FILES,
    *(SettingsKind(folder, reach=Reach.EVERY_PARENT) for folder in _CODE_FOLDERS),
    *personal("~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc"),
)


def project_rules(project: SettingsFiles, agent_name: str) -> list[VersionedRules]:
    """Return the rules for every agent, and then those that the settings have for this one."""
    groups = [rules_at(settings.keys) for settings in project.applied]
    for settings in project.applied:
        for key in AGENT_KEYS:
            if agent_name in settings.keys.table(key):
                groups.append(rules_at(settings.keys, key, agent_name))
    return groups


def _require_valid_rules(keys: Keys) -> None:
    if not is_valid_map(keys.data.get(MAP_KEY, {})):
        raise keys.wrong_type_error((MAP_KEY,), "a map of allow, ask and deny")
    entries = keys.data.get(LIST_KEY, [])
    if not isinstance(entries, list) or not all(map(is_valid_entry, entries)):
        raise keys.wrong_type_error((LIST_KEY,), "a list of rules, each with action, resource and effect")


def _servers(keys: Keys) -> list[Grant]:
    """Version 2 has its servers one level down, and switches one off with `disabled`."""
    servers = {}
    for name, definition in {**keys.table("mcp"), **keys.table("mcp", "servers")}.items():
        is_server = isinstance(definition, dict) and ("command" in definition or "url" in definition)
        if is_server and definition.get("disabled") is not True:
            servers[name] = definition
    return server_grants(servers, keys.source)


def _plugins(keys: Keys) -> list[Grant]:
    grants = []
    for key in ("plugin", "plugins"):
        plugins = keys.get(key)
        if plugins and isinstance(plugins, list):
            grants.append(Grant(COMMAND, key, keys.source, runs=tuple(map(_plugin_name, plugins))))
    return grants


def _plugin_name(plugin: object) -> str:
    """Leave out a plugin's options, which may hold a key."""
    if isinstance(plugin, list) and plugin:
        return str(plugin[0])
    if isinstance(plugin, dict):
        return str(plugin.get("package", "a plugin"))
    return str(plugin)
