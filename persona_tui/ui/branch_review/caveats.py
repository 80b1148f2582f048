"""The lines that say where the review differs from what CI sees, and from the drafts in the app."""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from textual.content import Content
from textual.widget import Widget

from persona_tui.library.review_progress import ReviewProgress
from persona_tui.review.reports.safe_text import inert_line
from persona_tui.ui.state import Session
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.wrapping import clipped

_MAX_NAMES = 50  # More than any line has room for.


class Caveats(Widget):
    lines: Sequence[tuple[str, Sequence[str]]] = ()
    """Each is a statement, and the files that it is true of."""

    def show(self, progress: ReviewProgress | None, sessions: Iterable[Session]) -> None:
        lines = []
        if progress and progress.uncommitted:
            lines.append(("Not committed, so not seen by CI", progress.uncommitted))
        if progress and (unsaved := _unsaved_names(progress, sessions)):
            lines.append(("Not saved, so not in this review", unsaved))
        if lines != self.lines:
            self.lines = lines
            self.display = bool(lines)
            self.refresh(layout=True)

    def render(self) -> Content:
        texts = [_line(statement, names, self.size.width) for statement, names in self.lines]
        return plain("\n").join(plain(text, "$text-warning") for text in texts)

    def get_content_height(self, *_: object) -> int:
        return len(self.lines)


def _unsaved_names(progress: ReviewProgress, sessions: Iterable[Session]) -> list[str]:
    names = []
    for session in sessions:
        path = session.file.real_path
        if session.draft.dirty and not progress.target.end and path.is_relative_to(progress.root):
            names.append(path.as_posix())
    return names


def _line(statement: str, paths: Sequence[str], width: int) -> str:
    """Name as many files as fit, and count the rest."""
    names = [inert_line(PurePosixPath(path).name) for path in paths[:_MAX_NAMES]]
    for count in range(len(names), 0, -1):
        line = f"{statement}: {', '.join(names[:count])}"
        rest = f" and {len(paths) - count:,} more" if count < len(paths) else ""
        if clipped(line + rest, width) == line + rest:
            break
    return clipped(line, width - len(rest)) + rest
