"""Autosaves the current persona's draft, and watches for outside edits, template updates and proposals."""

import asyncio
import time
from functools import partial

from textual.timer import Timer

from persona_tui.formats.document import Document
from persona_tui.library import proposals
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted
from persona_tui.store.disk import signature
from persona_tui.store.history.database import database_path
from persona_tui.store.templates import link_of, template_path
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.saving import offer_autosaved_drafts, sync_with_disk
from persona_tui.ui.state import Notice
from persona_tui.ui.widgets.workers import start_worker

_AUTOSAVE_SECONDS = 0.3
_TYPING_SECONDS = 1.0


class Watcher:
    def __init__(self, app: BaseApp) -> None:
        self.app, self.session = app, app.session
        self._autosaved = self.session.draft
        self._autosave_timer: Timer | None = None
        self._last_signature = self.session.file_signature
        self._saved: Document | None = None
        self._update_inputs: object = None
        self._proposal_ids: list[str] = []

    def state_changed(self) -> None:
        draft = self.session.draft
        if draft.saved is not self._saved:
            self._saved = draft.saved
            self._check_for_updates()
        if draft is not self._autosaved and self._autosave_timer is None:
            self._autosave_timer = self.app.set_timer(_AUTOSAVE_SECONDS, self.autosave)

    def poll(self) -> None:
        app, session = self.app, self.session
        session.reload_rules()
        session.reload_scenarios()
        self._check_for_updates()
        self._check_editor_copies()
        previous, self._last_signature = self._last_signature, session.file.signature
        # Wait for two equal readings, because another program may be halfway through writing.
        has_changed = previous == self._last_signature != session.file_signature
        is_typing = session.draft.dirty and time.monotonic() - app.state.last_key_time < _TYPING_SECONDS
        if has_changed and not is_typing and not app.has_flow and len(app.screen_stack) == 1:
            app.start_flow(sync_with_disk, app)
        elif self._autosaved.dirty and not session.keeper.path.exists() and "autosave" not in session.notices:
            self.autosave()  # Another run of the app has recovered or discarded the copy.

    def autosave(self) -> None:
        self._autosaved, self._autosave_timer = self.session.draft, None
        start_worker(self.app, "autosave", self._write_autosave)

    async def _write_autosave(self) -> None:
        try:
            await asyncio.to_thread(self.session.autosave)
            self.session.clear_notices("autosave")
        except PersonaError as error:
            self.session.set_notice("autosave", Notice(f"{error.message}. A crash would lose unsaved work."))

    def _check_editor_copies(self) -> None:
        for path, known in self.session.editor_copies.items():
            if (current := signature(path)) != known:
                self.session.editor_copies[path] = current
                offer = partial(offer_autosaved_drafts, self.app)
                self.session.set_notice("draft", Notice("Your editor has saved.", "Look at its text", offer))

    def _check_for_updates(self) -> None:
        """Look for proposals and template updates, if the saved file, its template or the history changed."""
        saved = self.session.draft.saved
        template = None if saved.error else saved.values.get(TEMPLATE_NAME)
        inputs = saved, signature(database_path()), template and signature(template_path(str(template)))
        if inputs != self._update_inputs:
            self._update_inputs = inputs
            start_worker(self.app, "updates", partial(self._read_updates, saved), exclusive=True)

    async def _read_updates(self, saved: Document) -> None:
        session = self.session
        try:
            link = None if saved.error else await asyncio.to_thread(link_of, saved, session.file.real_path)
            proposal_ids = await asyncio.to_thread(proposals.pending_ids, session.file, saved)
        except PersonaError:
            return  # A problem with the history has its own notice.
        session.template_link = link
        if proposal_ids != self._proposal_ids:
            self._proposal_ids = proposal_ids
            self._announce_proposals()
        if link and (updates := link.updates(saved.values)):
            text = f"The template {link.name} has an update waiting, to {counted(len(updates), 'field')}."
            session.set_notice("template", Notice(text, "See the diff", self._apply_template))
        else:
            session.clear_notices("template")
        session.publish()

    def _announce_proposals(self) -> None:
        if self._proposal_ids:
            text = f"{counted(len(self._proposal_ids), 'proposal')} waiting."
            review = partial(self.app.show_screen, "timeline")
            self.session.set_notice("proposals", Notice(text, "Review on the timeline", review))
        else:
            self.session.clear_notices("proposals")
        self.session.history_changed()

    async def _apply_template(self) -> None:
        from persona_tui.ui.flows import templates

        if link := self.session.template_link:
            await templates.apply(self.app, link.name)
