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


def migrate_keys(keys: Mapping[str, str]) -> dict[str, str]:
    """Return the remapped keys under today's ids. If an action is there under both, the later line wins."""
    migrated = {}
    for action_id, key_names in keys.items():
        migrated[RENAMED_ACTION_IDS.get(action_id, action_id)] = key_names
    return migrated
