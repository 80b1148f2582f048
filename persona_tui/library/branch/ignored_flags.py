"""Marking the flags that the project ignores. Only the base counts, so a branch cannot silence its review."""

from dataclasses import replace
from pathlib import Path, PurePosixPath

from persona_tui.library.branch.own_settings import nearest_project_settings
from persona_tui.library.branch.snapshot import Snapshot
from persona_tui.model.errors import PersonaError
from persona_tui.review.flag import Flag, FlagKind
from persona_tui.review.result import FileChange
from persona_tui.store.project_settings import ProjectSettings, parse_project_settings


class IgnoredKinds:
    """What the `.persona-tui.yaml` files of the base ignore. With no base, that is nothing."""

    def __init__(self, base: Snapshot | None, base_name: str) -> None:
        self._base = base
        self._base_name = base_name
        self._settings_by_path: dict[str, ProjectSettings] = {}

    def marked(self, flags: list[Flag], change: FileChange) -> list[Flag]:
        # Both names count, or a move into an ignored folder would silence the review.
        ignored_kinds = self._ignored_in(change.old_name) & self._ignored_in(change.name)
        if not ignored_kinds:
            return flags
        return [_marked(flag, ignored_kinds) for flag in flags]

    def _ignored_in(self, file_name: str) -> set[str]:
        if self._base is None:
            return set()
        path = nearest_project_settings(self._base, file_name)
        if path is None:
            return set()
        if path not in self._settings_by_path:
            self._settings_by_path[path] = self._parsed(self._base.read(path), path)
        file = PurePosixPath(file_name).relative_to(PurePosixPath(path).parent)
        return {entry.name for entry in self._settings_by_path[path].ignore if entry.covers(file)}

    def _parsed(self, data: bytes | None, path: str) -> ProjectSettings:
        hint = "a review reads it from the base, so repair it there first, in a change of its own"
        if data is None:
            raise PersonaError(f"{path} cannot be read at {self._base_name}", hint)
        try:
            return parse_project_settings(data, Path(path))
        except PersonaError as error:
            raise PersonaError(f"{path} is broken at {self._base_name} ({error})", hint) from error


def _marked(flag: Flag, ignored_kinds: set[str]) -> Flag:
    """A group is ignored only if all of its parts are."""
    is_kind_ignored = flag.kind in ignored_kinds
    if not flag.parts:
        return replace(flag, is_ignored=is_kind_ignored)
    if flag.kind is FlagKind.UNLOADED and is_kind_ignored:
        return replace(flag, is_ignored=True)  # Its parts only list what the unloaded file says.
    parts = tuple(_marked(part, ignored_kinds) for part in flag.parts)
    is_ignored = all(part.is_ignored for part in parts)
    if flag.key and not flag.is_about_prose:
        # The key is a risk of its own, even if its only parts are the rules of a file that it unloads.
        is_ignored = is_ignored and is_kind_ignored
    return replace(flag, parts=parts, is_ignored=is_ignored)
