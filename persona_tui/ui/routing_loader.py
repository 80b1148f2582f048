"""Loads what routing needs, in the background."""

import asyncio
from contextlib import suppress
from datetime import datetime

from textual.app import App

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
from persona_tui.ui.widgets.workers import run_in_daemon_thread, start_worker, wait_for_workers

_POOL_GROUP = "pool"


class RoutingLoader:
    """Holds the pool of personas that the current one is routed among, and the model that matches meaning."""

    def __init__(self, app: App[None], state: AppState) -> None:
        self.app = app
        self.state = state
        self.scorer: Scorer | None = None
        self.model_message = ""  # The download's progress, or why the model cannot be used.
        self.is_loading_model = False
        self.is_loading_pool = False
        self._pools: dict[RoutingScope, RoutingPool] = {}
        self._loaders: dict[RoutingScope, LibraryLoader] = {}
        self._candidates: list[Candidate] = []
        self._candidate_inputs: object = None  # What `_candidates` was computed from.
        self.load_model()

    @property
    def pool(self) -> RoutingPool | None:
        """None until it is loaded."""
        return self._pools.get(self._scope)

    @property
    def now(self) -> datetime:
        """The time to route by: the one that the user has set, or else this minute."""
        return self.state.clock or datetime.now().astimezone().replace(second=0, microsecond=0)

    @property
    def status(self) -> object:
        """A value that changes whenever loading starts or ends."""
        return self.pool, self.scorer, self.is_loading_model, self.is_loading_pool

    def candidates(self) -> list[Candidate]:
        """Return the pool, with the drafts of open personas in place of their files."""
        drafts = [session.draft for session in self.state.sessions]
        inputs = self.state.session, drafts, self.pool
        if inputs != self._candidate_inputs:
            self._candidate_inputs = inputs
            self._candidates = self._find_candidates()
        return self._candidates

    def _find_candidates(self) -> list[Candidate]:
        pool = self.pool or RoutingPool.of(())
        candidates = pool.with_drafts(self._drafts())
        file_format = self.state.session.file.format
        if file_format.is_called_by_description:  # A runtime calls only its own agents.
            return [candidate for candidate in candidates if candidate.runtime == file_format.runtime]
        return candidates

    @property
    def has_choice(self) -> bool:
        """Whether a message could be routed by anything but weight."""
        if self.state.current is None:
            return False
        candidates = self.candidates()
        is_lone_agent = len(candidates) == 1 and not (candidates[0].keywords or candidates[0].domains)
        return not is_lone_agent and any(candidate.can_match for candidate in candidates)

    def router(self) -> Router | None:
        """Return a function that is safe to call from a thread, or None while loading."""
        pool = self.pool
        if pool is None or self.is_loading_model:
            return None
        # Read these now, because the state may change while the thread runs.
        drafts = self._drafts()
        file = self.state.session.file
        now = self.now
        scorer = self.scorer
        return lambda values, text: route(text, pool.with_drafts([*drafts, (file, values)]), now, scorer)

    def reload_pool(self) -> None:
        self.is_loading_pool = True
        start_worker(self.app, _POOL_GROUP, self._load_pool, exclusive=True)

    async def wait_for_pool(self) -> None:
        await wait_for_workers(self.app, lambda worker: worker.group == _POOL_GROUP)

    def clear_pools(self) -> None:
        self._pools.clear()

    def load_model(self) -> None:
        """Load the model if it is on this machine."""
        self.is_loading_model = True
        start_worker(self.app, "semantic", self._load_model)

    async def download_model(self) -> None:
        """Download the model, showing the progress, and then load it."""
        loop = asyncio.get_running_loop()

        def report_from_thread(fraction: float) -> None:
            with suppress(RuntimeError):  # The app has quit, and its loop is closed.
                loop.call_soon_threadsafe(self._show_download_progress, fraction)

        self._show_download_progress(0)
        try:
            await run_in_daemon_thread(semantic.download, report_from_thread)
        except PersonaError as error:
            self._set_model_status(f"Keywords only: {error.message}.")
        else:
            await self._load_model()

    def _show_download_progress(self, fraction: float) -> None:
        message = f"Downloading the model: {fraction:.0%}"
        if message != self.model_message and self.app.is_running:
            self._set_model_status(message, is_loading=True)

    @property
    def _scope(self) -> RoutingScope:
        return RoutingScope.of(self.state.session.file, self.state.folder)

    def _drafts(self) -> list[tuple[PersonaReader, Values]]:
        """Return the valid drafts of the current persona and of the pool's open members."""
        members = self.pool.members if self.pool else {}
        drafts: list[tuple[PersonaReader, Values]] = []
        for session in self.state.sessions:
            is_routed = session is self.state.current or session.file.real_path in members
            if is_routed and not session.draft.source.error:
                drafts.append((session.file, session.draft.values))
        return drafts

    async def _load_pool(self) -> None:
        scope = self._scope
        loader = self._loaders.setdefault(scope, LibraryLoader(self.state))
        async for _ in loader.load(scope.candidates()):
            pass  # Only the complete pool is of use.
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
        self.model_message = message
        self.is_loading_model = is_loading
        self.state.publish()
