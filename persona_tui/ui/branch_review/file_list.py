"""The list of changed files, each with its state and its worst flag."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rich.cells import cell_len

from persona_tui.library.review_progress import ReviewProgress, RiskState
from persona_tui.model.text import counted
from persona_tui.review.reports.review_text import closing_remarks
from persona_tui.review.reports.safe_text import inert_line
from persona_tui.review.result import ChangeStatus, FileChange, Review
from persona_tui.ui.branch_review.states import NOTE, look_of_flag
from persona_tui.ui.widgets.cells import Piece
from persona_tui.ui.widgets.cursor_list import CursorList
from persona_tui.ui.widgets.wrapping import clipped

_INDENT = "  "
_MARGINS = 4  # The cursor, the list's mark, the sign and a space.
_SEEN = " seen"


class Listing(NamedTuple):
    """An item at the end of the list, for what a review only names."""

    name: str
    state: str
    lines: Sequence[str]


def items_of(review: Review, listed: Sequence[FileChange | Listing] = ()) -> list[FileChange | Listing]:
    """Files with a risk that fails the gate come first.

    So that a reviewer can work down the list, the `listed` files keep their order until a risk is new.
    """
    changes = sorted(review.changes, key=lambda change: not _fails_gate(change))
    positions = {item.name: index for index, item in enumerate(listed)}
    failed = {item.name for item in listed if isinstance(item, FileChange) and _fails_gate(item)}
    if listed and all(change.name in failed for change in changes if _fails_gate(change)):
        changes.sort(key=lambda change: positions.get(change.name, len(positions)))
    items: list[FileChange | Listing] = [*changes]
    if review.unexamined:
        about = "These changed too. No runtime is known to load them, so they were not read."
        name = counted(len(review.unexamined), "other file")
        items.append(Listing(name, "not examined", [about, "", *review.unexamined]))
    if review.unused_trailers:
        remarks = closing_remarks(replace(review, unexamined=()))
        items.append(Listing(counted(len(remarks), "trailer"), "not used", remarks))
    return items


def _fails_gate(change: FileChange) -> bool:
    return any(flag.is_open for flag in change.flags)


class FileList(CursorList[FileChange | Listing], can_focus=True):
    progress: ReviewProgress

    @property
    def item_height(self) -> int:
        return 2

    def is_marked(self, item: FileChange | Listing) -> bool:
        return False

    def item_line(self, item: FileChange | Listing, line: int) -> Sequence[Piece]:
        if isinstance(item, FileChange):
            return self._name_line(item) if line == 0 else self._state_line(item)
        if line == 0:
            return [(f"{NOTE.sign} {item.name}", "muted")]
        return [(_INDENT + item.state, "muted")]

    def _name_line(self, change: FileChange) -> list[Piece]:
        sign = (_INDENT, "")
        if risk := self.progress.worst_risk(change):
            look = look_of_flag(self.progress, risk)
            sign = (f"{look.sign} ", look.role)
        width = self.text_width - _MARGINS
        if not self.progress.is_seen(change):
            return [sign, (end_of_path(change.name, width), "strong")]
        width -= len(_SEEN)
        name = end_of_path(change.name, width)
        return [sign, (name + " " * (width - cell_len(name)), "muted"), (_SEEN, "string")]

    def _state_line(self, change: FileChange) -> list[Piece]:
        risk = self.progress.worst_risk(change)
        if risk is None:
            return [(_INDENT + _unflagged_text(change), "muted")]
        look = look_of_flag(self.progress, risk)
        state = self.progress.state_of(risk)
        if state is not RiskState.OPEN:
            return [(_INDENT + look.label, look.role), (f" · {inert_line(risk.title)}", "muted")]
        others = sum(self.progress.state_of(flag) is state for flag in change.risks) - 1
        more = f" +{others}" if others else ""
        message = risk.title if risk.is_about_prose else risk.message
        message = clipped(inert_line(message), self.text_width - _MARGINS - len(more))
        return [(_INDENT + message, look.role), (more, "muted")]


def end_of_path(path: str, width: int) -> str:
    """Drop a path's first folders until it fits. Its end says more than its start."""
    if cell_len(path) <= width:
        return path
    for index, character in enumerate(path):
        if character == "/" and cell_len(path[index:]) < width:
            return "…" + path[index:]
    return clipped(path.rpartition("/")[2], width)


def _unflagged_text(change: FileChange) -> str:
    text = "nothing flagged"
    if change.flags:
        text = f"{counted(len(change.flags), 'note')}: {inert_line(change.flags[0].title)}"
    if change.status is not ChangeStatus.MODIFIED:
        return f"{change.status} · {text}"
    return text
