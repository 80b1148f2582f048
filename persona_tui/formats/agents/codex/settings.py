"""Codex's settings in a project. An agent gets its parent's sandbox, which these choose."""

from dataclasses import replace
from pathlib import Path

from persona_tui.formats.agents.codex.fields import READ_ONLY
from persona_tui.formats.settings.applying import strictest_first, with_rules, with_settings
from persona_tui.formats.settings.commands import command_grants, hook_grants, server_grants
from persona_tui.formats.settings.keys import Keys
from persona_tui.formats.settings.kinds import Reach, Settings, SettingsKind, hooks_file, mode_notes, personal
from persona_tui.formats.settings.reading import SettingsFiles, read_settings
from persona_tui.model.access import EDIT, SHELL, WEB, Access
from persona_tui.model.access_rules import AccessRule, Effect

_MODE_KEYS = (
    "sandbox_mode",
    "approval_policy",
    "sandbox_workspace_write.network_access",
    "sandbox_workspace_write.writable_roots",
    "features.shell_tool",  # An agent's file can switch it on again.
)


def _interpret(keys: Keys) -> Settings:
    rules = []
    if keys.get("web_search") == "disabled":
        rules.append(AccessRule(Effect.DENY, WEB, source=keys.source))
    grants = (
        *server_grants(keys.get("mcp_servers"), keys.source),
        *hook_grants(keys.get("hooks"), keys.source),
        *command_grants(keys, "notify"),
    )
    notes = mode_notes(keys, *_MODE_KEYS)
    return Settings(keys, tuple(rules), grants, notes)


CONFIG_FILE = SettingsKind(".codex/config.toml", _interpret, reach=Reach.REPOSITORY)
SETTINGS = (
    CONFIG_FILE,
    SettingsKind(".codex/hooks.json", hooks_file, reach=Reach.REPOSITORY),
    SettingsKind(".codex/rules/*.rules", reach=Reach.REPOSITORY),
    *personal("~/.codex/config.toml"),
)


def with_codex_settings(access: Access, root: Path | None) -> Access:
    project = read_settings(root, SETTINGS)
    access = with_rules(with_settings(access, project), strictest_first(project))
    if project.applied:
        access = replace(
            access, notes=(*access.notes, "Codex reads these settings only in a trusted project")
        )
    return _with_project_sandbox(access, project)


def _with_project_sandbox(access: Access, project: SettingsFiles) -> Access:
    """Mark the abilities that a read-only sandbox limits. Codex still offers their tools."""
    if not any(settings.keys.get("sandbox_mode") == READ_ONLY for settings in project.applied):
        return access
    limit = "in the project's read-only sandbox"
    grants = []
    for grant in access.grants:
        if grant.kind in (EDIT, SHELL):
            grants.append(replace(grant, source=limit, limit=limit))
        else:
            grants.append(grant)
    return replace(access, grants=tuple(grants))
