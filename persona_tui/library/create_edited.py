"""Making a persona with edits already applied, so that they are part of its first revision."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from persona_tui.edits.named_edits import Edited, Edits
from persona_tui.formats.document import Document
from persona_tui.formats.registry import default_format, first_named
from persona_tui.library.create import Edit, create_persona
from persona_tui.library.edit import checked_as_new, edit_new
from persona_tui.library.ignored_findings import messages_not_ignored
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

    def apply_edits(start: Document) -> Edited:
        try:
            edited = edit_new(start, edits)
        except PersonaError as error:
            raise RefusedError([error]) from error
        return edited if edits else replace(edited, warnings=(), findings=())

    return _create(name, Workspace(folder), format_name, template, apply_edits, edits.note)


def create_filled_in(
    name: str,
    workspace: Workspace,
    format_name: str,
    template: str | None,
    fill_in: Edit,
    expects_keywords: bool,
) -> NewPersona:
    """Make a persona from the builder's answers, which are checked as edits are."""

    def apply_answers(start: Document) -> Edited:
        return checked_as_new(start, Edited(fill_in(start), missed={}, skipped=(), warnings=()))

    return _create(name, workspace, format_name, template, apply_answers, expects_keywords=expects_keywords)


def _create(
    name: str,
    workspace: Workspace,
    format_name: str,
    template: str | None,
    edit: Callable[[Document], Edited],
    note: str = "",
    expects_keywords: bool = True,
) -> NewPersona:
    results: list[Edited] = []

    def edit_and_keep(start: Document) -> Document:
        results.append(edit(start))
        return results[-1].document

    created = create_persona(name, workspace, format_name, template, edit_and_keep, note, expects_keywords)
    edited = results[-1]  # With a template, the edit is made more than once.
    warnings = [
        *edited.warnings,
        *messages_not_ignored(created.file, created.saved.document, edited.findings),
    ]
    notices = [as_sentence(f"Warning: {warning}") for warning in warnings]
    return NewPersona(created.file, created.saved, notices + created.notices)
