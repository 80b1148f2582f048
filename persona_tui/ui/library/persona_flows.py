"""The library's flows on a single persona: duplicate, rename and archive."""

import asyncio
from collections.abc import Awaitable, Callable
from enum import Enum, auto
from pathlib import Path

from persona_tui.edits.named_edits import Edits
from persona_tui.library import archive, create, edit
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.generated import generated_mark
from persona_tui.model.errors import PersonaError
from persona_tui.store.locations import abbreviated
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.saving.renaming import RENAME
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.library.sessions import file_of, update_session
from persona_tui.ui.widgets.dialogs import Option, Question, TextQuestion

PersonaFlow = Callable[[BaseApp, LibraryEntry], Awaitable[Path | None]]
"""A flow on one persona. If it changes the list, it returns the path to select afterwards."""


class _Move(Enum):
    ARCHIVE = auto()
    BRING_BACK = auto()
    SWITCH_OFF = auto()


_MOVE_OUTCOMES = {_Move.ARCHIVE: "archived", _Move.BRING_BACK: "back", _Move.SWITCH_OFF: "switched off"}


async def duplicate(app: BaseApp, entry: LibraryEntry) -> Path | None:
    file = await file_of(app, entry)
    file.format.require_persona("duplicated")
    document = await asyncio.to_thread(file.load)
    text = "The copy is of the saved file, and starts a history of its own."
    name = await _ask_name(app, "Duplicate", entry, text, f"{entry.name} copy")
    if name is None:
        return None
    created = await asyncio.to_thread(create.duplicate, file, document, name)
    app.notify_done(f"Made {abbreviated(created.file.path)}.", *created.notices, *created.saved.warnings)
    return created.file.real_path


async def rename(app: BaseApp, entry: LibraryEntry) -> Path | None:
    file = await file_of(app, entry)
    file.format.require_persona("renamed")
    document = await asyncio.to_thread(file.load)
    if "name" not in document.values:
        raise PersonaError(f"This is {file.format.title}, which holds no name", "rename its file instead")
    text = "This is saved as a revision."
    if file.owns_folder:
        text += " Its folder moves, and its history follows."
    if mark := generated_mark(file, document):
        text += f"\n⚠ Take care: {mark.warning}."
    name = await _ask_name(app, "Rename", entry, text, entry.name)
    if name is None:
        return None

    edits = Edits(sets=[("name", name)])
    planned = await asyncio.to_thread(edit.plan, [file], edits)
    [saved] = await asyncio.to_thread(edit.save, planned, RENAME, edits=edits)
    app.notify_done(f"Renamed to {name}.", *saved.warnings)
    await update_session(app, file)
    return file.real_path


async def _ask_name(app: BaseApp, verb: str, entry: LibraryEntry, text: str, suggestion: str) -> str | None:
    name = await app.ask(TextQuestion(f"{verb} {entry.label}", text, verb, suggestion))
    if name is None:
        return None
    if not name.strip():
        raise PersonaError("A persona needs a name", "type one")
    return name.strip()


async def toggle_archived(app: BaseApp, entry: LibraryEntry) -> Path | None:
    file = await file_of(app, entry)
    file.format.require_persona("archived")
    move = await app.ask(_archive_question(entry, file))
    if move is None:
        return None
    if move is _Move.SWITCH_OFF:
        warnings = await asyncio.to_thread(archive.switch_off, file)
    else:
        warnings = await asyncio.to_thread(archive.toggle, file)
    app.notify_done(f"{entry.label} is {_MOVE_OUTCOMES[move]}.", *warnings)
    await update_session(app, file)
    return file.real_path


def _archive_question(entry: LibraryEntry, file: PersonaFile) -> Question[_Move]:
    bring_back = Option("Bring back", _Move.BRING_BACK, key="y")
    if archive.is_still_loaded(file):
        text = (
            "It is archived inside the folder that its runtime searches, so it can still run. "
            f"Switching it off moves it to {abbreviated(archive.archived_path(file).parent)}."
        )
        options = [bring_back, Option("Switch off", _Move.SWITCH_OFF, key="o")]
        return Question(f"Bring back {entry.label}, or switch it off?", text, options)
    text = f"It moves to {abbreviated(archive.destination(file).parent)}, with its history and any draft."
    if archive.is_archived(file):
        return Question(f"Bring back {entry.label}?", text, [bring_back])
    text += " It stays at the end of this list, from where it can be brought back."
    return Question(f"Archive {entry.label}?", text, [Option("Archive", _Move.ARCHIVE, key="y")])
