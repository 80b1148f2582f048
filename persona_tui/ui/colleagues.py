"""The personas that the one in front is routed among, and the model that matches by meaning."""

import asyncio
from datetime import datetime

from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values
from persona_tui.review.replay import Router
from persona_tui.routing import semantic
from persona_tui.routing.matching import Candidate, Scorer, route
from persona_tui.store.library.routing import RoutingPool, RoutingScope, ready_scorer
from persona_tui.store.reader import PersonaReader
from persona_tui.ui.base import BaseApp
from persona_tui.ui.library.shelf import Shelf
from persona_tui.ui.widgets.background import in_daemon, start


class Colleagues:
    def __init__(self, app: BaseApp) -> None:
        self.app = app
        self.scorer: Scorer | None = None
        self.trouble = ""
        """Why there is no scorer, if that is anything but that none was asked for."""
        self.is_busy = self.is_reading = False
        self._teams: dict[RoutingScope, RoutingPool] = {}
        self._shelves: dict[RoutingScope, Shelf] = {}
        self.load()

    @classmethod
    def of(cls, app: BaseApp) -> "Colleagues":
        app.desk.colleagues = app.desk.colleagues or cls(app)
        return app.desk.colleagues

    @property
    def team(self) -> RoutingPool | None:
        """None until it is read."""
        return self._teams.get(self._around)

    @property
    def now(self) -> datetime:
        return self.app.desk.clock or datetime.now().astimezone().replace(second=0, microsecond=0)

    @property
    def _around(self) -> RoutingScope:
        return RoutingScope.of(self.app.session.file, self.app.desk.folder)

    @property
    def state(self) -> object:
        """Changes when the routing may have."""
        return self.team, self.scorer, self.is_busy, self.is_reading

    def read(self) -> None:
        """Afresh, off the UI thread. The screen is told when there is news."""
        self.is_reading = True
        start(self.app, "colleagues", self._read, replacing=True)

    def forget(self) -> None:
        self._teams.clear()

    def load(self) -> None:
        """The model, if it is on this machine."""
        self.is_busy = True
        start(self.app, "semantic", self._load)

    def candidates(self) -> list[Candidate]:
        """The drafts of open personas stand in for their files."""
        return (self.team or RoutingPool.of(())).with_drafts(self._drafts())

    def router(self) -> Router | None:
        """Safe to call from a thread."""
        team, drafts, file = self.team, self._drafts(), self.app.session.file
        now, scorer = self.now, self.scorer
        if team is None or self.is_busy:
            return None
        return lambda values, message: route(
            message, team.with_drafts([*drafts, (file, values)]), now, scorer
        )

    async def download(self) -> None:
        progress = [0.0]
        self.is_busy, task = True, asyncio.ensure_future(in_daemon(semantic.download, progress.append))
        while not task.done():
            self._tell(f"Downloading the model: {progress[-1]:.0%}", is_busy=True)
            await asyncio.wait([task], timeout=0.1)
        try:
            task.result()
        except PersonaError as error:
            return self._tell(f"Keywords only: {error.message}.")
        return await self._load()

    def _drafts(self) -> list[tuple[PersonaReader, Values]]:
        members, front = self.team.members if self.team else {}, self.app.session
        sessions = (s for s in self.app.desk.sessions if s is front or s.file.real_path in members)
        return [
            (session.file, session.draft.values) for session in sessions if not session.draft.source.error
        ]

    async def _read(self) -> None:
        shelf = self._shelves.setdefault(around := self._around, Shelf(self.app))
        await shelf.fill(around.candidates(), lambda: None)
        team = await asyncio.to_thread(RoutingPool.of, list(shelf.items.values()))
        if team != self._teams.get(around):
            self._teams[around] = team
        self.is_reading = False
        self.app.desk.changed()

    async def _load(self) -> None:
        try:
            self.scorer = await asyncio.to_thread(ready_scorer)
            self._tell("")
        except PersonaError as error:
            self._tell(f"Keywords only: {error}.")

    def _tell(self, trouble: str, is_busy: bool = False) -> None:
        self.trouble, self.is_busy = trouble, is_busy
        self.app.desk.changed()
