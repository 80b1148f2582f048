"""Opening a reviewed file at a line: on a screen of the app, or in $EDITOR."""

import asyncio

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.result import FileChange
from persona_tui.store.locations import abbreviated
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.external_editor import edit_file
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.state import SOURCE


async def open_change(app: BaseApp, change: FileChange, line: int, field: str, screen: ScreenId) -> None:
    """A deleted persona opens on its timeline, from where it can be restored."""
    document = change.new or change.old
    if document is None:
        _open_in_editor(app, change, line, screen)
        return
    if change.new is None:
        screen = ScreenId.TIMELINE
    file = await asyncio.to_thread(PersonaFile, change.path, document.format)
    await app.open_persona(file, screen)
    if screen is not ScreenId.EDIT:
        return
    draft = app.session.draft.document
    if "\n" in draft.text.strip():
        await app.reveal(_prose_field_at(draft, line) or SOURCE, line)
    else:  # One-line JSON, as in most cards, has no line to go to.
        await app.reveal(field)


def _open_in_editor(app: BaseApp, change: FileChange, line: int, screen: ScreenId) -> None:
    place = f"{abbreviated(change.path)}, line {line}"
    if screen is not ScreenId.EDIT:
        raise PersonaError(f"{change.name} is no persona, so it has no such screen")
    if not change.path.is_file():
        raise PersonaError(f"There is no file at {abbreviated(change.path)} to open")
    try:
        edit_file(app, change.path, line)
    except PersonaError as error:
        raise PersonaError(error.problem, f"the change is in {place}") from error


def _prose_field_at(document: Document, line: int) -> str | None:
    if document.error:
        return None
    for field in document.format.fields:
        if field.is_long and document.line_in_field(field.name, line) is not None:
            return field.name
    return None
