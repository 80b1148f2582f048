"""The files that a runtime may load but that are not listed, each with the reason."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from persona_tui.formats import detect
from persona_tui.formats.base import FileKind
from persona_tui.formats.embedded import EMBEDDING_FILES, embedded_kinds
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.known_names import (
    agents_by_suffix,
    is_folder_file,
    is_markdown_name,
    is_personal_file,
    kind_loaded_from,
)
from persona_tui.formats.places import ARCHIVE, NEAR_FOLDERS
from persona_tui.library.entry import LibraryEntry
from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.text import counted, first_few
from persona_tui.store.disk import resolved
from persona_tui.store.locations import probe_file
from persona_tui.syntax.front_matter_layout import Dialect, find_layout

_DOCUMENT_STEM = lazy_pattern("readme|index", re.IGNORECASE)
_AGENT_KEYS = {"tools", "model", "argument-hint"}
_PLUGIN_MARKER = ".claude-plugin"
_PLUGIN_FOLDERS = ("agents", "commands")


def skipped_files(candidates: Sequence[Path], entries: Sequence[LibraryEntry]) -> dict[Path, str]:
    """Return every file that is left out, although a runtime or its author may expect it to load."""
    skipped = skipped_among_agents(candidates, entries)
    listed = _listed_paths(entries)
    real_paths = {entry.real_path for entry in entries}
    for path in candidates:
        if path in listed or path in skipped or resolved(path) in real_paths:
            continue
        if os.path.isdir(path):  # noqa: PTH112 - it never raises.
            reason = _linked_folder_reason(path, real_paths)
        else:
            reason = _file_reason(path)
        if reason:
            skipped[path] = reason
    return skipped


def skipped_among_agents(candidates: Iterable[Path], entries: Sequence[LibraryEntry]) -> dict[Path, str]:
    """Return the files that lie among agents but are not listed."""
    listed = _listed_paths(entries)
    # Each folder that holds an agent, with that agent's suffix.
    neighbours: set[tuple[Path, str]] = set()
    for entry in entries:
        if entry.is_persona and not is_folder_file(entry.path.name):
            neighbours.add((entry.path.parent, entry.path.suffix))
    agents = agents_by_suffix()
    skipped = {}
    for path in candidates:
        agent = agents.get(path.suffix)
        if agent is None or path in listed or _is_document(path) or _has_project_name(path):
            continue
        is_in_agents_folder = path.parent.name == agent.folder.name and not agent.shares_suffix
        if is_in_agents_folder or (path.parent, path.suffix) in neighbours:
            try:
                skipped[path] = agent.why_not_agent(probe_file(path).text)
            except PersonaError as error:
                skipped[path] = error.problem
    return skipped


def describe_skipped(skipped: Mapping[Path, str]) -> str:
    counts = Counter(skipped.values())
    if len(counts) == 1:
        reasons = list(counts)
    else:
        reasons = [f"{reason} ({count})" for reason, count in counts.items()]
    return f"{counted(len(skipped), 'file')} skipped: {', '.join(reasons)}"


def skipped_note(skipped: Mapping[Path, str]) -> str:
    """Return a sentence that also names the first few files for each reason."""
    names_by_reason: dict[str, list[str]] = {}
    for path, reason in skipped.items():
        names_by_reason.setdefault(reason, []).append(path.name)
    groups = [f"{reason}: {first_few(names, ', ')}" for reason, names in names_by_reason.items()]
    return f"{counted(len(skipped), 'file')} skipped: {'; '.join(groups)}."


def _listed_paths(entries: Iterable[LibraryEntry]) -> set[Path]:
    listed: set[Path] = set()
    for entry in entries:
        listed.update(entry.paths)
    return listed


def _is_document(path: Path) -> bool:
    return path.stem.isupper() or bool(_DOCUMENT_STEM.fullmatch(path.stem))


def _has_project_name(path: Path) -> bool:
    """Return whether its name and place alone make it an instruction file, a skill or a command."""
    return detect.kind_of(FileProbe(path.absolute(), None)) is not FileKind.PERSONA


def _linked_folder_reason(link: Path, real_paths: Iterable[Path]) -> str:
    target = resolved(link)
    if link.name == ARCHIVE or any(path.is_relative_to(target) for path in real_paths):
        return ""
    return "a link to another folder"


def _file_reason(path: Path) -> str:
    """Return why a file is left out, or an empty string if nothing suggests that a runtime loads it."""
    if is_personal_file(path.name) and is_markdown_name(path.name):
        return "personal"
    if _has_project_name(path):
        return _project_file_reason(path)
    if path.name in EMBEDDING_FILES:
        return _settings_file_reason(path)
    if path.suffix != ".md" or _is_document(path):
        return ""
    loaded_kind = kind_loaded_from(path.absolute().parent)
    if loaded_kind is FileKind.SKILL or path.name.lower() == "skill.md":
        return "not a folder's SKILL.md"
    if loaded_kind:
        return _loaded_folder_reason(path, loaded_kind)
    if _is_in_plugin(path) or _has_agent_keys(path):
        return "its kind is not clear"
    return ""


def _settings_file_reason(path: Path) -> str:
    try:
        kinds = embedded_kinds(path.name, _text_of(path))
    except PersonaError:
        return "broken settings, which may define agents"
    return f"{' and '.join(kinds)} in a settings file" if kinds else ""


def _loaded_folder_reason(path: Path, loaded_kind: FileKind) -> str:
    if loaded_kind is FileKind.PERSONA and find_layout(_text_of(path), Dialect.USUAL).opener is None:
        return "no front matter"
    return "not named as its runtime requires"


def _project_file_reason(path: Path) -> str:
    try:
        content = probe_file(path).content
    except PersonaError as error:
        return error.problem
    return "a link to a file that is gone" if content is None else ""


def _is_in_plugin(path: Path) -> bool:
    for folder in path.parents[:NEAR_FOLDERS]:
        if folder.name in _PLUGIN_FOLDERS and os.path.lexists(folder.parent / _PLUGIN_MARKER):
            return True
    return False


def _has_agent_keys(path: Path) -> bool:
    keys = find_layout(_text_of(path), Dialect.USUAL).top_keys
    return keys >= {"name", "description"} and bool(keys & _AGENT_KEYS)


def _text_of(path: Path) -> str:
    try:
        return probe_file(path).text
    except PersonaError:
        return ""
