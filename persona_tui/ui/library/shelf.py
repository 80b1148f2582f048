"""Reading many personas in short slices off the UI thread, giving way to keys."""

import asyncio
import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from persona_tui.store.library.listing import LibraryEntry
from persona_tui.ui.base import BaseApp

_SLICE_SECONDS = 0.05
_AFTER_A_KEY_SECONDS = 0.06
_NEWS_SECONDS = 0.25


class Shelf:
    def __init__(self, app: BaseApp) -> None:
        self.app = app
        self.items: dict[Path, LibraryEntry] = {}
        """By real path. One that is sure to be a persona is here before it is read."""
        self.is_reading = False
        self._unread: deque[LibraryEntry] = deque()

    def hurry(self, listed: LibraryEntry) -> None:
        self._unread.appendleft(listed)

    async def fill(self, found: Iterator[LibraryEntry], changed: Callable[[], object]) -> None:
        """What was here stays until it is found again, or not."""
        self.is_reading, told = True, 0.0
        steps = self._steps(found)
        while self.is_reading:
            news, self.is_reading = await asyncio.to_thread(_slice, steps)
            for path, listed in news:
                if listed:
                    self.items[path] = listed
                else:
                    self.items.pop(path, None)
            is_awaited = (
                any(listed and listed.is_read for _, listed in news[:1]) and told < self.app.last_key_time
            )
            if is_awaited or not self.is_reading or time.monotonic() - told > _NEWS_SECONDS:
                changed()
                told = time.monotonic()
            await asyncio.sleep(max(0, self.app.last_key_time + _AFTER_A_KEY_SECONDS - time.monotonic()))

    def _steps(self, found: Iterator[LibraryEntry]) -> Iterator[tuple[Path, LibraryEntry | None] | None]:
        known, seen, kept = dict(self.items), set(), set()
        unread = self._unread = deque()
        unsure: list[LibraryEntry] = []
        for one in found:
            real = Path(os.path.realpath(one.path))
            if real not in seen:
                seen.add(real)
                one = (
                    replace(known[real], origin=one.origin)
                    if real in known and known[real].path == one.path
                    else one
                )
                (unread.append if one.is_certain else unsure.append)(one)
                yield (real, one) if one.is_certain else None
        unread.extend(unsure)
        while unread:
            if listed := unread.popleft().read():
                kept.add(real := Path(os.path.realpath(listed.path)))
            yield (real, listed) if listed else None
        yield from ((path, None) for path in (seen | known.keys()) - kept)


def _slice(
    steps: Iterator[tuple[Path, LibraryEntry | None] | None],
) -> tuple[list[tuple[Path, LibraryEntry | None]], bool]:
    """The news of a few steps, and whether there are more."""
    news, end = [], time.monotonic() + _SLICE_SECONDS
    for step in steps:
        news += [step] if step else []
        if time.monotonic() > end:
            return news, True
    return news, False
