"""Flags for a change to our own files in a project: `.persona-tui.yaml` and `behavior.yaml`."""

import posixpath
from contextlib import suppress
from pathlib import Path, PurePosixPath

from persona_tui.behavior.file_name import RULES_FILE
from persona_tui.library.branch.snapshot import Snapshot
from persona_tui.model.errors import PersonaError
from persona_tui.model.secrets import masked
from persona_tui.review.flag import Flag, FlagKind, FlagSeverity, Stakes
from persona_tui.store.project_settings import FILE_NAME, IgnoreEntry, ProjectSettings, parse_project_settings
from persona_tui.store.yaml_file import YamlFile


def is_own_settings(path: str) -> bool:
    return posixpath.basename(path) in (FILE_NAME, RULES_FILE)


def nearest_project_settings(snapshot: Snapshot, file_name: str) -> str | None:
    """Return the path of the `.persona-tui.yaml` that applies to a file."""
    for folder in PurePosixPath(file_name).parents:
        path = str(folder / FILE_NAME)
        if path in snapshot.paths:
            return path
    return None


def own_settings_flags(path: str, old: Snapshot, new: Snapshot) -> list[Flag]:
    try:
        if posixpath.basename(path) == RULES_FILE:
            return _behavior_flags(path, old, new)
        return _project_flags(path, old, new)
    except PersonaError as error:
        return [Flag(FlagKind.BROKEN, "file broken", masked(error.problem))]


def _behavior_flags(path: str, old: Snapshot, new: Snapshot) -> list[Flag]:
    """Its guidelines go into every prompt, and its rules choose them, so no key is known to be harmless."""
    before: dict[str, object] = {}
    with suppress(PersonaError):
        before = _yaml_keys(old, path)
    after = _yaml_keys(new, path)
    flags = []
    for key in before | after:
        if key == "version" or before.get(key) == after.get(key):
            continue
        old_text = masked(str(before[key])) if key in before else None
        new_text = masked(str(after[key])) if key in after else None
        flag = Flag(FlagKind.SETTING, "setting changed", masked(key), old=old_text, new=new_text, key=(key,))
        flags.append(flag)
    return flags


def _yaml_keys(snapshot: Snapshot, path: str) -> dict[str, object]:
    root = YamlFile.from_bytes(snapshot.read(path) or b"", Path(path)).root
    return {key: node.data() for key, node in root.by_key().items()} if root else {}


def _project_flags(path: str, old: Snapshot, new: Snapshot) -> list[Flag]:
    before = ProjectSettings()
    with suppress(PersonaError):
        before = _project_settings(old, path)
    after = ProjectSettings()
    if nearest := nearest_project_settings(new, path):  # Once a file is deleted, the one above it applies.
        after = _project_settings(new, nearest)
    flags = []
    for entry in after.ignore:
        if entry not in before.ignore and IgnoreEntry(entry.name) not in before.ignore:
            text = masked(f"{entry.name} in {entry.pattern}" if entry.pattern else entry.name)
            flags.append(
                Flag(FlagKind.SETTING, "new ignore", text, new=text, key=("ignore",), stakes=Stakes.ACCESS)
            )
    if before.budget != after.budget:
        detail = f"{before.budget or 'none'} → {after.budget or 'none'}"
        flags.append(Flag(FlagKind.SETTING, "budget changed", detail, FlagSeverity.NOTE, key=("budget",)))
    return flags


def _project_settings(snapshot: Snapshot, path: str) -> ProjectSettings:
    return parse_project_settings(snapshot.read(path) or b"", Path(path))
