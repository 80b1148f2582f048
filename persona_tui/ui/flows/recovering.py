"""Offers to recover the drafts that an earlier run left unsaved."""

import asyncio
from dataclasses import replace
from datetime import datetime
from functools import partial

from persona_tui.store.kept_drafts import KeptDraft
from persona_tui.store.locations import abbreviated
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.comparing import compare_sources
from persona_tui.ui.flows.merging import MergeSides, compute_from_draft, keep_mine, merge_or_ask
from persona_tui.ui.state import Notice
from persona_tui.ui.widgets.dialogs import Option, Question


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

    # With no file to merge into, all of the draft comes back, not only its changes.
    draft = kept.draft if session.exists else replace(kept.draft, saved=session.draft.saved)
    recovered = await compute_from_draft(app, lambda now: draft.onto(now.document, keep_mine).document)
    current = session.draft.document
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
            merged = await merge_or_ask(app, lambda now: MergeSides(draft, now.document))
            if merged is None:
                return False
            session.edit(replace(merged, saved=session.draft.saved))
    session.autosave()
    kept.discard()
    return True
