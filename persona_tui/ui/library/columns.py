"""Works out the text in each column of the library's table."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from enum import StrEnum
from pathlib import Path

from persona_tui.formats.base import FileKind
from persona_tui.formats.known_names import is_collection_name, is_folder_file, loaded_folders
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.origin import Origin
from persona_tui.model.access import READ, SEARCH
from persona_tui.model.sequences import shared_ends


class Column(StrEnum):
    """A column of the table. Its value is its heading."""

    NAME = "Name"
    KIND = "Kind"
    FOLDER = "Folder"
    RUNTIME = "Runtime"
    ABILITIES = "Can"


ColumnTexts = dict[Column, dict[Path, str]]
"""For each column, the text of each persona by its path."""


def column_texts(entries: Collection[LibraryEntry]) -> ColumnTexts:
    """Leave out an empty column, and a folder or a runtime that all the personas share."""
    all_columns = {
        Column.NAME: {entry.path: entry.label for entry in entries},
        Column.KIND: _kinds(entries),
        Column.FOLDER: _folders(entries),
        Column.RUNTIME: _runtimes(entries),
        Column.ABILITIES: {entry.path: _abilities(entry) for entry in entries},
    }
    columns = {}
    for column, texts in all_columns.items():
        distinct_texts = set(texts.values())
        is_shared = len(distinct_texts) < 2 and distinct_texts != {Origin.USER}
        if column in (Column.FOLDER, Column.RUNTIME) and is_shared:
            continue
        if any(distinct_texts):
            columns[column] = texts
    return columns


def _kinds(entries: Collection[LibraryEntry]) -> dict[Path, str]:
    if all(entry.is_persona for entry in entries):
        return {}
    return {entry.path: entry.kind.value for entry in entries}


def _runtimes(entries: Collection[LibraryEntry]) -> dict[Path, str]:
    texts = {}
    for entry in entries:
        if entry.file and entry.is_persona:
            texts[entry.path] = entry.runtime or entry.file.format.name
        elif entry.file:
            texts[entry.path] = entry.runtime or "several"
    return texts


def _abilities(entry: LibraryEntry) -> str:
    access = entry.access
    if access is None:
        return ""
    if access.has_every_tool and not access.denied:
        return "all tools"
    abilities = list(access.abilities)
    if READ in abilities and SEARCH in abilities:
        abilities.remove(SEARCH)  # The column is narrow, and "read" suggests it.
    if any(not grant.source for grant in access.running_commands):
        abilities.append("commands")  # Its own hooks or servers run them, whatever its tools are.
    if abilities:
        return " ".join(abilities)
    if access.tools:
        return "other tools"
    return "no tools"


def _folders(entries: Collection[LibraryEntry]) -> dict[Path, str]:
    """Return each persona's folder, without the start that all share. One from elsewhere has its origin."""
    texts: dict[Path, str] = {}
    folder_parts = {}
    parents = [entry.path.parts[:-1] for entry in entries if entry.origin is Origin.FOLDER]
    top_length = _shared_start_length(parents) if parents else 0
    for entry in entries:
        if entry.origin is not Origin.FOLDER:
            texts[entry.path] = entry.origin_label
        elif not entry.is_archived:
            folder_parts[entry.path] = _folder_parts(entry, top_length)
    if folder_parts:
        shared_length = _shared_start_length(list(folder_parts.values()))
        for path, parts in folder_parts.items():
            folder = "/".join(parts[shared_length:]) or "."
            texts[path] = f"{folder}/"

    # Rows that would look the same are told apart by their paths.
    paths_by_row = defaultdict(list)
    for entry in entries:
        paths_by_row[entry.label, entry.runtime, texts.get(entry.path)].append(entry.path)
    for paths in paths_by_row.values():
        if len(paths) > 1:
            texts |= _differing_parts(paths)
    return texts


def _folder_parts(entry: LibraryEntry, top_length: int) -> tuple[str, ...]:
    """Leave out a runtime's own folders, such as personas or .claude/agents. The runtime has a column."""
    parts = entry.path.parts[:-1]
    if not entry.is_persona:
        return _without_tool_folder(parts, entry.kind)
    if is_folder_file(entry.path.name) and len(parts) > top_length:
        parts = parts[:-1]  # That folder is named for the persona, unless it holds all the others too.
        if parts and is_collection_name(parts[-1]):
            return parts[:-1]
    agent = entry.file.format.agent if entry.file else None
    if agent is None or agent.tool_folder not in parts:
        return parts
    start = parts.index(agent.tool_folder)
    return parts[:start] + parts[start + len(agent.folder.parts) :]


def _without_tool_folder(parts: tuple[str, ...], kind: FileKind) -> tuple[str, ...]:
    """Leave out a folder such as .claude/rules, and the folder that is named for a skill."""
    if kind is FileKind.SKILL:
        parts = parts[:-1]
    for start in reversed(range(len(parts))):
        if "/".join(parts[start : start + 2]) in loaded_folders():
            return parts[:start] + parts[start + 2 :]
    return parts


def _differing_parts(paths: Sequence[Path]) -> dict[Path, str]:
    """Return each path without the start and the end that all of them share."""
    start_length = _shared_start_length([path.parts for path in paths])
    reversed_ends = [path.parts[start_length:][::-1] for path in paths]
    end_length = _shared_start_length(reversed_ends)
    texts = {}
    for path in paths:
        middle = path.parts[start_length : len(path.parts) - end_length]
        texts[path] = "/".join(middle) or "."
    return texts


def _shared_start_length(sequences: Sequence[tuple[str, ...]]) -> int:
    length, _ = shared_ends(min(sequences), max(sequences))  # The others sort between these two.
    return length
