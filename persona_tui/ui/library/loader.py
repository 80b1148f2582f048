"""Loads the personas of a library in the background."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from persona_tui.library.entry import LibraryEntry
from persona_tui.ui.state import AppState

_BATCH_SECONDS = 0.05
_FIRST_BATCH_SECONDS = 0.15  # Enough to list an ordinary project, which is then drawn only once.
_KEY_PAUSE_SECONDS = 0.15
_PROGRESS_SECONDS = 0.3


class _Update(NamedTuple):
    real_path: Path
    entry: LibraryEntry | None  # None removes the entry.


class _Batch(NamedTuple):
    updates: list[_Update]
    has_more: bool
    ends_listing: bool = False


class _Milestone(Enum):
    ALL_LISTED = auto()


class LibraryLoader:
    """Reads many personas in short batches on a thread, and pauses while the user types."""

    def __init__(self, state: AppState, every_kind: bool = False) -> None:
        self.state = state
        self.every_kind = every_kind  # Whether to load instruction files, skills and commands too.
        self.entries: dict[Path, LibraryEntry] = {}  # By real path. Known personas appear before being read.
        self.is_loading = False
        self.progressed = asyncio.Event()  # Set after each batch, and again once the caller has shown it.
        self._unread: deque[LibraryEntry] = deque()
        self._urgent_path: Path | None = None

    def read_next(self, entry: LibraryEntry) -> None:
        """Read this entry before the others, and have it shown as soon as it is read."""
        self._unread.appendleft(entry)
        self._urgent_path = entry.real_path

    async def load(self, candidates: Iterator[LibraryEntry]) -> AsyncIterator[None]:
        """Update `entries`, yielding whenever they are worth showing. Missing ones are removed at the end."""
        self.is_loading = True
        last_shown = 0.0
        steps = self._steps(candidates)
        batch_seconds = _FIRST_BATCH_SECONDS
        while self.is_loading:
            batch = await asyncio.to_thread(self._next_batch, steps, batch_seconds)
            batch_seconds = _BATCH_SECONDS
            self._apply(batch)
            is_urgent = any(update.real_path == self._urgent_path for update in batch.updates)
            await self._wait_for_pause_in_typing()
            is_due = time.monotonic() - last_shown > _PROGRESS_SECONDS
            if is_urgent or is_due or batch.ends_listing or not self.is_loading:
                yield
                last_shown = time.monotonic()
                self.progressed.set()

    def _apply(self, batch: _Batch) -> None:
        for real_path, entry in batch.updates:
            if entry:
                self.entries[real_path] = entry
            else:
                self.entries.pop(real_path, None)
        self.is_loading = batch.has_more
        self.progressed.set()

    async def _wait_for_pause_in_typing(self) -> None:
        while True:
            seconds_left = self.state.last_key_time + _KEY_PAUSE_SECONDS - time.monotonic()
            if seconds_left <= 0:
                return
            await asyncio.sleep(seconds_left)

    def _next_batch(self, steps: Iterator[_Update | _Milestone | None], seconds: float) -> _Batch:
        """Work for a short while, or until the user presses a key."""
        updates: list[_Update] = []
        start = time.monotonic()
        for update in steps:
            if update is _Milestone.ALL_LISTED:
                return _Batch(updates, has_more=True, ends_listing=True)
            if update:
                updates.append(update)
            if time.monotonic() > start + seconds or self.state.last_key_time > start:
                return _Batch(updates, has_more=True)
        return _Batch(updates, has_more=False)

    def _steps(self, candidates: Iterator[LibraryEntry]) -> Iterator[_Update | _Milestone | None]:
        """List the candidates, then read them. A step with no update yields None, so that a batch can end."""
        previous = dict(self.entries)
        unread: deque[LibraryEntry] = deque()
        self._unread = unread
        listed_paths = set()
        uncertain = []  # These may not be personas, so they are read last, and listed only then.
        for candidate in candidates:
            if candidate.real_path in listed_paths:
                continue
            listed_paths.add(candidate.real_path)
            entry = _reuse_if_loaded(candidate, previous)
            if skimmed := entry.skimmed(self.every_kind):
                unread.append(skimmed)
                yield _Update(candidate.real_path, skimmed)
            else:
                uncertain.append(entry)
                yield None
        unread.extend(uncertain)
        yield _Milestone.ALL_LISTED

        read_paths = set()
        while unread:
            entry = unread.popleft()
            if loaded := entry.read(self.every_kind):
                read_paths.add(loaded.real_path)
                loaded.prepare_search()
                yield _Update(loaded.real_path, loaded)
            elif entry.real_path in read_paths:
                yield None
            else:
                yield _Update(entry.real_path, None)

        for missing_path in (listed_paths | previous.keys()) - read_paths:
            yield _Update(missing_path, None)


def _reuse_if_loaded(candidate: LibraryEntry, previous: dict[Path, LibraryEntry]) -> LibraryEntry:
    earlier = previous.get(candidate.real_path)
    if earlier and earlier.path == candidate.path:
        return replace(earlier, origin=candidate.origin)
    return candidate
