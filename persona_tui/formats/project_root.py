"""Finding the project that a coding agent's file belongs to."""

from pathlib import Path, PurePath

from persona_tui.formats.places import place_of, without_archive

_USER_FOLDERS = (".config", ".copilot")
"""The tools' folders that are only ever in a user's home."""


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


def is_home(folder: Path) -> bool:
    home = Path.home()
    return folder in (home, home.resolve())
