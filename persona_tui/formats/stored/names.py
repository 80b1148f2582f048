"""What a path alone says about who loads it. Paths are from the repository's root."""

import posixpath
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from persona_tui.formats.agents import cursor
from persona_tui.formats.agents.claude import settings as claude
from persona_tui.formats.agents.codex import settings as codex
from persona_tui.formats.agents.copilot import settings as copilot
from persona_tui.formats.agents.gemini import settings as gemini
from persona_tui.formats.agents.opencode import settings as opencode
from persona_tui.formats.known_names import (
    agent_folder_names,
    is_collection_name,
    kind_loaded_from,
    loaded_folders,
)
from persona_tui.formats.settings.kinds import Reach, SettingsKind
from persona_tui.formats.stored.tree import is_under

_PLUGIN_MANIFESTS = (
    SettingsKind(".claude-plugin/plugin.json"),
    SettingsKind(".claude-plugin/marketplace.json"),
)
_SETTINGS: dict[str, Sequence[SettingsKind]] = {
    "claude": (*claude.SETTINGS, *claude.PLUGIN_SETTINGS, *_PLUGIN_MANIFESTS),
    "codex": codex.SETTINGS,
    "copilot": copilot.SETTINGS,
    "cursor": cursor.CursorFormat.settings,
    "gemini": gemini.SETTINGS,
    "opencode": opencode.SETTINGS,
}
OWN_PATHS = {
    "claude": (".claude", "CLAUDE.md", "CLAUDE.local.md"),
    "codex": (".codex", "AGENTS.override.md"),
    "copilot": (".github/agents", ".github/instructions", ".github/copilot-instructions.md"),
    "cursor": (".cursor", ".cursorrules"),
    "gemini": (".gemini", "GEMINI.md"),
    "opencode": (".opencode", "opencode.json", "opencode.jsonc"),
}
"""The files and folders which show that a project is used with a runtime."""
_HOOKS_FOLDER = "hooks"
_OTHER_FOLDERS = ("skills", "output-styles")


class SettingsPlace(NamedTuple):
    runtime: str
    kind: SettingsKind
    project: str

    def binds(self, runtime: str, project: str) -> bool:
        """Return whether these settings apply to the agents that a runtime has in a project."""
        if runtime != self.runtime:
            return False
        if self.kind.reach is Reach.ROOT_ONLY:
            return project == self.project
        return is_under(project, self.project)


def settings_places(path: str) -> list[SettingsPlace]:
    """Return each runtime that reads a file as settings, with the project that they are for."""
    places = []
    for runtime, kind, glob in _settings_globs():
        # The glob alone would be slow for the many paths of a repository.
        start = f"/{path}".rfind("/" + glob.partition("*")[0])
        if start >= 0 and fnmatchcase(path[start:], glob):
            places.append(SettingsPlace(runtime, kind, path[:start].rstrip("/")))
    # `.opencode/opencode.json` is not also the `opencode.json` of a project called `.opencode`.
    outermost = min((place.project for place in places), key=len, default="")
    return [place for place in places if place.project == outermost]


@cache
def _settings_globs() -> list[tuple[str, SettingsKind, str]]:
    globs = []
    for runtime, kinds in _SETTINGS.items():
        for kind in dict.fromkeys(kinds):
            if not kind.pattern.startswith("~"):
                is_folder = not PurePosixPath(kind.pattern).suffix
                globs.append((runtime, kind, f"{kind.pattern}/*" if is_folder else kind.pattern))
    return globs


@cache
def tool_homes() -> frozenset[str]:
    """Return the tools' own folders. `.config` is shared with every other program."""
    return frozenset(folder.partition("/")[0] for folder in loaded_folders()) - {".config"}


@cache
def settings_folders() -> frozenset[str]:
    """Return the names of the hidden folders in which a project can have settings."""
    first_names = {glob.partition("/")[0] for _, _, glob in _settings_globs() if "/" in glob}
    return tool_homes().union(name for name in first_names if name.startswith("."))


def project_of(path: str) -> str:
    """Return the folder that holds the tool's folder in which a file is, or else the file's own folder."""
    folders = path.split("/")[:-1]
    for index in reversed(range(len(folders))):
        if folders[index] in tool_homes():
            return "/".join(folders[:index])
    return posixpath.dirname(path)


def is_in_tool_folder(path: str) -> bool:
    return project_of(path) != posixpath.dirname(path)


def is_in_hooks_folder(path: str) -> bool:
    return any(f"/{home}/{_HOOKS_FOLDER}/" in f"/{path}" for home in tool_homes())


def is_loaded_folder(folder: str) -> bool:
    """Return whether a coding tool searches this folder, or one above it."""
    path = PurePosixPath(folder)
    return any(kind_loaded_from(above) for above in (path, *path.parents))


def may_load_from(folder: str) -> bool:
    """Return whether a runtime would look into a folder of this path, whatever it holds."""
    path = PurePosixPath(folder)
    if path.name in {*tool_homes(), *agent_folder_names(), *_OTHER_FOLDERS}:
        return True
    if is_collection_name(path.name) or is_collection_name(path.parent.name):
        return True
    if is_loaded_folder(folder) or is_in_hooks_folder(f"{folder}/"):
        return True
    return any(glob.startswith(f"{path.parent.name}/{path.name}/") for _, _, glob in _settings_globs())
