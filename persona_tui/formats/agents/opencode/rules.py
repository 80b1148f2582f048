"""OpenCode's two syntaxes for rules, in an agent or a settings file. In both, the last match wins.

Version 1 reads the maps `tools` and `permission`. Version 2 reads the list `permissions` or, if there is
none, those maps. Rules are returned in the order of the file, with version 1's names for the tools.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from persona_tui.formats.settings.keys import DataPath, Keys
from persona_tui.model.access_rules import ANYTHING, AccessRule, Effect, Rules

MAP_KEY = "permission"
LIST_KEY = "permissions"
AGENT_KEYS = ("agent", "agents")
"""The keys under which a settings file has agents, in version 1 and in version 2."""
EFFECTS = tuple(effect.value for effect in Effect)
COVERED_BY_EDIT = ("write", "patch", "multiedit", "apply_patch")
"""The tools that have no permission of their own."""
VERSION_2_NAMES = {"bash": "shell", "task": "subagent"}
VERSION_1_NAMES = {new: old for old, new in VERSION_2_NAMES.items()}


class VersionedRules(NamedTuple):
    version_1: Rules
    version_2: Rules
    needs_version_2: bool
    """True if it has the list and neither map, so it is written for version 2 alone."""


@lru_cache(maxsize=64)
def rules_at(keys: Keys, *path: str) -> VersionedRules:
    """Return the rules at the top of a file, or under a path such as that of one agent."""
    table = keys.table(*path)
    from_maps = (*_switch_rules(keys, (*path, "tools")), *_map_rules(keys, (*path, MAP_KEY)))
    if isinstance(table.get(LIST_KEY), list):
        return VersionedRules(from_maps, tuple(_list_rules(keys, (*path, LIST_KEY))), not from_maps)
    translated = [replace(rule, tool=VERSION_1_NAMES.get(rule.tool, rule.tool)) for rule in from_maps]
    return VersionedRules(from_maps, tuple(translated), needs_version_2=False)


def is_valid_entry(entry: object) -> bool:
    """Return whether an item of the list has an action, a resource and a known effect."""
    if not isinstance(entry, Mapping) or entry.get("effect") not in EFFECTS:
        return False
    return isinstance(entry.get("action"), str) and isinstance(entry.get("resource"), str)


def is_valid_map(permission: object) -> bool:
    if isinstance(permission, Mapping):
        return all(map(is_valid_map, permission.values()))
    return permission in EFFECTS


def _switch_rules(keys: Keys, path: tuple[str, ...]) -> Iterator[AccessRule]:
    for name, switch in keys.table(*path).items():
        tool = "edit" if name in COVERED_BY_EDIT else name
        effect = Effect.DENY if str(switch).lower() == "false" else Effect.ALLOW
        yield _rule(keys, (*path, name), effect, tool)


def _map_rules(keys: Keys, path: tuple[str, ...]) -> Iterator[AccessRule]:
    permission = keys.get(*path)
    if permission in EFFECTS:
        yield _rule(keys, path, permission, ANYTHING)
    for tool, value in keys.table(*path).items():
        if value in EFFECTS:
            yield _rule(keys, (*path, tool), value, tool)
        for pattern, effect in keys.table(*path, tool).items():
            if effect in EFFECTS:
                yield _rule(keys, (*path, tool, pattern), effect, tool, pattern)


def _list_rules(keys: Keys, path: tuple[str, ...]) -> Iterator[AccessRule]:
    for index, entry in enumerate(keys.get(*path)):
        # In the list, version 1's names match no tool.
        if not is_valid_entry(entry) or entry["action"] in VERSION_2_NAMES:
            continue
        action = entry["action"]
        tool = VERSION_1_NAMES.get(action, action)
        pattern = entry["resource"]
        written = action if pattern == ANYTHING else f"{action} `{pattern}`"
        yield replace(_rule(keys, (*path, index), entry["effect"], tool, pattern), written=written)


def _rule(keys: Keys, path: DataPath, effect: str, tool: str, pattern: str = ANYTHING) -> AccessRule:
    is_for_one_agent = path[0] in AGENT_KEYS
    line = keys.line_of(path)
    return AccessRule(
        Effect(effect), tool, pattern, keys.source, is_for_one_agent=is_for_one_agent, line=line
    )
