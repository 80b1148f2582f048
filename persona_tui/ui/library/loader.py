"""Background loading: the personas of a library, and the other personas and the model that routing needs."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from pathlib import Path

from persona_tui.formats.places import ARCHIVE
from persona_tui.library.discovery import LibraryEntry, project_of
from persona_tui.model.folders import data_folder
from persona_tui.store.workspace import Workspace
from persona_tui.ui.state import AppState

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
