"""Quitting, after asking what to do with unsaved changes."""

from enum import Enum, auto

from persona_tui.model.text import shortened
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.comparing import compare_sources
from persona_tui.ui.flows.saving import save
from persona_tui.ui.widgets.dialogs import Option, Question


class _OnQuit(Enum):
    """What to do with unsaved changes."""

    SAVE = auto()
    KEEP_AS_DRAFT = auto()
    DISCARD = auto()


async def quit_app(app: BaseApp) -> None:
    """Ask about each persona with unsaved changes, starting with the current one, then exit."""
    options = [
        Option("Save", _OnQuit.SAVE, key="s"),
        Option("Keep as a draft", _OnQuit.KEEP_AS_DRAFT, key="k"),
        Option("Discard", _OnQuit.DISCARD, key="d"),
    ]
    unsaved = [session for session in app.state.sessions if session.draft.dirty]
    discarded = []
    for session in sorted(unsaved, key=lambda session: session is not app.state.current):
        if session is not app.state.current:
            await app.open_persona(session.file)
        comparison = await compare_sources("saved", session.draft.saved, "draft", session.draft.document)
        text = f"You have unsaved changes to {shortened(session.name)}."
        answer = await app.ask(Question("Quit", text, options, comparison))
        if answer is None:
            return
        if answer is _OnQuit.SAVE:
            if not await save(app):
                return
        elif answer is _OnQuit.KEEP_AS_DRAFT:
            session.autosave()
        elif answer is _OnQuit.DISCARD:
            discarded.append(session)
    for session in discarded:  # Only now, because cancelling a later question keeps every draft.
        session.discard_autosave()
    app.exit()
