"""Taking into the history what happened elsewhere: commits, Missy's backups and outside edits."""

import heapq
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.changes import describe
from persona_tui.store import git
from persona_tui.store.backups import Backups
from persona_tui.store.disk import read_file
from persona_tui.store.history import BACKUP, COMMIT, FOUND, OUTSIDE, History, Revision, digest


@dataclass(frozen=True)
class _Event:
    data: bytes
    time: float
    author: str
    action: str
    note: str
    origin: str


def take_in(history: History, format: Format, content: bytes | None) -> None:
    """Record each once, oldest first, ending with what the file holds now. The caller holds the lock."""
    head = git.head(history.path)
    commits = _commits(history) if head and head != history.get("git_head") else None
    backups = list(_backups(history, {digest(event.data) for event in commits or []}))
    events = heapq.merge(_in_order(commits or []), _in_order(backups), key=lambda event: event.time)
    with history.connection:
        for event in events:
            history.add(event.data, event.time, event.author, event.action, event.note, event.origin)
        if commits is not None:
            history.set("git_head", head)
        if content is not None and digest(content) != history.get("disk_hash"):
            _take_file(history, format, content)


def _take_file(history: History, format: Format, content: bytes) -> None:
    latest = history.latest()
    if latest is None or latest.hash != digest(content):
        action, note = FOUND, "as first found"
        if latest and history.get("disk_hash"):
            sides = (Document.from_bytes(format, data) for data in (history.content(latest), content))
            action, note = OUTSIDE, f"edited outside: {describe(*sides)}"
        when = time.time()
        with suppress(OSError):
            when = min(when, history.path.stat().st_mtime)
        history.add(content, max(when, latest.time if latest else 0), _owner(history.path), action, note)
    history.set("disk_hash", digest(content))


def _commits(history: History) -> list[_Event] | None:
    log = git.commits(history.path)
    if log is None:
        return None
    taken = [revision for revision in history.revisions() if revision.action == COMMIT]
    ids = {revision.origin for revision in taken}
    # A rebase gives the same work a new id.
    works = {(revision.hash, revision.author, revision.note, int(revision.time)) for revision in taken}
    fresh = [commit for commit in log if commit.id not in ids]
    blobs = git.contents(history.path, [commit.blob for commit in fresh]) if fresh else {}
    return [
        _Event(blobs[c.blob], _commit_time(c, history.latest()), c.author, COMMIT, c.message, c.id)
        for c in fresh
        if c.blob in blobs and (digest(blobs[c.blob]), c.author, c.message, int(c.time)) not in works
    ]


def _commit_time(commit: git.Commit, latest: Revision | None) -> float:
    """Git drops fractions of a second, which must not put a commit before the save that it follows."""
    return latest.time if latest and int(latest.time) == commit.time else commit.time


def _backups(history: History, committed: set[str]) -> Iterator[_Event]:
    """Only those with text that the history lacks: ours are all revisions already."""
    backups, latest, previous = Backups(history.path), history.latest(), None
    for path in backups.paths():
        with suppress(PersonaError, OSError):  # An unreadable backup must not stop a save.
            data = read_file(path)
            if data is None or data == previous:
                continue
            previous = data
            if digest(data) not in committed and not history.has_content(digest(data)):
                when = max(backups.saved_at(path), latest.time if latest else 0)
                yield _Event(data, when, _owner(path), BACKUP, f"backup {path.name}", path.name)


def _in_order(events: list[_Event]) -> Iterator[_Event]:
    """Keep the given order, whatever the clocks said, and keep out of the future."""
    earliest, now = 0.0, time.time()
    for event in events:
        earliest = max(earliest, min(event.time, now))
        yield replace(event, time=earliest)


def _owner(path: Path) -> str:
    """Who made an outside edit is not known. The file's owner is the best guess."""
    if sys.platform != "win32":
        with suppress(OSError, KeyError):
            return path.owner()
    return "unknown"
