"""Opening the persona that a PATH argument names, for a job that only reads it."""

from persona_tui.store.reader import PersonaReader


def open_reader(path: str | None, format_name: str | None) -> PersonaReader:
    """Open a persona. This writes nothing, except to finish a save that was interrupted."""
    reader = PersonaReader(path, format_name)
    if reader.needs_recovery:
        from persona_tui.store.persona_file import PersonaFile

        return PersonaFile(path, format_name)
    return reader


def require_persona(path: str | None, reader: PersonaReader) -> None:
    """Refuse a path that names nothing, or a folder of several personas."""
    if not reader.exists:
        from persona_tui.library.discovery import refuse_folder_of_personas

        refuse_folder_of_personas(path, reader)
    reader.require_file()
