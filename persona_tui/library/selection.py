"""Selecting the personas that `check` and `test` examine for a PATH."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from persona_tui.formats.known_names import coding_agents, is_collection_name, is_personal_file
from persona_tui.library import discovery
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.opening import open_reader, require_persona
from persona_tui.library.skipped import skipped_among_agents, skipped_files, skipped_note
from persona_tui.model.errors import PersonaError
from persona_tui.render.kind_counts import counted_kinds
from persona_tui.store.locations import abbreviated, default_persona, expanded, persona_path, probe_file
from persona_tui.store.reader import PersonaReader


@dataclass
class Selection:
    personas: list[PersonaReader] = field(default_factory=list)
    """The files that can be read, of the kinds that were asked for. Their text may still be broken."""
    unreadable: dict[Path, PersonaError] = field(default_factory=dict)
    other_files: list[Path] = field(default_factory=list)
    """The files whose names could be a persona's, but that were not recognised as one."""
    is_collection: bool = False
    notes: list[str] = field(default_factory=list)
    """What to tell the user about the selection, such as the files that were left out."""

    @property
    def size(self) -> int:
        return len(self.personas) + len(self.unreadable)

    def add_file(self, path: str, format_name: str | None) -> None:
        try:
            reader = open_reader(path, format_name)
            require_persona(path, reader)
            reader.read()
        except PersonaError as error:
            self.unreadable[persona_path(path)] = error
        else:
            self.personas.append(reader)


def select(path: str | None, format_name: str | None = None, every_kind: bool = False) -> Selection:
    """Return the persona at a path, or all under a folder. With no path, take what the app would open.

    With `every_kind`, a folder's instruction files, skills and commands are taken too.
    """
    selection = Selection()
    if path is None and not format_name and discovery.folder_to_open(Path.cwd(), every_kind):
        path = os.curdir
    if path is None:
        path = str(_existing_default())
        selection.notes.append(
            f"No PATH was given, so this is the default persona, {abbreviated(Path(path))}."
        )
    is_folder = os.path.isdir(expanded(path))  # noqa: PTH112 - it never raises.
    # --format with a persona's own folder describes that persona, and not its neighbours.
    if is_folder and (not format_name or discovery.is_collection(path)):
        _add_folder(selection, expanded(path), format_name, every_kind)
    else:
        selection.add_file(path, format_name)
    return selection


def _existing_default() -> Path:
    path = default_persona()
    if not os.path.lexists(path):
        raise PersonaError(
            "nothing was checked: this folder has no agents or SOUL.md, and there is no default persona yet",
            "give a PATH, such as `.` for every persona under this folder",
        )
    return path


def _add_folder(selection: Selection, folder: Path, format_name: str | None, every_kind: bool) -> None:
    folder_errors: list[OSError] = []
    candidates = list(discovery.under(folder, on_error=folder_errors.append))
    entries = list(discovery.read_all(candidates, every_kind))
    other_kinds = [entry.kind for entry in entries if not entry.is_persona]
    if format_name and other_kinds:
        selection.notes.append(f"Left out, as --format is for personas: {counted_kinds(other_kinds)}.")
    listed: set[Path] = set()
    for entry in entries:
        listed.update(entry.paths)
        if format_name and not entry.is_persona:
            continue
        if entry.file and entry.document and not format_name:
            selection.personas.append(entry.file)
        else:
            selection.add_file(str(entry.path), format_name)
    selection.other_files = [candidate.path for candidate in candidates if candidate.path not in listed]
    _add_skipped_files(selection, entries, every_kind)
    for error in folder_errors:
        _add_unreadable_folder(selection, folder, error)
    if not selection.size:
        raise _nothing_found_error(folder, selection.notes)
    is_one_personas_folder = [entry.path for entry in entries] == [persona_path(folder)]
    selection.is_collection = selection.size > 1 or not is_one_personas_folder


def _nothing_found_error(folder: Path, notes: list[str]) -> PersonaError:
    error = discovery.no_personas_error(folder)
    if notes:
        explanation = " ".join(notes).removesuffix(".")
        error.problem += f" ({explanation})"
    return error


def _add_skipped_files(selection: Selection, entries: list[LibraryEntry], every_kind: bool) -> None:
    """An unreadable file among agents is probably an agent, so it is an error. Other files get a note."""
    find_skipped = skipped_files if every_kind else skipped_among_agents
    skipped = find_skipped(selection.other_files, entries)
    for path in selection.other_files:
        if is_personal_file(path.name) or os.path.isdir(path):  # noqa: PTH112 - it never raises.
            continue
        if path not in skipped and not _is_place_for_personas(path.parent):
            continue
        error = _reading_error(path)
        if error:
            selection.unreadable[path] = error
            skipped.pop(path, None)
    if skipped:
        selection.notes.append(skipped_note(skipped))


def _reading_error(path: Path) -> PersonaError | None:
    try:
        content = probe_file(path).content
    except PersonaError as error:
        return error
    if content is None:
        return PersonaError("it is a link to a file that is gone", "repair or remove it", path=path)
    return None


def _add_unreadable_folder(selection: Selection, top: Path, error: OSError) -> None:
    folder = Path(error.filename)
    problem = f"cannot look in this folder: {error.strerror}"
    if folder == top or _is_place_for_personas(folder):
        selection.unreadable[folder] = PersonaError(problem, "check its permissions", path=folder)
    else:
        selection.notes.append(f"{folder}: {problem}.")


def _is_place_for_personas(folder: Path) -> bool:
    """Return whether a folder is a collection or one of its members, or where a runtime looks for agents."""
    folder = folder.absolute()
    if is_collection_name(folder.name) or is_collection_name(folder.parent.name):
        return True
    for agent in coding_agents():
        if folder.name == agent.tool_folder:
            return True
        if any(place.match(str(agent.folder)) for place in (folder, *folder.parents)):
            return True
    return False
