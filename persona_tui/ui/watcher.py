"""Keeps the current persona in step with the disk, in the background.

It autosaves the draft, and notices outside edits, changes to the project, template updates and proposals.
"""

import asyncio
import time
from functools import partial

from textual.timer import Timer

from persona_tui.formats.document import Document
from persona_tui.library import proposals
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.errors import PersonaError
from persona_tui.model.file_signature import signature
from persona_tui.model.text import counted
from persona_tui.store.history.database import database_path
from persona_tui.store.template_link import link_of
from persona_tui.store.templates import template_path
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.outside_edits import sync_with_disk
from persona_tui.ui.flows.recovering import offer_autosaved_drafts
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.state import Notice
from persona_tui.ui.widgets.workers import start_worker

_AUTOSAVE_SECONDS = 0.3
_TYPING_SECONDS = 1.0


class Watcher:
    def __init__(self, app: BaseApp) -> None:
        self.app = app
        self.session = app.session
        self._autosaved = self.session.draft
        self._autosave_timer: Timer | None = None
        self._polled_signature = self.session.file_signature  # The file's, at the last poll.
        self._saved: Document | None = None
        self._update_inputs: object = None  # What the last search for updates was based on.
        self._proposal_ids: list[str] = []

    def state_changed(self) -> None:
        draft = self.session.draft
        if draft.saved is not self._saved:
            self._saved = draft.saved
            self._check_for_updates()
        if draft is not self._autosaved and self._autosave_timer is None:
            self._autosave_timer = self.app.set_timer(_AUTOSAVE_SECONDS, self.autosave)

    def poll(self) -> None:
        """Look for changes on disk. Files give no portable event for that, so the app calls this often."""
        self.session.reload_rules()
        self.session.reload_scenarios()
        if self.session.file.forget_project_if_changed():
            self.session.publish()
        self._check_for_updates()
        self._check_editor_copies()
        if self._poll_for_outside_edit() and self._can_interrupt():
            self.app.start_flow(sync_with_disk, self.app)
        elif self._autosave_is_gone():
            self.autosave()

    def _poll_for_outside_edit(self) -> bool:
        previous = self._polled_signature
        self._polled_signature = self.session.file.signature
        # Wait for two equal readings, because another program may be halfway through writing.
        is_settled = self._polled_signature == previous
        return is_settled and self._polled_signature != self.session.file_signature

    def _can_interrupt(self) -> bool:
        seconds_since_key = time.monotonic() - self.app.state.last_key_time
        is_typing = self.session.draft.dirty and seconds_since_key < _TYPING_SECONDS
        has_modal = len(self.app.screen_stack) != 1
        return not (is_typing or has_modal or self.app.has_flow)

    def _autosave_is_gone(self) -> bool:
        """Return whether another run of the app has recovered or discarded the copy of the draft."""
        has_failed = "autosave" in self.session.notices
        return self._autosaved.dirty and not has_failed and not self.session.keeper.path.exists()

    def autosave(self) -> None:
        self._autosaved = self.session.draft
        self._autosave_timer = None
        start_worker(self.app, "autosave", self._write_autosave)

    async def _write_autosave(self) -> None:
        try:
            await asyncio.to_thread(self.session.autosave)
            self.session.clear_notices("autosave")
        except PersonaError as error:
            self.session.set_notice("autosave", Notice(f"{error.message}. A crash would lose unsaved work."))

    def _check_editor_copies(self) -> None:
        for path, last_signature in self.session.editor_copies.items():
            new_signature = signature(path)
            if new_signature != last_signature:
                self.session.editor_copies[path] = new_signature
                offer = partial(offer_autosaved_drafts, self.app)
                self.session.set_notice("draft", Notice("Your editor has saved.", "Look at its text", offer))

    def _check_for_updates(self) -> None:
        """Look for proposals and template updates, if the saved file, its template or the history changed."""
        saved = self.session.draft.saved
        inputs = saved, signature(database_path()), _template_signature(saved)
        if inputs != self._update_inputs:
            self._update_inputs = inputs
            start_worker(self.app, "updates", partial(self._read_updates, saved), exclusive=True)

    async def _read_updates(self, saved: Document) -> None:
        session = self.session
        try:
            link = None
            if not saved.error:
                link = await asyncio.to_thread(link_of, saved, session.file.real_path)
            proposal_ids = await asyncio.to_thread(proposals.pending_ids, session.file, saved)
        except PersonaError:
            return  # A problem with the history has its own notice.
        session.template_link = link
        if proposal_ids != self._proposal_ids:
            self._proposal_ids = proposal_ids
            self._announce_proposals()
        self._announce_template_update(saved)
        session.publish()

    def _announce_template_update(self, saved: Document) -> None:
        link = self.session.template_link
        updates = link.updates(saved.values) if link else ()
        if link and updates:
            text = f"The template {link.name} has an update waiting, to {counted(len(updates), 'field')}."
            self.session.set_notice("template", Notice(text, "See the diff", self._apply_template))
        else:
            self.session.clear_notices("template")

    def _announce_proposals(self) -> None:
        if self._proposal_ids:
            text = f"{counted(len(self._proposal_ids), 'proposal')} waiting."
            review = partial(self.app.show_screen, ScreenId.TIMELINE)
            self.session.set_notice("proposals", Notice(text, "Review on the timeline", review))
        else:
            self.session.clear_notices("proposals")
        self.session.history_changed()

    async def _apply_template(self) -> None:
        from persona_tui.ui.flows import templates

        if link := self.session.template_link:
            await templates.apply(self.app, link.name)


def _template_signature(saved: Document) -> object:
    """Return the signature of the template file that a persona follows, or None if it follows none."""
    if saved.error or not saved.values.get(TEMPLATE_NAME):
        return None
    return signature(template_path(str(saved.values[TEMPLATE_NAME])))
