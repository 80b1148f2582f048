"""TODO."""

import time
from dataclasses import dataclass

from persona_tui.edits.draft import Draft
from persona_tui.edits.merge.by_field import merge

_SAME_BURST_SECONDS = 1.0
_MAX_STEPS = 500


@dataclass
class _Step:
    before: Draft
    after: Draft
    place: str
    time: float
    is_typing: bool


class UndoStack:
    """Steps are changes, not states, so undoing one keeps any save or outside edit that came after it."""

    def __init__(self) -> None:
        self._done: list[_Step] = []
        self._undone: list[_Step] = []

    def record(self, before: Draft, after: Draft, place: str, is_typing: bool) -> None:
        now, last = time.monotonic(), self._done[-1] if self._done else None
        continues = last and last.is_typing and is_typing and last.after is before and last.place == place
        if last and continues and now - last.time < _SAME_BURST_SECONDS and not self._undone:
            last.after, last.time = after, now
        else:
            self._done = [*self._done[-_MAX_STEPS:], _Step(before, after, place, now, is_typing)]
        self._undone.clear()

    def undo(self, draft: Draft) -> tuple[Draft, str] | None:
        """Return the draft with the last step undone, and where that step was made."""
        if not self._done:
            return None
        self._undone.append(step := self._done.pop())
        return _replay(draft, step.after, step.before), step.place

    def redo(self, draft: Draft) -> tuple[Draft, str] | None:
        if not self._undone:
            return None
        self._done.append(step := self._undone.pop())
        return _replay(draft, step.before, step.after), step.place


def _replay(draft: Draft, start: Draft, end: Draft) -> Draft:
    if draft == start:
        return end
    return draft.with_document(merge(start.document, end.document, draft.document, lambda _: "mine"))
