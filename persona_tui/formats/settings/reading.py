"""Reading a project's settings from disk. A file is parsed again only when it has changed."""

import os
import stat
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.known_names import is_personal_file
from persona_tui.formats.project_root import folders_down_to
from persona_tui.formats.settings.kinds import Reach, Settings, SettingsKind
from persona_tui.model.access import SettingsStatus, SettingsUse
from persona_tui.model.errors import PersonaError
from persona_tui.model.file_signature import signature
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.one_pass import once_per_pass
from persona_tui.syntax.decoding import decode


class SettingsFiles(NamedTuple):
    applied: tuple[Settings, ...] = ()
    statuses: tuple[SettingsStatus, ...] = ()
    """One for each file that exists, applied or not."""


def read_settings(root: Path | None, kinds: Sequence[SettingsKind]) -> SettingsFiles:
    """Read the files of these kinds, in order. With no project, only the user's own files are named."""
    return _read_all(root, tuple(kinds))


@once_per_pass
def _read_all(root: Path | None, kinds: tuple[SettingsKind, ...]) -> SettingsFiles:
    applied = []
    statuses = _statuses_above(root, kinds) if root else []
    for kind in kinds:
        for name, path in _existing_files(root, kind.pattern).items():
            if root is None or kind.interpret is None:
                use = SettingsUse.PERSONAL if kind.is_personal else SettingsUse.NOT_UNDERSTOOD
                statuses.append(SettingsStatus(name, path, use))
                continue
            outcome = _read(root, name, kind, signature(path))
            if isinstance(outcome, PersonaError):
                statuses.append(SettingsStatus(name, path, SettingsUse.UNREADABLE, outcome))
            else:
                applied.append(outcome)
                statuses.append(SettingsStatus(name, path, SettingsUse.APPLIED))
    return SettingsFiles(tuple(applied), tuple(statuses))


def _statuses_above(root: Path, kinds: Sequence[SettingsKind]) -> list[SettingsStatus]:
    """Name the files that the runtime also applies, from the folders above the project."""
    reaches = {kind.reach for kind in kinds}
    folders_by_reach: dict[Reach, Sequence[Path]] = {Reach.ROOT_ONLY: ()}
    if Reach.EVERY_PARENT in reaches:
        folders_by_reach[Reach.EVERY_PARENT] = list(root.parents)
    if Reach.REPOSITORY in reaches:
        folders_by_reach[Reach.REPOSITORY] = folders_down_to(root)[:-1]
    statuses = []
    for kind in kinds:
        for folder in folders_by_reach[kind.reach]:
            for path in _existing_files(folder, kind.pattern).values():
                name = Path(os.path.relpath(path, root)).as_posix()
                statuses.append(SettingsStatus(name, path, SettingsUse.ABOVE))
    return statuses


def _existing_files(root: Path | None, pattern: str) -> dict[str, Path]:
    """Return the files by name. This runs on each key, so it makes a Path only for a file that exists."""
    if pattern.startswith("~"):
        location = pattern.replace("~", str(Path.home()), 1)
    elif root is None:
        return {}
    elif "*" in pattern:
        return {path.relative_to(root).as_posix(): path for path in sorted(root.glob(pattern))}
    else:
        location = f"{root}/{pattern}"
    if os.access(location, os.F_OK, follow_symlinks=False):
        return {pattern: Path(location)}
    return {}


@lru_cache(maxsize=128)
def _read(
    root: Path, name: str, kind: SettingsKind, _signature: tuple[int, ...] | None
) -> Settings | PersonaError:
    """`_signature` is only a part of the cache's key."""
    path = Path(os.path.realpath(root / name))
    if not path.is_relative_to(os.path.realpath(root)):
        return PersonaError("it is a link out of the project", "put the file in the project")
    if is_personal_file(path.name) or ".local." in path.name:
        return PersonaError("it is a link to a personal file", "give the project a file of its own")
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            return PersonaError("it is not a file", "put a file in its place")
        with path.open("rb") as file:
            text, _ = decode(file.read(MAX_FILE_BYTES + 1))
        return kind.read(name, text)
    except OSError as error:
        return PersonaError(f"it cannot be opened ({error.strerror})", "check its permissions, or its link")
    except PersonaError as error:
        return error
