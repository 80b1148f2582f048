"""Noticing what waits for the user: an update to the persona's template, and proposals."""

import asyncio

from persona_tui.formats.document import Document
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted
from persona_tui.store import proposals
from persona_tui.store.disk import signature
from persona_tui.store.history.database import database_path
from persona_tui.store.templates import Link, link_of, template_path
from persona_tui.ui.base import BaseApp
from persona_tui.ui.session import Notice
from persona_tui.ui.widgets.background import start


class Waiting:
    def __init__(self, app: BaseApp) -> None:
        self.app, self.session = app, app.session
        self._seen: object = None
        self._pending: list[str] = []

    def look(self) -> None:
        """Cheap unless the saved file, its template or the history has changed."""
        saved = self.session.draft.saved
        name = None if saved.error else saved.values.get(TEMPLATE_NAME)
        state = saved, signature(database_path()), name and signature(template_path(str(name)))
        if state != self._seen:
            self._seen = state
            start(self.app, "waiting", lambda: self._follow(saved), replacing=True)

    def _read(self, saved: Document) -> tuple[Link | None, list[str]]:
        file = self.session.file
        return None if saved.error else link_of(saved, file.real_path), proposals.pending_ids(file, saved)

    async def _follow(self, saved: Document) -> None:
        session = self.session
        try:
            session.link, pending = await asyncio.to_thread(self._read, saved)
        except PersonaError:
            return  # Trouble with the history has a notice of its own.
        if pending != self._pending:
            self._pending = pending
            text = f"{counted(len(pending), 'proposal')} waiting."
            session.post(
                "proposals", Notice(text, "Review on the timeline", self._to_timeline) if pending else None
            )
            session.history_grew()
        link = session.link
        if link and (updates := link.updates(saved.values)):
            text = f"The template {link.name} has an update waiting, to {counted(len(updates), 'field')}."
            session.post("template", Notice(text, "See the diff", self._update))
        else:
            session.post("template", None)
        session.changed()

    async def _to_timeline(self) -> None:
        await self.app.screen.run_action("timeline")

    async def _update(self) -> None:
        from persona_tui.ui.flows.templates import apply

        if self.session.link:
            await apply(self.app, self.session.link.name)
