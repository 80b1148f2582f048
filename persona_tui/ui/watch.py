"""The watch over the persona in front: a copy of its draft is kept, and changes on disk are followed."""

import asyncio
import time
from collections.abc import Callable

from textual.timer import Timer

from persona_tui.model.errors import PersonaError
from persona_tui.ui.base import BaseApp
from persona_tui.ui.flows import outside
from persona_tui.ui.session import Notice
from persona_tui.ui.waiting import Waiting
from persona_tui.ui.widgets.background import start

_KEEP_SECONDS = 0.3
_TYPING_SECONDS = 1.0


class Watch:
    def __init__(self, app: BaseApp, show: Callable[[], object]) -> None:
        self.app, self.session, self.show = app, app.session, show
        self._waiting = Waiting(app)
        self._kept = self.session.draft
        self._saved: object = None
        self._keep_timer: Timer | None = None
        self._last_seen = self.session.seen
        self.session.changed = self._changed
        self.session.follow_rules()
        self.session.follow_scenarios()
        self._changed()

    def end(self) -> None:
        self.session.changed = lambda: None
        self._start_keeping()

    def look(self) -> None:
        app, session = self.app, self.session
        if session is not app.desk.current:
            return
        session.follow_rules()
        session.follow_scenarios()
        self._waiting.look()
        now, before = session.file.signature, self._last_seen
        self._last_seen = now
        # Another program may be halfway through writing, and a question must not land amid typing.
        is_calm = (
            now == before and time.monotonic() - app.last_key_time > _TYPING_SECONDS * session.draft.dirty
        )
        if now != session.seen and is_calm and not app.flows and len(app.screen_stack) == 1:
            app.flow(lambda: outside.catch_up(app))
        elif self._kept.dirty and not session.keeper.path.exists() and "keeping" not in session.notices:
            self._start_keeping()  # Another run of the app has taken or discarded our copy.

    def _changed(self) -> None:
        self.show()
        if self.session.draft.saved is not self._saved:
            self._saved = self.session.draft.saved
            self._waiting.look()
        if self.session.draft is not self._kept and self._keep_timer is None:
            self._keep_timer = self.app.set_timer(_KEEP_SECONDS, self._start_keeping)

    def _start_keeping(self) -> None:
        self._kept, self._keep_timer = self.session.draft, None
        start(self.app, "keep", self._keep)

    async def _keep(self) -> None:
        try:
            await asyncio.to_thread(self.session.keep_draft)
            self.session.post("keeping", None)
        except PersonaError as error:
            self.session.post("keeping", Notice(f"{error.message}. A crash would lose unsaved work."))
