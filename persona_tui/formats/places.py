"""The folders in which coding tools look for agents, and the archive that lies outside them."""

from pathlib import PurePath
from typing import TypeVar

ARCHIVE = ".archive"
AGENT_FOLDERS = ("agents", "agent", "output-styles", "chatmodes")
NEAR_FOLDERS = 3
"""Outside a runtime's own folder, only this many folders above a file say what the file is."""

_RUNTIME_FOLDERS = {".claude", ".github", ".copilot", ".opencode", ".cursor", ".gemini", ".codex"}
# Claude Code keeps whole checkouts under its own folder.
_CHECKOUTS = (".claude/worktrees", ".claude/plugins")

AnyPath = TypeVar("AnyPath", bound=PurePath)


def without_archive(path: AnyPath) -> AnyPath:
    """Return the path that a file has when it is not archived. That path decides its format."""
    if ARCHIVE not in path.parts:
        return path
    return type(path)(*(part for part in path.parts if part != ARCHIVE))


def place_of(path: PurePath) -> str:
    """Return the runtime's folder that a file is in, with the next one, as in ".github/agents"."""
    folders = [*without_archive(path).parent.parts, ""]
    for index in reversed(range(len(folders) - 1)):
        if runtime_folder := _runtime_folder(folders, index):
            place = f"{runtime_folder}/{folders[index + 1]}"
            return "" if place in _CHECKOUTS else place
    return ""


def searched_folder(path: AnyPath, is_agent: bool) -> AnyPath | None:
    """Return the folder above a file that a coding tool searches, or that folder's place in the archive.

    A plugin, or a tool with a moved home, has such a folder under any name. That counts only for an agent.
    """
    named = [folder for folder in path.parents if folder.name in AGENT_FOLDERS]
    for folder in named:
        above = list(without_archive(folder.parent).parts)
        if above and _runtime_folder(above, len(above) - 1):
            return folder
    if is_agent:
        for folder in named:
            if len(without_archive(path.relative_to(folder)).parts) <= NEAR_FOLDERS:
                return folder
    return None


def _runtime_folder(folders: list[str], index: int) -> str:
    """Return the name that a project has for the folder at `index`, if it is a runtime's own."""
    if folders[index] in _RUNTIME_FOLDERS:
        return folders[index]
    if folders[index] == "opencode" and index > 0 and folders[index - 1] == ".config":
        return ".opencode"
    return ""
