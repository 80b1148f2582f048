"""Finding a folder's settings files, and flagging a change to one as a review would."""

import os
from collections.abc import Iterator
from pathlib import Path

from persona_tui.formats.base import FileKind
from persona_tui.formats.known_names import is_personal_file
from persona_tui.formats.stored.names import settings_folders, settings_places
from persona_tui.formats.stored.side_files import may_be_settings
from persona_tui.library.branch.comparison import Comparison
from persona_tui.library.branch.own_settings import is_own_settings
from persona_tui.library.branch.plain_changes import plain_change_of_kind
from persona_tui.library.branch.scope import Scope
from persona_tui.library.branch.snapshot import Snapshot
from persona_tui.library.walking import is_skipped_folder
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.review.result import FileChange
from persona_tui.store.disk import read_start, resolved
from persona_tui.store.history.git_trees import Mode, TreeEntry

_DATA_SUFFIXES = (".json", ".jsonc", ".toml", ".yaml", ".yml")


def settings_files_under(top: Path) -> Iterator[Path]:
    """Personal files are left out, as they are read only if the user opens them."""
    for parent, folder_names, file_names in os.walk(top):
        folder = Path(parent)
        folder_names[:] = [name for name in folder_names if _is_searched(folder, name)]
        paths = {f"{folder.as_posix()}/{name}": name for name in file_names}
        for path, name in sorted(paths.items()):
            if "/." not in path and not path.endswith(_DATA_SUFFIXES):
                continue  # This spares the slower checks for most files.
            is_settings = is_own_settings(path) or settings_places(path) or may_be_settings(path, paths)
            if is_settings and not is_personal_file(name):
                yield folder / name


def _is_searched(parent: Path, name: str) -> bool:
    if name.startswith("."):
        return name in settings_folders()
    return not is_skipped_folder(parent, name)


def read_settings_file(path: Path, top: Path) -> bytes | None:
    """Return None if it is gone. Of an oversized file, only enough is read to refuse it."""
    real_path = resolved(path)
    if not real_path.is_relative_to(top) or is_personal_file(real_path.name):
        raise PersonaError("it is a link out of the folder, or to a personal file")
    return read_start(real_path, MAX_FILE_BYTES + 1)


def settings_change(path: Path, old: bytes | None, new: bytes | None) -> FileChange | None:
    """Return None if there is nothing to report. A content of None stands for no file."""
    if old == new:
        return None
    root = Path(path.anchor)
    name = path.relative_to(root).as_posix()
    comparison = Comparison(_snapshot(root, name, old), _snapshot(root, name, new), Scope())
    return plain_change_of_kind(comparison, name, FileKind.SETTINGS)


def _snapshot(root: Path, name: str, content: bytes | None) -> Snapshot:
    if content is None:
        return Snapshot(root, {})
    return Snapshot(root, {name: TreeEntry(Mode.FILE, "", root, content=content)})
