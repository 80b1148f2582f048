"""What can be done to a persona in the list. Each job answers with where it then is."""

import asyncio
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.store.library import archive as archiving
from persona_tui.store.library import create
from persona_tui.store.library.listing import LibraryEntry
from persona_tui.store.locations import abbreviated, data_folder
from persona_tui.store.persona_file import RENAME, PersonaFile
from persona_tui.store.save import Change
from persona_tui.store.workspace import Workspace
from persona_tui.ui.base import BaseApp
from persona_tui.ui.desk import Desk
from persona_tui.ui.widgets.dialogs import Option, Question, TextQuestion


def opened_folder(desk: Desk) -> Path | None:
    """The folder that the app was opened on, or else the workspace of the first persona."""
    workspace = Workspace.around(desk.sessions[0].file.real_path) if desk.sessions else None
    root = workspace.root if workspace else None
    root = root.parent if root and root.name == archiving.ARCHIVE else root
    return desk.folder or (None if root == data_folder().resolve() else root)


async def file_of(app: BaseApp, listed: LibraryEntry) -> PersonaFile:
    """An open persona's own, so that it follows a move."""
    file = await asyncio.to_thread(PersonaFile, listed.path, listed.file.format if listed.file else None)
    if session := app.desk.session_at(file.real_path):
        return session.file
    if not file.exists:
        raise PersonaError("it is no longer there", "open the library again", path=file.path)
    return file


async def duplicate(app: BaseApp, listed: LibraryEntry) -> Path | None:
    file = await file_of(app, listed)
    document = await asyncio.to_thread(file.load)
    text = "The copy is of the saved file, and starts a history of its own."
    if not (name := await _ask_name(app, "Duplicate", listed, text, f"{listed.name} copy")):
        return None
    created = await asyncio.to_thread(create.duplicate, file, document, name)
    report(app, f"Made {abbreviated(created.file.path)}.", *created.notices, *created.saved.warnings)
    return created.file.real_path


async def rename(app: BaseApp, listed: LibraryEntry) -> Path | None:
    file = await file_of(app, listed)
    if "name" not in (await asyncio.to_thread(file.load)).values:
        raise PersonaError(f"This is {file.format.title}, which holds no name", "rename its file instead")
    text = "This is saved as a revision. " + "Its folder moves, and its history follows." * file.owns_folder
    if not (name := await _ask_name(app, "Rename", listed, text, listed.name)):
        return None

    def plan(current: Document, _: object) -> Change | None:
        renamed = current.with_values({"name": name})
        return None if renamed == current else Change(renamed, RENAME)

    saved = await asyncio.to_thread(file.save, plan)
    report(app, f"Renamed to {name}.", *saved.warnings)
    await _follow(app, file)
    return file.real_path


async def archive(app: BaseApp, listed: LibraryEntry) -> Path | None:
    file = await file_of(app, listed)
    is_back, target = archiving.is_archived(file), archiving.destination(file)
    verb = "Bring back" if is_back else "Archive"
    text = f"It moves to {abbreviated(target.parent)}, with its history and any draft."
    text += "" if is_back else " It stays at the end of this list, where the same key brings it back."
    if await app.ask(Question(f"{verb} {listed.label}?", text, [Option(verb, "y")])) is None:
        return None
    warnings = await asyncio.to_thread(archiving.toggle, file)
    report(app, f"{listed.label} is {'back' if is_back else 'archived'}.", *warnings)
    await _follow(app, file)
    return file.real_path


def report(app: BaseApp, done: str, *notices: str) -> None:
    """With notices, it stays long enough to be read."""
    app.say("\n".join([done, *notices]), "warning" if notices else "information")


async def _ask_name(app: BaseApp, verb: str, listed: LibraryEntry, text: str, suggestion: str) -> str | None:
    name = await app.ask(TextQuestion(f"{verb} {listed.label}", text, verb, suggestion))
    if name is not None and not name.strip():
        raise PersonaError("A persona needs a name", "type one")
    return name and name.strip()


async def _follow(app: BaseApp, file: PersonaFile) -> None:
    """An open persona takes in what was just done to it, so that it is not met as an outside edit."""
    if (session := app.desk.session_at(file.real_path)) and (now := await asyncio.to_thread(file.read)):
        if not session.draft.conflicts_with(now):
            session.replace(session.draft.onto(now, lambda _: "mine"))
        session.history_grew()
