"""Bringing edits that were made outside the app into the draft."""

import asyncio
from functools import partial

from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.merging import MergeSides, merge_or_ask
from persona_tui.ui.flows.repairs import check_history
from persona_tui.ui.state import Notice


async def sync_with_disk(app: BaseApp) -> bool:
    """Read the file and merge it into the draft. Return False if the user leaves a conflict unresolved."""
    session = app.session
    session.file_signature = session.file.signature
    on_disk = await asyncio.to_thread(session.file.read)
    existed = session.exists
    session.exists = on_disk is not None
    if on_disk:
        session.clear_notices("deleted")
    elif existed:
        session.was_removed = True
        session.set_notice("deleted", Notice("The file is gone from the disk. Saving writes it again."))
    if on_disk is None or on_disk == session.draft.saved:
        session.clear_notices("conflict")
        return True
    await check_history(app)
    merged = await merge_or_ask(app, partial(MergeSides, theirs=on_disk))
    if merged is None:
        text = "The file and your draft have both changed the same thing."
        session.set_notice("conflict", Notice(text, "Choose which to keep", partial(sync_with_disk, app)))
        return False
    session.clear_notices("conflict")
    was_dirty = session.draft.dirty
    session.set_draft(merged)
    if was_dirty:
        app.notify("The file changed on disk, and your edits are merged with it.")
    else:
        app.notify("The file changed on disk.")
    return True
