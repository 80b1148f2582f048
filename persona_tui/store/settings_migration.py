"""Brings settings that an earlier release stored up to date. The file itself is left as the user wrote it."""

from collections.abc import Mapping

RENAMED_ACTION_IDS = {
    "edit.compare": "app.compare",
    "playground.compare": "app.compare",
    "playground.set_up": "app.set_up_server",
    "playground.zoom": "playground.present",
    "scenarios.edit": "scenarios.open_editor",
}
"""Each former id, with the id that its action has today."""

MERGED_ACTION_IDS = {
    "app.convert": ("app.export", ""),
    "compare.add_shaping": ("compare.add_column", "c"),
    "edit.next_section": ("edit.next_view", "ctrl+l"),
    "timeline.restore_field": ("timeline.restore", "r"),
    "timeline.revert_change": ("timeline.revert", "u"),
}
"""Each id whose action became a part of another, with that other's id and default key, if any."""


def migrate_keys(keys: Mapping[str, str]) -> dict[str, str]:
    """Return the remapped keys under today's ids. If an action is there under both, the later line wins.

    The keys of a merged action are added to those of the action that now does its job.
    """
    migrated = {}
    for action_id, key_names in keys.items():
        migrated[RENAMED_ACTION_IDS.get(action_id, action_id)] = key_names
    for former_id, (action_id, default_key) in MERGED_ACTION_IDS.items():
        if former_id not in migrated:
            continue
        own_keys = _split(migrated.get(action_id, ""))
        is_default_taken = any(default_key in _split(key_names) for key_names in migrated.values())
        if not own_keys and not is_default_taken:
            own_keys = _split(default_key)
        all_keys = [*own_keys, *_split(migrated.pop(former_id))]
        migrated[action_id] = ",".join(dict.fromkeys(all_keys))
    return migrated


def _split(key_names: str) -> list[str]:
    return [key.strip() for key in key_names.split(",") if key.strip()]
