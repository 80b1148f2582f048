"""Finding a persona whose file is gone, but whose history remains."""

import os

from persona_tui.formats.known_names import folder_file_names
from persona_tui.store.locations import expanded
from persona_tui.store.persona_file import PersonaFile


def deleted_persona_in(folder: str, format_name: str | None) -> PersonaFile | None:
    """Try each name that a persona's file can have in its own folder."""
    for name in dict.fromkeys(folder_file_names()):
        path = expanded(folder) / name
        if os.path.lexists(path):
            continue
        file = PersonaFile(str(path), format_name)
        if file.has_history():
            return file
    return None
