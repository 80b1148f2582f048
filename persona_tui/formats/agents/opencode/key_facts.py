"""What the keys of OpenCode's agents and settings mean for a review."""

from persona_tui.formats.agents.opencode.rules import (
    LIST_KEY,
    MAP_KEY,
    is_valid_entry,
    is_valid_map,
    rules_at,
)
from persona_tui.formats.common_key_facts import LABELS, SERVER, SERVER_KEYS, TUNING, servers_at
from persona_tui.formats.settings.keys import Keys
from persona_tui.model.access_rules import ANYTHING, AccessRule, Effect, Rules
from persona_tui.model.key_data import Data, KeyChange, KeyData, as_map, value_at
from persona_tui.model.key_meanings import (
    HARMLESS,
    MODEL_NAME,
    RUNS,
    TEXT,
    KeyFacts,
    Limit,
    Permissions,
    Ranked,
    each,
    limit_switch,
    under,
)

_RULE_KEYS = ("tools", MAP_KEY, LIST_KEY)
_BUILT_IN_RULES = (
    AccessRule(Effect.ASK, "external_directory"),
    AccessRule(Effect.ASK, "doom_loop"),
    AccessRule(Effect.ASK, "read", "*.env"),
    AccessRule(Effect.ASK, "read", "*.env.*"),
)
_ASK_ABOUT_ALL = (AccessRule(Effect.ASK, ANYTHING),)


def _is_valid(key: str, value: Data) -> bool:
    if value is None or value == "":
        return True
    if key == LIST_KEY:
        return isinstance(value, list) and all(
            is_valid_entry(rule) and len(as_map(rule)) == 3 for rule in value
        )
    if key == MAP_KEY:
        return is_valid_map(value)
    return isinstance(value, dict) and all(isinstance(switch, bool) for switch in value.values())


def _own_rules(table: KeyData) -> list[Rules]:
    """Return the rules that version 1 reads, and those that version 2 does, strongest first."""
    rules = rules_at(Keys("", table))
    return [rules.version_1[::-1], rules.version_2[::-1]]


def _has_valid_sides(change: KeyChange) -> bool:
    return _is_valid(change.path[-1], change.old) and _is_valid(change.path[-1], change.new)


def _agent_rules(change: KeyChange) -> list[tuple[Rules, Rules]] | None:
    if not _has_valid_sides(change):
        return None
    readings = []
    for before, after in zip(_own_rules(change.old_file), _own_rules(change.new_file), strict=True):
        readings.append((_with_defaults(before, change.old_file), _with_defaults(after, change.new_file)))
        # A new `allow` undoes a limit in the user's settings. It counts unless the agent limits that tool.
        unlimited = []
        for rule in after:
            if rule.effect is not Effect.ALLOW:
                unlimited.append(AccessRule(Effect.ALLOW, rule.tool))
        usual = (*unlimited, *_ASK_ABOUT_ALL)
        readings.append((before + usual, after + usual))
    return readings


def _with_defaults(rules: Rules, agent: KeyData) -> Rules:
    """A subagent can call other agents only if a rule names `task`."""
    if agent.get("mode") == "subagent" and not any(rule.tool == "task" for rule in rules):
        return (AccessRule(Effect.DENY, "task"), *rules, *_BUILT_IN_RULES)
    return rules + _BUILT_IN_RULES


def _settings_rules(change: KeyChange) -> list[tuple[Rules, Rules]] | None:
    """The user's settings and the built-in agents have rules too, so a new `allow` always counts."""
    if not _has_valid_sides(change):
        return None
    owner = change.path[:-1]
    old_rules = _own_rules(as_map(value_at(change.old_file, owner)))
    new_rules = _own_rules(as_map(value_at(change.new_file, owner)))
    general_rules = _own_rules(change.new_file if owner else {})
    readings = []
    for before, after, general in zip(old_rules, new_rules, general_rules, strict=True):
        for weaker in (general, general + _ASK_ABOUT_ALL):
            readings.append((before + weaker, after + weaker))
    return readings


_AGENT_KEYS: KeyFacts = {
    **LABELS,
    **TUNING,
    **each(HARMLESS, "variant hidden reasoningEffort textVerbosity"),
    **each(Limit(), "steps maxSteps"),
    **each(limit_switch("agent switched on"), "disable disabled"),
    **each(TEXT, "prompt system"),
    # As a subagent, it cannot call others unless a rule lets it.
    "mode": Ranked("mode changed", ("subagent", None), same=("all", "primary")),
}
_SETTINGS_RULES: KeyFacts = dict.fromkeys(_RULE_KEYS, Permissions(_settings_rules))
_INLINE_AGENT: KeyFacts = {**_AGENT_KEYS, **_SETTINGS_RULES}
_INLINE_COMMAND: KeyFacts = {"description": HARMLESS, "model": MODEL_NAME, "template": TEXT}

AGENT: KeyFacts = {**_AGENT_KEYS, **dict.fromkeys(_RULE_KEYS, Permissions(_agent_rules))}
SETTINGS: KeyFacts = {
    **_SETTINGS_RULES,
    **each(HARMLESS, "$schema theme tui keybinds layout username logLevel"),
    **each(MODEL_NAME, "model small_model"),
    **each(RUNS, "plugin plugins formatter/*/command lsp/*/command"),
    **under("agent/*", _INLINE_AGENT),
    **under("agents/*", _INLINE_AGENT),
    **under("command/*", _INLINE_COMMAND),
    **under("commands/*", _INLINE_COMMAND),
    **servers_at("mcp/servers"),  # Version 2 has its servers one level down.
    "mcp/*": SERVER,
    **under("mcp/*", SERVER_KEYS),
    "share": Ranked("sessions shared", ("disabled", None, "auto"), same=("manual",)),
}
