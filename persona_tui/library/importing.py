"""Saving an import: another file's fields, copied into an existing persona."""

from persona_tui.formats.document import Document
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Change, ChangedOnDiskError, Saved


def save_import(file: PersonaFile, source: PersonaReader, before: Document, after: Document) -> Saved:
    """Save an import that the user has reviewed, unless the file has changed since."""

    def plan(current: Document, _: object) -> Change | None:
        if current != before:
            raise ChangedOnDiskError
        if after == before:
            return None
        origin = {"from_file": str(source.real_path)}
        return Change(after, "import", f"imported {source.path.name}", origin)

    return file.save(plan)
