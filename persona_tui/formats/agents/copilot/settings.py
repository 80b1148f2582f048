"""Copilot's settings in a project. They hold hooks and servers, but no rules."""

from persona_tui.formats.settings.kinds import Reach, SettingsKind, hooks_file, personal, servers_file

SETTINGS = (
    SettingsKind(".github/hooks/*.json", hooks_file, reach=Reach.REPOSITORY),
    SettingsKind(".github/copilot/settings.json", hooks_file, allows_comments=True, reach=Reach.REPOSITORY),
    SettingsKind(".github/mcp.json", servers_file, reach=Reach.REPOSITORY),
    SettingsKind(".mcp.json", servers_file, reach=Reach.REPOSITORY),
    SettingsKind(".vscode/mcp.json", servers_file, allows_comments=True),
    *personal(".github/copilot/settings.local.json", "~/.copilot/mcp-config.json"),
)
