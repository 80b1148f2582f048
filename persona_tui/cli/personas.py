"""Opening the persona that a command's PATH names."""

from pathlib import Path
from typing import TYPE_CHECKING

from persona_tui.cli.options import given_format
from persona_tui.cli.output import notice
from persona_tui.library.opening import open_reader, require_persona
from persona_tui.model.errors import PersonaError
from persona_tui.store.locations import abbreviated
from persona_tui.store.reader import PersonaReader

if TYPE_CHECKING:
    from persona_tui.store.persona_file import PersonaFile


def persona_reader(path: str | None) -> PersonaReader:
    """Open a persona for a command that writes nothing, except to finish a save that was interrupted."""
    reader = open_reader(path, given_format())
    _require_file(path, reader)
    return reader


def existing_persona(path: str | None) -> "PersonaFile":
    """Open a persona that exists, or that was deleted but has a history."""
    from persona_tui.library.deleted import deleted_persona_in
    from persona_tui.store.persona_file import PersonaFile

    file = PersonaFile(path, given_format())
    if file.exists or file.has_history() or file.was_committed():
        return file
    if path:
        deleted = deleted_persona_in(path, given_format())
        if deleted:
            return deleted
    _require_file(path, file)
    return file


def _require_file(path: str | None, reader: PersonaReader) -> None:
    if path is None:
        _explain_default(reader)
    require_persona(path, reader)


def _explain_default(reader: PersonaReader) -> None:
    """Say so when the default persona could be mistaken for this project's, or for a file that exists."""
    from persona_tui.library.discovery import folder_to_open

    project = folder_to_open(Path.cwd())
    is_in_other_project = project is not None and reader.own_path.parent != project
    shown_path = abbreviated(reader.path)
    if is_in_other_project and not reader.exists:
        raise PersonaError(
            "no PATH was given, and there is no default persona yet",
            "give the path of one in this folder; `list --dir .` shows them",
        )
    if is_in_other_project:
        notice(f"No PATH was given, so this is the default persona, {shown_path}, and not this folder's.")
    elif not reader.exists:
        notice(f"The default persona, {shown_path}, does not exist yet, so the built-in values stand in.")
