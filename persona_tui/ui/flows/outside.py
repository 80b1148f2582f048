"""Meeting what happened without us: a file that changed, and a draft that an earlier run left behind."""

import asyncio
from dataclasses import replace
from datetime import datetime

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import items_of
from persona_tui.review.diff import Side
from persona_tui.review.merge import Choice, describe_dropped, dropped, put_back
from persona_tui.store.drafts import Draft
from persona_tui.store.history.revisions import Revision
from persona_tui.store.kept_drafts import KeptDraft
from persona_tui.ui.base import BaseApp
from persona_tui.ui.flows.comparing import compared
from persona_tui.ui.session import Notice
from persona_tui.ui.widgets.background import start
from persona_tui.ui.widgets.dialogs import Option, Question
from persona_tui.ui.widgets.diff_view import Comparison

Earlier = tuple[Revision, Document] | None


async def on_opening(app: BaseApp) -> None:
    await offer_kept_drafts(app)
    start(app, "history", lambda: read_history(app))


async def catch_up(app: BaseApp) -> bool:
    """Follow the file, merging it with the draft. False if a clash between the two is left open."""
    session = app.session
    session.seen = session.file.signature
    on_disk = await asyncio.to_thread(session.file.read)
    was_deleted = on_disk is None and session.exists
    session.exists = on_disk is not None
    if was_deleted or on_disk:
        session.post(
            "deleted",
            Notice("The file is gone from the disk. Saving writes it again.") if was_deleted else None,
        )
    if on_disk is None or on_disk == session.draft.saved:
        session.post("clash", None)
        return True
    await read_history(app)
    was_dirty = session.draft.dirty
    merged = await _merged(app, session.draft, on_disk)
    notice = Notice(
        "The file and your draft have both changed the same thing.",
        "Choose which to keep",
        lambda: catch_up(app),
    )
    session.post("clash", None if merged else notice)
    if merged:
        session.replace(merged)
        app.say("The file changed on disk" + (", and your edits are merged with it." if was_dirty else "."))
    return merged is not None


async def _merged(app: BaseApp, draft: Draft, on_disk: Document) -> Draft | None:
    choices: dict[str, Choice] = {}
    for conflict in draft.conflicts_with(on_disk):
        label = conflict.field.full_label if conflict.field else "The source"
        theirs, mine = (Side("\n".join(items_of(v)), "text") for v in (conflict.theirs, conflict.mine))
        text = f"{label} changed both in the file and in your draft. The file's text stays on the timeline."
        options = [Option("Keep mine"), Option("Take the file's")]
        comparison = Comparison.of("the file", theirs, "mine", mine)
        answer = await app.ask(Question("The file changed on disk", text, options, comparison, "Later"))
        if answer is None:
            return None
        choices[conflict.name] = "theirs" if answer else "mine"
    merged = draft.onto(on_disk, lambda conflict: choices.get(conflict.name, "mine"))
    # So that undo brings back whatever was given up.
    all_mine = draft.onto(on_disk, lambda _: "mine")
    if all_mine != merged:
        app.session.steps.record(all_mine, merged, "", is_typing=False)
    return merged


async def read_history(app: BaseApp) -> None:
    """Bring the history up to date, and offer what it can fix."""
    session, file = app.session, app.session.file

    def look() -> tuple[Document | None, Earlier]:
        with file.history() as history:
            current = file.read()
            if current is None or current.error:
                return current, file.last_valid(history)
            return current, file.before_outside_edits(history, current)

    try:
        current, earlier = await asyncio.to_thread(look)
    except PersonaError as error:
        return session.post(
            "history", Notice(f"{error}. You can edit, and the draft is kept, but saving must wait.")
        )
    for name in ("history", "broken", "dropped"):
        session.post(name, None)
    if earlier and (current is None or current.error):
        text = "The file is broken." if current else "There is no file here, but there was."
        offer = f"Bring back r{earlier[0].number}, the last good revision"
        session.post("broken", Notice(text, offer, lambda: _take(app, "broken", earlier[1], offer)))
    elif earlier and current:
        text = f"An outside edit dropped {describe_dropped(dropped(earlier[1], current))}."
        session.post("dropped", Notice(text, "Put them back", lambda: _put_back(app, earlier[1])))
    return session.history_grew()


async def _put_back(app: BaseApp, earlier: Document) -> None:
    await _take(app, "dropped", put_back(earlier, app.session.draft.document), "Put them back")


async def _take(app: BaseApp, notice: str, document: Document, title: str) -> None:
    comparison = await compared("now", app.session.draft.document, "after", document)
    text = "This goes into the draft. Save to write it to the file."
    options = [Option("Take it", "y"), Option("Leave it", "n")]
    answer = await app.ask(Question(title, text, options, comparison, "Later"))
    if answer == 0:
        app.session.edit_document(document)
    if answer is not None:
        app.session.post(notice, None)


async def offer_kept_drafts(app: BaseApp) -> None:
    session = app.session
    kept = await asyncio.to_thread(session.keeper.left_behind, session.draft.saved)
    waiting = [one for one in kept if not await _settled(app, one)]
    notice = Notice("An unsaved draft is waiting.", "Look at it", lambda: offer_kept_drafts(app))
    session.post("draft", notice if waiting else None)


async def _settled(app: BaseApp, kept: KeptDraft) -> bool:
    session = app.session
    now = session.draft.document
    result = kept.draft.onto(now, lambda _: "mine").document
    if result != now:
        text = f"This draft from {datetime.fromtimestamp(kept.time):%d %b %H:%M} was never saved."
        options = [Option("Recover it"), Option("Discard it")]
        comparison = await compared("now", now, "draft", result)
        answer = await app.ask(Question("Recover an unsaved draft?", text, options, comparison, "Later"))
        if answer != 1:
            merged = None if answer is None else await _merged(app, kept.draft, now)
            if merged is None:
                return False
            session.edit(replace(merged, saved=session.draft.saved))
    session.keep_draft()
    kept.discard()
    return True
