"""Copilot's settings in a project. They hold hooks and servers, but no rules."""

from persona_tui.formats.settings.kinds import SettingsKind, hooks_file, personal, servers_file

SETTINGS = (
    SettingsKind(".github/hooks/*.json", hooks_file),
    SettingsKind(".github/copilot/settings.json", hooks_file, allows_comments=True),
    SettingsKind(".github/mcp.json", servers_file),
    SettingsKind(".mcp.json", servers_file),
    SettingsKind(".vscode/mcp.json", servers_file, allows_comments=True),
    *personal(".github/copilot/settings.local.json", "~/.copilot/mcp-config.json"),
)
