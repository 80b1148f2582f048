"""Saving the draft to its file."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from persona_tui.edits.draft import Draft
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import shortened
from persona_tui.review.diffs.changes import describe
from persona_tui.review.flag import risk_lines
from persona_tui.review.masking.secrets import new_secrets, secret_warning
from persona_tui.store.save import Change, ChangedOnDiskError, Saved
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.generated import confirm_generated
from persona_tui.ui.flows.merging import compute_from_draft, keep_mine
from persona_tui.ui.flows.outside_edits import sync_with_disk
from persona_tui.ui.widgets.dialogs import Option, Question, TextQuestion

_SAVE_ATTEMPTS = 5
_RISKS_SHOWN = 2
_MAX_RISK_CHARACTERS = 110
_MAX_DEFAULT_NOTE_CHARACTERS = 120
_MAX_SAVED_NOTE_CHARACTERS = 90


async def save(app: BaseApp, note: str = "") -> bool:
    """Return whether the draft is now in the file."""
    for _ in range(_SAVE_ATTEMPTS - 1):
        try:
            return await _save_once(app, note)
        except ChangedOnDiskError:
            continue
    return await _save_once(app, note)


async def _save_once(app: BaseApp, note: str) -> bool:
    session = app.session
    if not await sync_with_disk(app):
        message = "Not saved: the file has changed too. Save again to choose between the two."
        app.notify(message, severity="warning")
        return False
    draft = session.draft
    file = session.file
    if session.exists and draft.document == draft.saved:
        session.set_draft(Draft.of(draft.saved))
        app.notify("Nothing to save.")
        return True
    if error := draft.document.refusal:  # The form has a value that the file cannot hold.
        raise PersonaError(f"Not saved: {error.problem}", error.hint)
    if error := draft.document.error:
        await app.reveal("", error.line or 1)
        raise PersonaError(f"Not saved: line {error.line or 1}: {error.problem}", error.hint)
    if not await confirm_generated(app) or not await confirm_secrets(app, f"{draft.document.text}\n{note}"):
        return False

    def plan(current: Document, _: object) -> Change:
        if current != draft.saved and file.exists:
            raise ChangedOnDiskError
        return Change(draft.document, note=note)

    saved, report = await run_save(app, partial(file.save, plan), base=draft.document)
    if file.format.agent and report:
        from persona_tui.ui.flows.copies import offer_to_copies

        await offer_to_copies(app, saved, note, report)
    return True


async def save_with_note(app: BaseApp) -> None:
    session = app.session
    draft = session.draft
    if session.exists and not draft.dirty:
        app.notify("Nothing to save.")
        return
    default_note = shortened(describe(draft.saved, draft.document), _MAX_DEFAULT_NOTE_CHARACTERS)
    text = f"Why did you change it? Left empty, the note is: {default_note}"
    note = await app.ask(TextQuestion("Save with a note", text, "Save", session.unsaved_note, select=False))
    if note is not None:
        session.unsaved_note = note
        if await save(app, note.strip()):
            session.unsaved_note = ""


async def confirm_secrets(app: BaseApp, text: str) -> bool:
    """Return whether the text may be saved. Ask first if it would put a likely API key in the history."""
    keys = new_secrets(app.session.draft.saved.text, text)
    if not keys:
        return True
    options = [Option("Go back", False), Option("Save anyway", True, key="y")]
    return bool(await app.ask(Question("Save a secret?", secret_warning(keys[0]) + ".", options)))


async def run_save(app: BaseApp, write: Callable[[], Saved], base: Document) -> tuple[Saved, list[str]]:
    """Run `write` in a thread, and return its result with the lines that reported a new revision.

    The draft's changes since `base` are reapplied to what was saved.
    """
    session = app.session
    saved = await asyncio.to_thread(write)

    def reapply_changes(draft: Draft) -> Draft:
        return replace(draft, saved=base).onto(saved.document, keep_mine)

    session.exists = True
    new_draft = await compute_from_draft(app, reapply_changes)
    session.history_serial += 1
    session.clear_notices("broken", "dropped", "deleted", "history")
    session.set_draft(new_draft)
    report = []
    if revision := saved.revision:
        risks = await asyncio.to_thread(_first_risks, saved)
        note = shortened(revision.note, _MAX_SAVED_NOTE_CHARACTERS)
        report = [f"Saved r{revision.number}: {note}", *saved.warnings, *risks]
        app.notify_done(*report)
    elif saved.warnings:
        app.notify("\n".join(saved.warnings), severity="warning")
    return saved, report


def _first_risks(saved: Saved) -> list[str]:
    risks = risk_lines(saved.risks)
    lines = [shortened(risk, _MAX_RISK_CHARACTERS) for risk in risks[:_RISKS_SHOWN]]
    if len(risks) > _RISKS_SHOWN:
        lines.append(f"The timeline has {len(risks) - _RISKS_SHOWN} more.")
    return lines
