"""Finding the project, and the repository, that a file belongs to."""

import os
from pathlib import Path, PurePath

from persona_tui.formats.places import place_of, without_archive
from persona_tui.model.one_pass import once_per_pass

_USER_FOLDERS = (".config", ".copilot")
"""The tools' folders that are only ever in a user's home."""


@once_per_pass
def project_root(path: PurePath) -> Path | None:
    """Return the folder that holds the tool's own folder, such as the parent of `.claude`.

    Return None for a user's own agent, a plugin's, or a loose file. Those can run in any project.
    """
    tool_folder = place_of(path).partition("/")[0]
    if not tool_folder or tool_folder in _USER_FOLDERS:
        return None
    for folder in Path(without_archive(path)).parents:
        if folder.name == tool_folder:
            return None if is_home(folder.parent) else folder.parent
    return None


@once_per_pass
def repository_root(folder: Path) -> Path | None:
    """Return the top of the git repository that a folder is in, without running git."""
    for candidate in (folder, *folder.parents):
        if os.path.lexists(f"{candidate}/.git"):
            return candidate
    return None


def folders_down_to(root: Path) -> list[Path]:
    """Return the folders from the top of the repository down to `root`. Outside one, that is `root` alone.

    A home that is kept in git is not part of the projects in it.
    """
    top = repository_root(root)
    folders = [root]
    while top and folders[0] != top and not is_home(folders[0].parent):
        folders.insert(0, folders[0].parent)
    return folders


@once_per_pass
def is_home(folder: Path) -> bool:
    home = Path.home()
    return folder in (home, home.resolve())
