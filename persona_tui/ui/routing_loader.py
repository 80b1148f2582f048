"""Loads what routing needs, in the background."""

import asyncio
from datetime import datetime

from textual.app import App

from persona_tui.formats.base import Ability
from persona_tui.library.routing import RoutingPool, RoutingScope, ready_scorer
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values
from persona_tui.routing import semantic
from persona_tui.routing.candidate import Candidate, Scorer
from persona_tui.routing.matching import route
from persona_tui.scenarios.runner import Router
from persona_tui.store.reader import PersonaReader
from persona_tui.ui.library.loader import LibraryLoader
from persona_tui.ui.state import AppState
from persona_tui.ui.widgets.workers import run_in_daemon_thread, start_worker


class RoutingLoader:
    """The pool of personas that the current one is routed among, and the model for matching by meaning."""

    def __init__(self, app: App[None], state: AppState) -> None:
        self.app, self.state = app, state
        self.scorer: Scorer | None = None
        self.model_message = ""  # The download's progress, or why the model cannot be used.
        self.is_loading_model = self.is_loading_pool = False
        self._pools: dict[RoutingScope, RoutingPool] = {}
        self._loaders: dict[RoutingScope, LibraryLoader] = {}
        self._candidate_inputs: object = None
        self._candidates: list[Candidate] = []
        self.load_model()

    @property
    def pool(self) -> RoutingPool | None:
        """None until it is loaded."""
        return self._pools.get(self._scope)

    @property
    def now(self) -> datetime:
        return self.state.clock or datetime.now().astimezone().replace(second=0, microsecond=0)

    @property
    def status(self) -> object:
        return self.pool, self.scorer, self.is_loading_model, self.is_loading_pool

    def candidates(self) -> list[Candidate]:
        """Return the pool, with the drafts of open personas in place of their files."""
        inputs = self.state.session, [one.draft for one in self.state.sessions], self.pool
        if inputs != self._candidate_inputs:
            self._candidate_inputs, format = inputs, self.state.session.file.format
            self._candidates = (self.pool or RoutingPool.of(())).with_drafts(self._drafts())
            if format.has(Ability.CALLED_BY_DESCRIPTION):  # A runtime calls only its own agents.
                self._candidates = [one for one in self._candidates if one.runtime == format.runtime]
        return self._candidates

    @property
    def has_choice(self) -> bool:
        """Whether a message could be routed by anything but weight."""
        return self.state.current is not None and any(one.can_match for one in self._choices())

    def _choices(self) -> list[Candidate]:
        candidates = self.candidates()
        is_lone_agent = len(candidates) == 1 and not (candidates[0].keywords or candidates[0].domains)
        return [] if is_lone_agent else candidates

    def router(self) -> Router | None:
        """Return a function that is safe to call from a thread, or None while loading."""
        pool, drafts, file = self.pool, self._drafts(), self.state.session.file
        now, scorer = self.now, self.scorer
        if pool is None or self.is_loading_model:
            return None
        return lambda values, text: route(text, pool.with_drafts([*drafts, (file, values)]), now, scorer)

    def reload_pool(self) -> None:
        self.is_loading_pool = True
        start_worker(self.app, "pool", self._load_pool, exclusive=True)

    def clear_pools(self) -> None:
        self._pools.clear()

    def load_model(self) -> None:
        """Load the model if it is on this machine."""
        self.is_loading_model = True
        start_worker(self.app, "semantic", self._load_model)

    async def download_model(self) -> None:
        progress = [0.0]
        task = asyncio.ensure_future(run_in_daemon_thread(semantic.download, progress.append))
        while not task.done():
            self._set_model_status(f"Downloading the model: {progress[-1]:.0%}", is_loading=True)
            await asyncio.wait([task], timeout=0.1)
        try:
            task.result()
        except PersonaError as error:
            self._set_model_status(f"Keywords only: {error.message}.")
        else:
            await self._load_model()

    @property
    def _scope(self) -> RoutingScope:
        return RoutingScope.of(self.state.session.file, self.state.folder)

    def _drafts(self) -> list[tuple[PersonaReader, Values]]:
        members = self.pool.members if self.pool else {}
        return [
            (session.file, session.draft.values)
            for session in self.state.sessions
            if (session is self.state.current or session.file.real_path in members)
            and not session.draft.source.error
        ]

    async def _load_pool(self) -> None:
        scope = self._scope
        loader = self._loaders.setdefault(scope, LibraryLoader(self.state))
        async for _ in loader.load(scope.candidates()):
            pass
        pool = await asyncio.to_thread(RoutingPool.of, list(loader.entries.values()))
        if pool != self._pools.get(scope):
            self._pools[scope] = pool
        self.is_loading_pool = False
        self.state.publish()

    async def _load_model(self) -> None:
        try:
            self.scorer = await asyncio.to_thread(ready_scorer)
            self._set_model_status("")
        except PersonaError as error:
            self._set_model_status(f"Keywords only: {error}.")

    def _set_model_status(self, message: str, is_loading: bool = False) -> None:
        self.model_message, self.is_loading_model = message, is_loading
        self.state.publish()
