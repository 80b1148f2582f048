"""Cursor's settings in a project, from its documentation."""

from persona_tui.formats.settings.kinds import SettingsKind, hooks_file, personal, servers_file

SETTINGS = (
    SettingsKind(".cursor/mcp.json", servers_file),
    SettingsKind(".cursor/hooks.json", hooks_file),
    SettingsKind(".cursor/cli.json"),  # Its rules hold only in Cursor's command line.
    *personal("~/.cursor/mcp.json", "~/.cursor/hooks.json"),
)
