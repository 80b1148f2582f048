"""Finding the personas that an edit applies to."""

from collections.abc import Sequence

from persona_tui.library import discovery
from persona_tui.library.refusal import RefusedError
from persona_tui.model.errors import PersonaError
from persona_tui.store.locations import expanded
from persona_tui.store.persona_file import PersonaFile


def files_to_edit(
    paths: Sequence[str | None], format_name: str | None, search_folders: bool
) -> list[PersonaFile]:
    """Return the personas at the paths, or raise RefusedError with the problem of each path that has one."""
    files = []
    errors = []
    for path in paths:
        try:
            files += _files_at(path, format_name, search_folders)
        except PersonaError as error:
            errors.append(error)
    if errors:
        raise RefusedError(errors)
    return files


def _files_at(path: str | None, format_name: str | None, search_folders: bool) -> list[PersonaFile]:
    if path is not None and search_folders and discovery.is_collection(path):
        return _files_under(path, format_name)
    file = PersonaFile(path, format_name)
    discovery.refuse_folder_of_personas(path, file)
    if search_folders:
        file.require_file()
    return [file]


def _files_under(path: str, format_name: str | None) -> list[PersonaFile]:
    folder = expanded(path)
    files = []
    for entry in discovery.read_all(discovery.under(folder)):
        if not entry.is_archived:
            files.append(PersonaFile(str(entry.path), format_name))
    if not files:
        raise discovery.no_personas_error(folder)
    return files
