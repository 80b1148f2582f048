"""Saving the draft, and quitting."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import shortened
from persona_tui.review.changes import describe, new_secrets, secret_warning
from persona_tui.store.drafts import Draft
from persona_tui.store.save import Change, ChangedOnDiskError, Saved
from persona_tui.ui.base import BaseApp
from persona_tui.ui.flows.comparing import compared
from persona_tui.ui.flows.outside import catch_up
from persona_tui.ui.widgets.dialogs import Option, Question, TextQuestion

_TRIES = 5


async def save(app: BaseApp, note: str = "") -> bool:
    """Whether the draft is now in the file."""
    for _ in range(_TRIES - 1):
        try:
            return await _save_once(app, note)
        except ChangedOnDiskError:
            continue
    return await _save_once(app, note)


async def _save_once(app: BaseApp, note: str) -> bool:
    session = app.session
    if not await catch_up(app):
        app.say("Not saved: the file has changed too. Save again to choose between the two.", "warning")
        return False
    draft, file = session.draft, session.file
    if session.exists and draft.document == draft.saved:
        session.replace(Draft.of(draft.saved))
        app.say("Nothing to save.")
        return True
    if error := draft.document.refusal:  # It is in the form, and has not reached the source.
        raise PersonaError(f"Not saved: {error.problem}", error.hint)
    if error := draft.document.error:
        await app.screen.run_action(f"reveal('', {error.line or 1})")
        raise PersonaError(f"Not saved: line {error.line or 1}: {error.problem}", error.hint)
    if not await may_record(app, f"{draft.document.text}\n{note}"):
        return False

    def plan(current: Document, _: object) -> Change:
        if current != draft.saved and file.exists:
            raise ChangedOnDiskError
        return Change(draft.document, note=note)

    await write(app, lambda: file.save(plan), since=draft.document)
    return True


async def may_record(app: BaseApp, text: str) -> bool:
    """Ask first if the text would bring a likely API key into the history."""
    if not (keys := new_secrets(app.session.draft.saved.text, text)):
        return True
    options = [Option("Go back"), Option("Save anyway", "y")]
    return await app.ask(Question("Save a secret?", secret_warning(keys[0]) + ".", options)) == 1


async def write(app: BaseApp, job: Callable[[], Saved], since: Document) -> None:
    """Run a save. What the draft has gained over `since` stays in it, on top of what was saved."""
    session = app.session
    saved = await asyncio.to_thread(job)
    session.exists = True
    session.history_serial += 1
    for settled in ("broken", "dropped", "deleted", "history"):
        session.post(settled, None)
    session.replace(replace(session.draft, saved=since).onto(saved.document, lambda _: "mine"))
    done = [f"Saved r{saved.revision.number}: {shortened(saved.revision.note, 90)}"] if saved.revision else []
    if done or saved.warnings:
        app.say("\n".join([*done, *saved.warnings]), "warning" if saved.warnings else "information")


async def save_with_note(app: BaseApp) -> None:
    draft = app.session.draft
    if app.session.exists and not draft.dirty:
        return app.say("Nothing to save.")
    otherwise = shortened(describe(draft.saved, draft.document), 120)
    text = f"Why did you change it? Left empty, the note is: {otherwise}"
    note = await app.ask(
        TextQuestion("Save with a note", text, "Save", app.session.unsaved_note, is_suggestion=False)
    )
    if note is not None:
        app.session.unsaved_note = note
        if await save(app, note.strip()):
            app.session.unsaved_note = ""
    return None


async def quit(app: BaseApp) -> None:
    """Asks about each persona that has unsaved changes, the one in front first."""
    desk, discarded = app.desk, []
    for session in sorted((s for s in desk.sessions if s.draft.dirty), key=lambda s: s is not desk.current):
        if session is not desk.current:
            await app.open_persona(session.file)
        options = [Option("Save", "s"), Option("Keep as a draft", "k"), Option("Discard", "d")]
        comparison = await compared("saved", session.draft.saved, "draft", session.draft.document)
        text = f"You have unsaved changes to {shortened(session.name)}."
        answer = await app.ask(Question("Quit", text, options, comparison))
        if answer is None or (answer == 0 and not await save(app)):
            return
        if answer == 1:
            session.keep_draft()
        discarded += [session] * (answer == 2)
    for session in discarded:  # Only now, as going back from a later question keeps them all.
        session.abandon_draft()
    app.exit()
