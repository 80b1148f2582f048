"""Saying that a file is generated before it is saved, and offering its source."""

from enum import Enum, auto
from functools import partial
from pathlib import Path

from persona_tui.formats.known_names import is_markdown_name
from persona_tui.library.generated import GeneratedMark, generated_mark
from persona_tui.model.errors import PersonaError
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.external_editor import edit_file
from persona_tui.ui.state import Notice


class _Answer(Enum):
    OPEN_SOURCE = auto()
    SAVE = auto()


def announce_if_generated(app: BaseApp) -> None:
    """Say so as the file opens, before any work is put into it."""
    session = app.session
    mark = generated_mark(session.file, session.draft.saved)
    if mark is None:
        return
    if mark.source:
        open_source = partial(_open_source, app, mark.source)
        notice = Notice(f"This is generated from {mark.source_name}.", "Open the source", open_source)
    else:
        notice = Notice("This file says that it is generated, so an edit may be overwritten.")
    session.set_notice("generated", notice)


async def confirm_generated(app: BaseApp) -> bool:
    """Return whether the current persona may be saved. If it is generated, ask first."""
    session = app.session
    mark = generated_mark(session.file, session.draft.saved)
    if mark is None:
        return True
    from persona_tui.ui.widgets.dialogs import Option, Question  # Opening a file does not need these.

    options = [Option("Save anyway", _Answer.SAVE, key="y")]
    if mark.source:
        options.insert(0, Option("Open the source", _Answer.OPEN_SOURCE, key="o"))
    answer = await app.ask(Question("Save a generated file?", _explanation(mark), options, cancel="Go back"))
    if answer is _Answer.OPEN_SOURCE and mark.source:
        await _open_source(app, mark.source)
    return answer is _Answer.SAVE


def _explanation(mark: GeneratedMark) -> str:
    text = f"Take care: {mark.statement}."
    if mark.source:
        return f"{text} If you open the source, your edits stay here as a draft."
    if mark.source_name:
        return f"{text} That file is not in this project."
    return f"{text} It does not name its source."


async def _open_source(app: BaseApp, path: Path) -> None:
    """Markdown opens here even if it is no persona. Any other source opens in the user's editor."""
    try:
        file = PersonaFile(path)
    except PersonaError:
        if not is_markdown_name(path.name):
            edit_file(app, path)
            return
        file = PersonaFile(path, "markdown")
    await app.open_persona(file)
