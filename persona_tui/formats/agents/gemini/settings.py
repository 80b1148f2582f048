"""Gemini CLI's settings in a project."""

from persona_tui.formats.settings.commands import command_grants, hook_grants, server_grants
from persona_tui.formats.settings.keys import Keys
from persona_tui.formats.settings.kinds import Settings, SettingsKind, mode_notes, personal
from persona_tui.model.access_rules import ANYTHING, AccessRule, Effect

_COMMAND_KEYS = ("tools.discoveryCommand", "tools.callCommand", "mcp.serverCommand")
_MODE_KEYS = ("tools.core", "tools.sandbox", "general.defaultApprovalMode")


def _interpret(keys: Keys) -> Settings:
    rules = []
    for effect, key in ((Effect.DENY, "exclude"), (Effect.ALLOW, "allowed")):
        for index, item in enumerate(keys.texts("tools", key)):
            tool, _, rest = item.partition("(")
            prefix = rest.removesuffix(")")
            pattern = f"{prefix} *" if prefix else ANYTHING
            line = keys.line_of(("tools", key, index))
            rules.append(AccessRule(effect, tool, pattern, keys.source, item, line=line))
    grants = (
        *server_grants(keys.get("mcpServers"), keys.source),
        *hook_grants(keys.get("hooks"), keys.source),
        *command_grants(keys, *_COMMAND_KEYS),
    )
    return Settings(keys, tuple(rules), grants, mode_notes(keys, *_MODE_KEYS))


CONFIG_FILE = SettingsKind(".gemini/settings.json", _interpret, allows_comments=True)
SETTINGS = (
    CONFIG_FILE,
    SettingsKind(".gemini/policies/*.toml"),
    *personal("~/.gemini/settings.json", "~/.gemini/policies"),
)
