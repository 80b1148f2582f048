"""What the registered formats, taken together, say about the name of a file or a folder."""

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from pathlib import PurePath

from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.base import FileKind
from persona_tui.formats.registry import REGISTRY, registered
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.patterns import lazy_pattern

_PERSONAL_NAME = lazy_pattern(
    r"(claude|agents)\.local\.md|settings\.local\.json|\.env(\..*local)?", re.IGNORECASE
)


def folder_file_names() -> Iterator[str]:
    """Yield the names of the files that stand for their folder, such as SOUL.md. Some come twice."""
    for format_class in registered():
        yield from format_class.layout.folder_files


def is_folder_file(name: str) -> bool:
    return _is_folder_file(name, tuple(REGISTRY))


@lru_cache(maxsize=10_000)
def _is_folder_file(name: str, _registry: tuple[str, ...]) -> bool:
    """`_registry` is only a part of the cache's key, so that a newly registered format counts."""
    return name in folder_file_names()  # This stops at a match, before it imports the later formats.


def is_personal_file(name: str) -> bool:
    """Return whether a file of this name is one user's own. It is read only if the user opens it."""
    return bool(_PERSONAL_NAME.fullmatch(name))


def is_markdown_name(name: str) -> bool:
    """Return whether some format reads a file of this name as Markdown. Plain text counts."""
    for format_class in registered():
        if format_class.language != "markdown":
            continue
        # Not `layout.matches`, which also takes the YAML files of a persona's folder.
        if any(fnmatchcase(name.lower(), pattern) for pattern in format_class.layout.patterns):
            return True
    return False


def is_collection_name(name: str) -> bool:
    """Return whether a folder of this name holds a folder for each persona."""
    return any(name == format_class.layout.collection for format_class in registered())


def size_limit(file_name: str) -> int:
    """Return the most bytes that a persona file of this name can have."""
    limits = []
    for format_class in registered():
        if format_class.layout.matches(file_name):
            limits.append(format_class.layout.file_limit)
    return max(limits, default=MAX_FILE_BYTES)


def searched_hidden_folders() -> set[str]:
    """Return the names that start with a dot, of the folders that a search goes into."""
    names: set[str] = set()
    for format_class in registered():
        names.update(format_class.layout.hidden_folders)
        if format_class.tool_folders:
            # A home such as .config/tool is in a folder that all programs share.
            names.update(home for home in format_class.tool_folders.homes if "/" not in home)
    return names


@cache
def loaded_folders() -> Mapping[str, FileKind]:
    """Return each folder of a project that a tool loads from, such as ".tool/rules", with what it holds."""
    kinds = {}
    for format_class in registered():
        for folder in format_class.layout.loaded_folders:
            kinds[folder] = format_class.kind
        if format_class.tool_folders:
            kinds |= dict.fromkeys(format_class.tool_folders.paths, format_class.kind)
    return kinds


def kind_loaded_from(folder: PurePath) -> FileKind | None:
    """Return the kind of file that a tool loads from this folder, if any does."""
    path = f"/{folder.as_posix()}/"
    if "/." not in path:
        return None
    for loaded_folder, kind in loaded_folders().items():
        if path.endswith(f"/{loaded_folder}/"):
            return kind
        # The folders below a folder of skills belong to the skills, which can keep anything there.
        if kind is not FileKind.SKILL and f"/{loaded_folder}/" in path:
            return kind
    return None


def coding_agents() -> list[CodingAgent]:
    return [format_class.agent for format_class in registered() if format_class.agent]


def agents_by_suffix() -> dict[str, CodingAgent]:
    """Return each suffix that the agents of coding tools have, with one of the formats' agent parts."""
    return {agent.suffix: agent for agent in coding_agents()}


def agent_folder_names() -> set[str]:
    """Return the names of the folders in which coding tools keep agents."""
    names: set[str] = set()
    for format_class in registered():
        if format_class.agent and format_class.tool_folders:
            names |= format_class.tool_folders.names
    return names


def bundled_file_names() -> set[str]:
    """Return the names of the files that can be a part of a persona of several files."""
    names: set[str] = set()
    for format_class in registered():
        if format_class.bundle:
            names.update(format_class.bundle.names)
    return names


def is_companion_name(name: str) -> bool:
    """Return whether a file of this name can belong to a persona whose main file is beside it."""
    for format_class in registered():
        if format_class.bundle and name in format_class.bundle.companions:
            return True
    return False
