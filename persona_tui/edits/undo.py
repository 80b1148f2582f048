"""Undoing and redoing the edits to a draft."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from persona_tui.edits.draft import Draft
from persona_tui.edits.merge.by_field import merge

_MAX_TYPING_PAUSE_SECONDS = 1.0
_MAX_STEPS = 500


@dataclass
class _UndoStep:
    before: Draft
    after: Draft
    place: str
    time: float
    is_typing: bool

    def is_continued_by(self, step: "_UndoStep") -> bool:
        """Return whether both steps are typing in one place, with no pause or other change between them."""
        if not self.is_typing or not step.is_typing:
            return False
        is_soon_after = step.time - self.time < _MAX_TYPING_PAUSE_SECONDS
        return is_soon_after and step.before is self.after and step.place == self.place


class Replayed(NamedTuple):
    draft: Draft
    place: str
    """Where the step was made, so that the app can show it."""


class UndoStack:
    """Steps are changes, not states, so undoing one keeps any save or outside edit that came after it."""

    def __init__(self) -> None:
        self._done: list[_UndoStep] = []
        self._undone: list[_UndoStep] = []

    def record(self, before: Draft, after: Draft, place: str, is_typing: bool) -> None:
        step = _UndoStep(before, after, place, time.monotonic(), is_typing)
        if self._done and not self._undone and self._done[-1].is_continued_by(step):
            self._done[-1].after = after
            self._done[-1].time = step.time
        else:
            del self._done[:-_MAX_STEPS]
            self._done.append(step)
        self._undone.clear()

    def undo(self, draft: Draft) -> Replayed | None:
        """Return None if there is nothing to undo."""
        if not self._done:
            return None
        step = self._done.pop()
        self._undone.append(step)
        return Replayed(_with_change(draft, step.after, step.before), step.place)

    def redo(self, draft: Draft) -> Replayed | None:
        """Return None if there is nothing to redo."""
        if not self._undone:
            return None
        step = self._undone.pop()
        self._done.append(step)
        return Replayed(_with_change(draft, step.before, step.after), step.place)


def _with_change(draft: Draft, start: Draft, end: Draft) -> Draft:
    """Apply the change from `start` to `end` to a draft. In a conflict, that change wins."""
    if draft == start:
        return end
    return draft.with_document(merge(start.document, end.document, draft.document, lambda _: "mine"))
