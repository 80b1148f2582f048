"""Background loading: the personas of a library, and the other personas and the model that routing needs."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from textual.app import App

from persona_tui.formats.base import Ability
from persona_tui.formats.places import ARCHIVE
from persona_tui.library.discovery import LibraryEntry, project_of
from persona_tui.library.routing import RoutingPool, RoutingScope, ready_scorer
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values
from persona_tui.routing import semantic
from persona_tui.routing.matching import Candidate, Scorer, route
from persona_tui.scenarios.runner import Router
from persona_tui.store.locations import data_folder
from persona_tui.store.reader import PersonaReader
from persona_tui.store.workspace import Workspace
from persona_tui.ui.state import AppState
from persona_tui.ui.widgets.workers import run_in_daemon_thread, start_worker

_BATCH_SECONDS = 0.05
_KEY_PAUSE_SECONDS = 0.15
_PROGRESS_SECONDS = 0.3
_Update = tuple[Path, LibraryEntry | None]  # A real path and its entry. None removes the entry.


def library_folder(state: AppState) -> Path | None:
    """Return the folder that the app was opened on, or else the project or workspace of the first persona."""
    if state.folder or not state.sessions:
        return state.folder
    workspace = Workspace.around(state.sessions[0].file.real_path)
    if workspace is None:
        return project_of(state.sessions[0].file.real_path)
    root = workspace.root.parent if workspace.root.name == ARCHIVE else workspace.root
    return None if root == data_folder().resolve() else root


class LibraryLoader:
    """Reads many personas in short batches on a thread, and pauses while the user types."""

    def __init__(self, state: AppState) -> None:
        self.state = state
        self.entries: dict[Path, LibraryEntry] = {}  # By real path. Known personas appear before being read.
        self.is_loading = False
        self._unread: deque[LibraryEntry] = deque()
        self._wanted: Path | None = None

    def read_next(self, entry: LibraryEntry) -> None:
        self._unread.appendleft(entry)
        self._wanted = entry.real_path

    async def load(self, candidates: Iterator[LibraryEntry]) -> AsyncIterator[None]:
        """Update `entries`, yielding whenever they are worth showing. Missing ones are removed at the end."""
        self.is_loading, last_shown = True, 0.0
        updates = self._updates(candidates)
        while self.is_loading:
            batch, self.is_loading = await asyncio.to_thread(self._next_batch, updates)
            for path, entry in batch:
                if entry:
                    self.entries[path] = entry
                else:
                    self.entries.pop(path, None)
            is_urgent = self._wanted is not None and any(path == self._wanted for path, _ in batch)
            await self._wait_for_pause_in_typing()
            if is_urgent or not self.is_loading or time.monotonic() - last_shown > _PROGRESS_SECONDS:
                yield
                last_shown = time.monotonic()

    async def _wait_for_pause_in_typing(self) -> None:
        while (seconds := self.state.last_key_time + _KEY_PAUSE_SECONDS - time.monotonic()) > 0:
            await asyncio.sleep(seconds)

    def _updates(self, candidates: Iterator[LibraryEntry]) -> Iterator[_Update | None]:
        """List the candidates, then read them. A step with no result yields None, so that a batch can end."""
        known, listed, found = dict(self.entries), set(), set()
        unread = self._unread = deque()
        uncertain = []
        for entry in candidates:
            path = entry.real_path
            if path in listed:
                continue
            listed.add(path)
            if path in known and known[path].path == entry.path:
                entry = replace(known[path], origin=entry.origin)
            if skimmed := entry.skimmed():
                unread.append(skimmed)
                yield path, skimmed
            else:
                uncertain.append(entry)
                yield None
        unread.extend(uncertain)
        while unread:
            entry = unread.popleft()
            if loaded := entry.read():
                found.add(loaded.real_path)
                loaded.prepare_search()
                yield loaded.real_path, loaded
            else:
                yield (entry.real_path, None) if entry.real_path not in found else None
        for path in (listed | known.keys()) - found:
            yield path, None

    def _next_batch(self, updates: Iterator[_Update | None]) -> tuple[list[_Update], bool]:
        """Return the updates from a short stretch of work, which a key ends, and whether there are more."""
        batch, start = [], time.monotonic()
        for update in updates:
            if update:
                batch.append(update)
            if time.monotonic() > start + _BATCH_SECONDS or self.state.last_key_time > start:
                return batch, True
        return batch, False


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
