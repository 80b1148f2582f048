"""Keeping the draft and the file in step: saving, merging outside edits, recovering drafts, and quitting."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from enum import Enum, auto
from functools import partial

from persona_tui.edits.draft import Draft
from persona_tui.edits.dropped import describe_dropped, dropped, put_back
from persona_tui.edits.merge.by_field import Choice, Conflict
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Kind, items_of
from persona_tui.model.text import shortened
from persona_tui.review.changes import describe
from persona_tui.review.secrets import new_secrets, secret_warning
from persona_tui.review.sides import Side, View, side
from persona_tui.store.history.joining import (
    EarlierHistory,
    decline_history,
    find_earlier_history,
    join_history,
)
from persona_tui.store.history.revisions import Revision
from persona_tui.store.kept_drafts import KeptDraft
from persona_tui.store.locations import abbreviated
from persona_tui.store.save import Change, ChangedOnDiskError, Saved
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.state import Notice
from persona_tui.ui.widgets.dialogs import Option, Question, TextQuestion
from persona_tui.ui.widgets.diff_layout import Comparison

_SAVE_ATTEMPTS = 5
_RISKS_SHOWN = 2


class _OnQuit(Enum):
    """What to do with unsaved changes."""

    SAVE = auto()
    KEEP_AS_DRAFT = auto()
    DISCARD = auto()


async def compare_sources(old_name: str, old: Document | None, new_name: str, new: Document) -> Comparison:
    old_side, new_side = side(old, View.SOURCE), side(new, View.SOURCE)
    return await asyncio.to_thread(Comparison.of, old_name, old_side, new_name, new_side)


# Saving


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
    draft, file = session.draft, session.file
    if session.exists and draft.document == draft.saved:
        session.set_draft(Draft.of(draft.saved))
        app.notify("Nothing to save.")
        return True
    if error := draft.document.refusal:  # The form has a value that the file cannot hold.
        raise PersonaError(f"Not saved: {error.problem}", error.hint)
    if error := draft.document.error:
        await app.reveal("", error.line or 1)
        raise PersonaError(f"Not saved: line {error.line or 1}: {error.problem}", error.hint)
    if not await confirm_secrets(app, f"{draft.document.text}\n{note}"):
        return False

    def plan(current: Document, _: object) -> Change:
        if current != draft.saved and file.exists:
            raise ChangedOnDiskError
        return Change(draft.document, note=note)

    await run_save(app, partial(file.save, plan), base=draft.document)
    return True


async def save_with_note(app: BaseApp) -> None:
    session, draft = app.session, app.session.draft
    if session.exists and not draft.dirty:
        app.notify("Nothing to save.")
        return
    default_note = shortened(describe(draft.saved, draft.document), 120)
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


async def run_save(app: BaseApp, write: Callable[[], Saved], base: Document) -> None:
    """Run `write` in a thread. The draft's changes since `base` are then reapplied to what was saved."""
    session = app.session
    saved = await asyncio.to_thread(write)
    session.exists = True
    session.history_serial += 1
    session.clear_notices("broken", "dropped", "deleted", "history")
    session.set_draft(replace(session.draft, saved=base).onto(saved.document, lambda _: "mine"))
    if revision := saved.revision:
        risks = [shortened(risk, 110) for risk in await asyncio.to_thread(lambda: saved.risks)]
        if len(risks) > _RISKS_SHOWN:
            risks[_RISKS_SHOWN:] = [f"The timeline has {len(risks) - _RISKS_SHOWN} more."]
        app.notify_done(f"Saved r{revision.number}: {shortened(revision.note, 90)}", *saved.warnings, *risks)
    elif saved.warnings:
        app.notify("\n".join(saved.warnings), severity="warning")


async def quit(app: BaseApp) -> None:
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
        if answer is None or (answer is _OnQuit.SAVE and not await save(app)):
            return
        if answer is _OnQuit.KEEP_AS_DRAFT:
            session.autosave()
        elif answer is _OnQuit.DISCARD:
            discarded.append(session)
    for session in discarded:  # Only now, because cancelling a later question keeps every draft.
        session.discard_autosave()
    app.exit()


# Outside edits


async def sync_with_disk(app: BaseApp) -> bool:
    """Read the file and merge it into the draft. Return False if the user leaves a conflict unresolved."""
    session = app.session
    session.file_signature = session.file.signature
    on_disk = await asyncio.to_thread(session.file.read)
    existed, session.exists = session.exists, on_disk is not None
    if on_disk:
        session.clear_notices("deleted")
    elif existed:
        session.set_notice("deleted", Notice("The file is gone from the disk. Saving writes it again."))
    if on_disk is None or on_disk == session.draft.saved:
        session.clear_notices("conflict")
        return True
    await check_history(app)
    was_dirty = session.draft.dirty
    merged = await _merge(app, session.draft, on_disk)
    if merged is None:
        text = "The file and your draft have both changed the same thing."
        session.set_notice("conflict", Notice(text, "Choose which to keep", partial(sync_with_disk, app)))
        return False
    session.clear_notices("conflict")
    session.set_draft(merged)
    app.notify("The file changed on disk" + (", and your edits are merged with it." if was_dirty else "."))
    return True


async def _merge(app: BaseApp, draft: Draft, on_disk: Document) -> Draft | None:
    """Ask about each conflict. Return None if the user puts one off."""
    choices: dict[Conflict, Choice] = {}
    # One answer can raise another conflict, so they are looked for again after each.
    while unsettled := draft.conflicts_with(on_disk, choices):
        choice = await _ask_about(app, unsettled[0])
        if choice is None:
            return None
        choices[unsettled[0]] = choice
    merged = draft.onto(on_disk, lambda conflict: choices.get(conflict, "mine"))
    if "theirs" in choices.values():
        all_mine = draft.onto(on_disk, lambda _: "mine")
        if all_mine != merged:  # Undo brings back what the user gave up.
            app.session.undo_stack.record(all_mine, merged, "", is_typing=False)
    return merged


async def _ask_about(app: BaseApp, conflict: Conflict) -> Choice | None:
    label = conflict.field.full_label if conflict.field else "The source"
    if conflict.field and conflict.field.kind is Kind.PROSE:
        label = f"This passage of {label}"
    theirs, mine = (Side("\n".join(items_of(value)), "text") for value in (conflict.theirs, conflict.mine))
    text = f"{label} changed both in the file and in your draft. The file's text stays on the timeline."
    options: list[Option[Choice]] = [Option("Keep mine", "mine"), Option("Take the file's", "theirs")]
    comparison = Comparison.of("the file", theirs, "mine", mine)
    return await app.ask(Question("The file changed on disk", text, options, comparison, "Later"))


async def check_history(app: BaseApp) -> None:
    """Update the history, and offer to repair a file that is broken, has lost content or has moved."""
    session, file = app.session, app.session.file

    def read() -> tuple[Document | None, tuple[Revision, Document] | None, EarlierHistory | None]:
        with file.history() as history:
            current, before_move = file.read(), find_earlier_history(file, history)
            if current is None or current.error:
                return current, file.last_valid(history), before_move
            return current, file.before_outside_edits(history, current), before_move

    try:
        current, earlier, before_move = await asyncio.to_thread(read)
    except PersonaError as error:
        text = f"{error}. You can edit, and the draft is kept, but saving must wait."
        session.set_notice("history", Notice(text))
        return
    session.clear_notices("history", "broken", "dropped", "moved")
    if before_move:
        text = "This looks like a persona that has moved."
        session.set_notice(
            "moved", Notice(text, "Join its history", partial(_offer_history, app, before_move))
        )
    if earlier:
        revision, document = earlier
        if current is None or current.error:
            text = "The file is broken." if current else "There is no file here, but there was."
            label = f"Bring back r{revision.number}, the last good revision"
            repair = partial(_offer_repair, app, "broken", document, label)
            session.set_notice("broken", Notice(text, label, repair))
        else:
            text = f"An outside edit dropped {describe_dropped(dropped(document, current))}."
            session.set_notice("dropped", Notice(text, "Put them back", partial(_put_back, app, document)))
    session.history_changed()


async def _offer_history(app: BaseApp, earlier: EarlierHistory) -> None:
    session, file = app.session, app.session.file
    comparison = await compare_sources("there", earlier.last, "here", session.draft.saved)
    text = (
        f"{abbreviated(earlier.path)} is gone, and was much like this. Its revisions can join this timeline."
    )
    options = [Option("Join them", True, key="y"), Option("It is another persona", False, key="n")]
    is_same = await app.ask(Question("Is this the same persona?", text, options, comparison, "Later"))
    if is_same is None:
        return

    def record() -> None:
        with file.history() as history:
            if is_same:
                join_history(file, history, earlier.path)
            else:
                decline_history(file, history, earlier.path)

    await asyncio.to_thread(record)
    await check_history(app)


async def _put_back(app: BaseApp, earlier: Document) -> None:
    await _offer_repair(app, "dropped", put_back(earlier, app.session.draft.document), "Put them back")


async def _offer_repair(app: BaseApp, notice: str, repaired: Document, title: str) -> None:
    comparison = await compare_sources("now", app.session.draft.document, "after", repaired)
    text = "This goes into the draft. Save to write it to the file."
    options = [Option("Take it", True, key="y"), Option("Leave it", False, key="n")]
    is_taken = await app.ask(Question(title, text, options, comparison, "Later"))
    if is_taken:
        app.session.edit_document(repaired)
    if is_taken is not None:
        app.session.clear_notices(notice)


# Drafts left by an earlier run


async def offer_autosaved_drafts(app: BaseApp) -> None:
    session = app.session
    drafts = await asyncio.to_thread(session.keeper.left_behind, session.draft.saved)
    resolved = [await _offer_draft(app, kept) for kept in drafts]
    if all(resolved):
        session.clear_notices("draft")
    else:
        offer_again = partial(offer_autosaved_drafts, app)
        session.set_notice("draft", Notice("An unsaved draft is waiting.", "Look at it", offer_again))


async def _offer_draft(app: BaseApp, kept: KeptDraft) -> bool:
    """Return True once the draft is recovered or discarded, and False if the user puts it off."""
    session = app.session
    current = session.draft.document
    # With no file to merge into, all of the draft comes back, not only its changes.
    draft = kept.draft if session.exists else replace(kept.draft, saved=session.draft.saved)
    recovered = draft.onto(current, lambda _: "mine").document
    if recovered != current:
        text = f"This draft from {datetime.fromtimestamp(kept.time):%d %b %H:%M} was never saved."
        if kept.is_from_editor:
            text += " It was typed in your editor."
        if not kept.persona_path.exists() and session.exists:
            text += f" It was made for {abbreviated(kept.persona_path)}, which is gone."
        options = [Option("Recover it", True), Option("Discard it", False)]
        comparison = await compare_sources("now", current, "draft", recovered)
        recover = await app.ask(Question("Recover an unsaved draft?", text, options, comparison, "Later"))
        if recover is None:
            return False
        if recover:
            merged = await _merge(app, draft, current)
            if merged is None:
                return False
            session.edit(replace(merged, saved=session.draft.saved))
    session.autosave()
    kept.discard()
    return True
