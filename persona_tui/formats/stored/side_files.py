"""The files that a runtime reads only because of where they are, and that no format here describes."""

import posixpath
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import NamedTuple

from persona_tui.formats.ethos import files as ethos_files
from persona_tui.formats.soul.files import SOUL
from persona_tui.formats.stored.names import project_of, settings_places, tool_homes
from persona_tui.formats.stored.references import Use
from persona_tui.formats.stored.tree import joined

EDITOR_SETTINGS = ".vscode/settings.json"

_ETHOS_COLLECTION = "personalities"
_ETHOS_SETTINGS = ("mcp.yaml", "tools.yaml")
_ETHOS_FOLDERS = ("skills", "commands")
_OPENCLAW_INSTRUCTIONS = ("TOOLS.md", "HEARTBEAT.md", "BOOT.md")
_OPENCLAW_FIRST_RUN = "BOOTSTRAP.md"
_GEMINI_PROMPT = ".gemini/system.md"
_SETTINGS_GLOBS = (
    EDITOR_SETTINGS,
    ".cursorignore",
    ".geminiignore",
    ".github/lsp.json",
    ".opencode/mode/*.md",
    ".opencode/modes/*.md",
    "gemini-extension.json",
)
_GITHUB = ".github"  # Copilot shares it with other programs.
_EXTENSIONS = "/.github/extensions/"
_SETTINGS_ENDINGS = (".json", ".jsonc", ".toml", ".yaml", ".yml", ".env")


class PlacedUse(NamedTuple):
    use: Use
    owner: str
    """The main file of the persona that it belongs to, or else the file itself."""


def may_be_settings(path: str, paths: Collection[str]) -> bool:
    """Return whether a file may give access. Any data file at the top of a runtime's own folder may."""
    file = PurePosixPath(path)
    is_in_runtime_home = file.parent.name in tool_homes() and file.parent.name != _GITHUB
    if is_in_runtime_home and path.endswith(_SETTINGS_ENDINGS):
        return True
    if file.name in _ETHOS_SETTINGS:
        return _ethos_file_in(posixpath.dirname(path), paths) is not None
    if _EXTENSIONS in f"/{path}" or any(map(file.match, _SETTINGS_GLOBS)):
        return True
    # On macOS and Windows, a runtime finds its settings under any case.
    return path != path.lower() and bool(settings_places(path.lower()))


def use_by_place(path: str, paths: Collection[str]) -> PlacedUse | None:
    """Return what is done with a file because of where it is."""
    folder, name = posixpath.split(path)
    if name in (*_OPENCLAW_INSTRUCTIONS, _OPENCLAW_FIRST_RUN) and joined(folder, SOUL) in paths:
        # OpenClaw deletes the first run's file when that is over.
        use = Use.AVAILABLE if name == _OPENCLAW_FIRST_RUN else Use.TOLD
        return PlacedUse(use, joined(folder, SOUL))
    if path == joined(project_of(path), _GEMINI_PROMPT):
        return PlacedUse(Use.TOLD, path)
    while folder:
        folder, name = posixpath.split(folder)
        if name in _ETHOS_FOLDERS and (owner := _ethos_file_in(folder, paths)):
            return PlacedUse(Use.AVAILABLE, owner)
    return None


def _ethos_file_in(folder: str, paths: Collection[str]) -> str | None:
    """Return the main file of the Ethos personality in a folder, if it holds one."""
    files = [joined(folder, name) for name in ethos_files.FILE_NAMES if joined(folder, name) in paths]
    is_in_collection = PurePosixPath(folder).parent.name == _ETHOS_COLLECTION
    return files[0] if len(files) > 1 or (files and is_in_collection) else None
