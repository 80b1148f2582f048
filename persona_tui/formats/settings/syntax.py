"""For a review, how each settings file is parsed and which table of meanings it has."""

from collections.abc import Mapping
from typing import NamedTuple

from persona_tui.formats.settings import value_types
from persona_tui.formats.settings.keys import parse_keys
from persona_tui.model.key_data import KeyPath

_COMMON = "persona_tui.formats.common_key_facts"
_AGENTS = "persona_tui.formats.agents"


class SettingsSyntax(NamedTuple):
    key_facts: str
    """The name of its table, as in `Format.key_facts`."""
    allows_comments: bool = False
    types: value_types.SettingTypes | None = None

    def parse(self, name: str, text: str) -> Mapping[str, object]:
        """Raise PersonaError if the text is broken."""
        return parse_keys(name, text, self.allows_comments).data

    def wrong_types(self, data: Mapping[str, object]) -> dict[KeyPath, value_types.SettingType]:
        return value_types.wrong_types(data, self.types or {})


BY_PATTERN = {
    ".claude/settings*.json": SettingsSyntax(
        f"{_AGENTS}.claude.key_facts:SETTINGS", types=value_types.CLAUDE
    ),
    "opencode.json*": SettingsSyntax(
        f"{_AGENTS}.opencode.key_facts:SETTINGS", allows_comments=True, types=value_types.OPENCODE
    ),
    ".codex/config.toml": SettingsSyntax(f"{_AGENTS}.codex.key_facts:SETTINGS", types=value_types.CODEX),
    ".gemini/settings.json": SettingsSyntax(
        f"{_AGENTS}.gemini.key_facts:SETTINGS", allows_comments=True, types=value_types.GEMINI
    ),
    ".cursor/cli.json": SettingsSyntax(f"{_AGENTS}.cursor_key_facts:CLI_SETTINGS", types=value_types.CURSOR),
    ".github/copilot/settings*.json": SettingsSyntax(f"{_COMMON}:HOOKS_FILE", allows_comments=True),
    ".github/hooks/*.json": SettingsSyntax(f"{_COMMON}:HOOKS_FILE"),
    "hooks.json": SettingsSyntax(f"{_COMMON}:HOOKS_FILE"),
    ".vscode/mcp.json": SettingsSyntax(f"{_COMMON}:SERVERS_FILE", allows_comments=True),
    ".vscode/settings.json": SettingsSyntax(f"{_COMMON}:EDITOR_SETTINGS", allows_comments=True),
    "*mcp.json": SettingsSyntax(f"{_COMMON}:SERVERS_FILE"),
    "*.json": SettingsSyntax(f"{_COMMON}:HOOKS_FILE", allows_comments=True),
    "*.jsonc": SettingsSyntax(f"{_COMMON}:HOOKS_FILE", allows_comments=True),
    "*.toml": SettingsSyntax(f"{_COMMON}:HOOKS_FILE"),
}
