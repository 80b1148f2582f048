"""Where a path is, relative to the folders that coding tools search and to the archive outside them."""

from pathlib import PurePath
from typing import TypeVar

from persona_tui.formats.registry import registered
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.model.one_pass import once_per_pass

ARCHIVE = ".archive"
NEAR_FOLDERS = 3
"""Outside a tool's own folder, only this many folders above a file say what the file is."""

AnyPath = TypeVar("AnyPath", bound=PurePath)


def without_archive(path: AnyPath) -> AnyPath:
    """Return the path that a file has when it is not archived. That path decides its format."""
    if ARCHIVE not in path.parts:
        return path
    return type(path)(*(part for part in path.parts if part != ARCHIVE))


@once_per_pass
def place_of(path: PurePath) -> str:
    """Return the nearest tool's folder above a file, and the folder below that, as `ToolFolders` has them.

    Return an empty string if the file is in no tool's folder, or in a checkout that a tool keeps there.
    """
    folders = without_archive(path).parent.parts
    for start in reversed(range(len(folders))):
        tool = _tool_with_folder(folders[start])
        if tool is None:
            continue
        below = "/".join(folders[start:]) + "/"
        for home in tool.homes:
            if below.startswith(f"{home}/"):
                next_folder = below.removeprefix(f"{home}/").partition("/")[0]
                place = f"{home}/{next_folder}"
                return "" if place in tool.checkouts else place
    return ""


def searched_folder(folder: AnyPath, is_agent: bool) -> AnyPath | None:
    """Return the folder, this one or one above it, that a coding tool searches, or its place in the archive.

    A plugin, or a tool with a moved home, has such a folder under any name. That counts only for an agent.
    """
    names: set[str] = set()
    homes: set[str] = set()
    for format_class in registered():
        if format_class.tool_folders:
            names |= format_class.tool_folders.names
            homes |= format_class.tool_folders.homes
    candidates = [above for above in (folder, *folder.parents) if above.name in names]
    for candidate in candidates:
        parent = without_archive(candidate.parent)
        if any(parent.match(home) for home in homes):
            return candidate
    if is_agent:
        for candidate in candidates:
            depth = len(without_archive(folder.relative_to(candidate)).parts)
            if depth < NEAR_FOLDERS:
                return candidate
    return None


def _tool_with_folder(name: str) -> ToolFolders | None:
    """Return the folders of the tool whose paths start with this name. Later formats are not imported."""
    if not name.startswith("."):
        return None
    for format_class in registered():
        folders = format_class.tool_folders
        if folders and any(path.startswith(f"{name}/") for path in folders.paths):
            return folders
    return None
