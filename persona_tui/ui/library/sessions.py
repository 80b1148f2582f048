"""Keeps an open persona's session in step with what the library does to its file."""

import asyncio

from persona_tui.library.entry import LibraryEntry
from persona_tui.library.origin import Origin
from persona_tui.model.errors import PersonaError
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.base_app import BaseApp


async def file_of(app: BaseApp, entry: LibraryEntry) -> PersonaFile:
    """For an open persona, return its session's file, so that the session follows a move."""
    file_format = entry.file.format if entry.file else None
    file = await asyncio.to_thread(PersonaFile, entry.path, file_format)
    if session := app.state.session_at(file.real_path):
        return session.file
    if not file.exists and entry.origin is not Origin.DRAFT:
        raise PersonaError("it is no longer there", "open the library again", path=file.path)
    return file


async def update_session(app: BaseApp, file: PersonaFile) -> None:
    """If the persona is open, apply the change to its draft, so that it is not taken for an outside edit."""
    session = app.state.session_at(file.real_path)
    if session is None:
        return
    on_disk = await asyncio.to_thread(file.read)
    if not on_disk:
        return
    if not session.draft.conflicts_with(on_disk):
        session.set_draft(session.draft.onto(on_disk, lambda _: "mine"))
    session.history_changed()
