"""For a review, how each settings file is parsed and which table of meanings it has."""

from typing import NamedTuple

from persona_tui.formats.settings.keys import parse_keys
from persona_tui.model.key_data import KeyData, plain_keys

_COMMON = "persona_tui.formats.common_key_facts"
_AGENTS = "persona_tui.formats.agents"


class SettingsSyntax(NamedTuple):
    key_facts: str
    """The name of its table, as in `Format.key_facts`."""
    allows_comments: bool = False

    def key_data(self, name: str, text: str) -> KeyData:
        """Raise PersonaError if the text is broken."""
        return plain_keys(parse_keys(name, text, self.allows_comments).data)


BY_PATTERN = {
    ".claude/settings*.json": SettingsSyntax(f"{_AGENTS}.claude.key_facts:SETTINGS"),
    "opencode.json*": SettingsSyntax(f"{_AGENTS}.opencode.key_facts:SETTINGS", allows_comments=True),
    ".codex/config.toml": SettingsSyntax(f"{_AGENTS}.codex.key_facts:SETTINGS"),
    ".gemini/settings.json": SettingsSyntax(f"{_AGENTS}.gemini.key_facts:SETTINGS", allows_comments=True),
    ".cursor/cli.json": SettingsSyntax(f"{_AGENTS}.cursor_key_facts:CLI_SETTINGS"),
    ".github/copilot/settings*.json": SettingsSyntax(f"{_COMMON}:HOOKS_FILE", allows_comments=True),
    ".github/hooks/*.json": SettingsSyntax(f"{_COMMON}:HOOKS_FILE"),
    "hooks.json": SettingsSyntax(f"{_COMMON}:HOOKS_FILE"),
    ".vscode/mcp.json": SettingsSyntax(f"{_COMMON}:SERVERS_FILE", allows_comments=True),
    "*mcp.json": SettingsSyntax(f"{_COMMON}:SERVERS_FILE"),
    "*.json": SettingsSyntax(f"{_COMMON}:HOOKS_FILE", allows_comments=True),
    "*.jsonc": SettingsSyntax(f"{_COMMON}:HOOKS_FILE", allows_comments=True),
    "*.toml": SettingsSyntax(f"{_COMMON}:HOOKS_FILE"),
}
