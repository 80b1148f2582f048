"""Making a persona with edits already applied, so that they are part of its first revision."""

from pathlib import Path
from typing import NamedTuple

from persona_tui.edits.named_edits import Edits
from persona_tui.formats.document import Document
from persona_tui.formats.registry import default_format, first_named
from persona_tui.library.create import create_persona
from persona_tui.library.edit import edit_new
from persona_tui.library.refusal import RefusedError, as_sentence
from persona_tui.model.errors import PersonaError
from persona_tui.model.folders import data_folder
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Saved
from persona_tui.store.workspace import Workspace


class NewPersona(NamedTuple):
    file: PersonaFile
    saved: Saved
    notices: list[str]


def create_edited(
    name: str, edits: Edits, folder: Path | None, format_name: str | None, template: str | None = None
) -> NewPersona:
    """Without a folder, a coding agent goes in the current one, and any other persona in the library."""
    format_name = format_name or default_format().name
    if folder is None:
        folder = Path.cwd() if first_named(format_name).agent else data_folder()
    warnings: tuple[str, ...] = ()

    def apply_edits(start: Document) -> Document:
        nonlocal warnings
        try:
            edited = edit_new(start, edits)
        except PersonaError as error:
            raise RefusedError([error]) from error
        if edits:
            warnings = edited.warnings
        return edited.document

    created = create_persona(name, Workspace(folder), format_name, template, apply_edits, edits.note)
    notices = [as_sentence(f"Warning: {warning}") for warning in warnings]
    notices.extend(created.notices)
    return NewPersona(created.file, created.saved, notices)
