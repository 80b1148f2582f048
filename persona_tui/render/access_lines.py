"""An agent's rules, commands and settings files, in words."""

from functools import lru_cache

from persona_tui.model.access import (
    ABILITIES,
    COMMAND,
    HOOK,
    READ,
    SEARCH,
    Access,
    Grant,
    SettingsStatus,
    ToolKinds,
)
from persona_tui.model.access_rules import AccessRule, overridden_rules
from persona_tui.model.secrets import masked
from persona_tui.model.text import shortened

_LONGEST_COMMAND = 120
_OWN_FILE = "this file"


def rule_lines(access: Access, kinds: ToolKinds, limit: int | None = None) -> list[str]:
    """Describe the rules, strongest first, each with its source and with any rule that overrides it."""
    winners = overridden_rules(access.rules)
    indexes = _relevant_indexes(access, kinds)
    lines = []
    for index in indexes[:limit]:
        line = _with_source(access.rules[index])
        if index in winners:
            line += f": never applies, as {_with_source(access.rules[winners[index]])} wins"
        lines.append(_safe(line))
    if len(lines) < len(indexes):
        lines.append(f"and {len(indexes) - len(lines):,} more, on the sheet")
    return lines


def _relevant_indexes(access: Access, kinds: ToolKinds) -> list[int]:
    """Leave out the project's rules on an ability that the agent's own keys do not give it."""
    abilities = set(access.abilities)
    abilities.update(kinds.get(tool, "") for tool in access.denied)
    if SEARCH in abilities:
        abilities.add(READ)  # A rule on reading a path holds for searching it too.
    indexes = []
    for index, rule in enumerate(access.rules):
        ability = kinds.get(rule.tool)
        if not rule.source or ability not in ABILITIES or ability in abilities:
            indexes.append(index)
    return indexes


def command_lines(access: Access) -> list[str]:
    """Describe each key that runs a command, as in "Stop hook: make lint (this file)"."""
    lines = []
    for grant in access.running_commands:
        commands = "; ".join(shortened(_safe(command), _LONGEST_COMMAND) for command in grant.runs)
        lines.append(f"{runner_name(grant)}: {commands} ({grant.source or _OWN_FILE})")
    return lines


def runner_name(grant: Grant) -> str:
    name = shortened(grant.name)
    if grant.kind == HOOK:
        return f"{name} hook"
    if grant.kind == COMMAND:
        return name
    return f"{grant.kind} {name}"


def note_lines(access: Access) -> list[str]:
    notes = [_safe(note) for note in access.notes]
    if access.ignored_keys:
        names = ", ".join(key.name for key in access.ignored_keys)
        notes.append(f"ignored in a plugin's agent: {names}")
    return notes


def settings_line(status: SettingsStatus) -> str:
    if status.error:
        return _safe(f"{status.name} ({status.use}: {status.error.problem})")
    return _safe(f"{status.name} ({status.use})")


def _with_source(rule: AccessRule) -> str:
    return f"{rule} ({rule.source or _OWN_FILE})"


@lru_cache(maxsize=4096)  # Masking is slow, and the editor asks on each key.
def _safe(text: str) -> str:
    """Settings can hold an API key, or a line break that would pass for another line of the sheet."""
    return " ".join(masked(text).split())
