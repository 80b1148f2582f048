"""Offers to repair a file that is broken, has lost content or has moved."""

import asyncio
from functools import partial
from typing import NamedTuple

from persona_tui.edits.dropped import describe_dropped, dropped, put_back
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.store.history.joining import (
    EarlierHistory,
    decline_history,
    find_earlier_history,
    join_history,
)
from persona_tui.store.history.revisions import Revision
from persona_tui.store.locations import abbreviated
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.comparing import compare_sources
from persona_tui.ui.state import Notice
from persona_tui.ui.widgets.dialogs import Option, Question


class _Findings(NamedTuple):
    current: Document | None
    last_good: tuple[Revision, Document] | None  # From before the file broke or lost content.
    before_move: EarlierHistory | None


def _examine(file: PersonaFile) -> _Findings:
    with file.history() as history:
        current = file.read()
        before_move = find_earlier_history(file, history)
        if current is None or current.error:
            return _Findings(current, file.last_valid(history), before_move)
        return _Findings(current, file.before_outside_edits(history, current), before_move)


async def check_history(app: BaseApp) -> None:
    """Update the history, and show a notice for each repair that it makes possible."""
    session = app.session
    try:
        current, last_good, before_move = await asyncio.to_thread(_examine, session.file)
    except PersonaError as error:
        text = f"{error}. You can edit, and the draft is kept, but saving must wait."
        session.set_notice("history", Notice(text))
        return
    session.clear_notices("history", "broken", "dropped", "moved")
    if before_move:
        text = "This looks like a persona that has moved."
        join = partial(_offer_history, app, before_move)
        session.set_notice("moved", Notice(text, "Join its history", join))
    if last_good:
        revision, document = last_good
        if current is None:
            session.was_removed = True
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
    session = app.session
    file = session.file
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
