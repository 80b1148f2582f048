"""Choosing the two states of a persona that a diff compares."""

from collections.abc import Callable
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.review.masking.secrets import masked_document
from persona_tui.store.history.timeline import Timeline
from persona_tui.store.persona_file import PersonaFile


class DiffSide(NamedTuple):
    name: str
    document: Document

    def masked(self) -> "DiffSide":
        return DiffSide(self.name, masked_document(self.document))


def diff_sides(
    file: PersonaFile, start: str | None, end: str | None, notify: Callable[[str], None]
) -> tuple[DiffSide, DiffSide]:
    """Return the old side and the new one. `start` and `end` are revisions or git references.

    `end` defaults to the file as it is now, and `start` to the state before `end`.
    If neither is given and there are backups, the old side is the newest backup.
    """
    backup = None
    if start is None and end is None:
        backup = file.newest_backup()
    current = DiffSide(file.path.name, file.read() or file.defaults())
    if backup:
        backup_path, backup_document = backup
        return DiffSide(backup_path.name, backup_document), current

    with file.history() as history:
        if history.git_problem:
            notify(history.git_problem)
        first = None if start is None else file.find(history, start)
        last = None if end is None else file.find(history, end)
        new = DiffSide(last.name, last.document) if last else current
        if first is None and last and last.revision is None:
            # The commit is not in the timeline, so git is asked for its parent.
            first = file.find(history, f"{last.name}^")
        if first:
            return DiffSide(first.name, first.document), new
        timeline = Timeline(file, history)

    if not timeline.revisions:
        return current, new
    if last and last.revision:
        index = timeline.index_of(last.revision)
    else:
        index = timeline.index_of_text(current.document)
    parents = timeline.parents(index)
    previous = parents[0] if parents else index
    return DiffSide(f"r{timeline.revisions[previous].number}", timeline.document(previous)), new
