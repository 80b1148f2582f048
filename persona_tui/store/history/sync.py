"""Importing into the history what happened elsewhere: commits, Missy's backups and outside edits."""

import heapq
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.changes import describe
from persona_tui.store.disk import read_file
from persona_tui.store.history import git
from persona_tui.store.history.backups import Backups
from persona_tui.store.history.revisions import BACKUP, COMMIT, FOUND, OUTSIDE, History, Revision, digest
from persona_tui.store.reader import PersonaReader


@dataclass(frozen=True)
class _Event:
    data: bytes
    time: float
    author: str
    action: str
    note: str
    origin: str


def import_outside_changes(history: History, file: PersonaReader, content: bytes | None) -> None:
    """Record each once, oldest first, ending with what the file holds now. The caller holds the lock."""
    head = git.head(history.path)
    commits = _commits(history, file) if head and head != history.get("git_head") else None
    committed = {digest(event.data) for event in commits or []}
    backups = list(_backups(history, committed)) if file.format.is_native else []
    events = heapq.merge(_in_order(commits or []), _in_order(backups), key=lambda event: event.time)
    with history.connection:
        for event in events:
            history.add(event.data, event.time, event.author, event.action, event.note, event.origin)
        if commits is not None:
            history.set("git_head", head)
        if content is not None and digest(content) != history.get("disk_hash"):
            _take_file(history, file, content)


def _take_file(history: History, file: PersonaReader, content: bytes) -> None:
    latest = history.latest()
    if latest is None or latest.hash != digest(content):
        action, note = FOUND, "as first found"
        if latest and history.get("disk_hash"):
            sides = (Document.from_bytes(file.format, data) for data in (history.content(latest), content))
            action, note = OUTSIDE, f"edited outside: {describe(*sides)}"
        when = time.time()
        with suppress(OSError, ValueError):
            when = min(when, max(path.stat().st_mtime for path in file.paths.values() if path.exists()))
        history.add(content, max(when, latest.time if latest else 0), _owner(history.path), action, note)
    history.set("disk_hash", digest(content))


def _commits(history: History, file: PersonaReader) -> list[_Event] | None:
    logs = {name: git.commits(Path(os.path.realpath(path))) for name, path in file.paths.items()}
    if None in logs.values():
        return None
    taken = [revision for revision in history.revisions() if revision.action == COMMIT]
    ids = {revision.origin for revision in taken}
    # A rebase gives the same work a new id.
    works = {(revision.hash, revision.author, revision.note, int(revision.time)) for revision in taken}
    fresh = [(commit, state) for commit, state in _states(logs) if commit.id not in ids]
    wanted = list({blob for _, state in fresh for blob in state.values()})
    blobs = git.contents(history.path, wanted, file.format.file_limit) if wanted else {}
    events = []
    for c, state in fresh:
        with suppress(KeyError, PersonaError):  # Too large, not at hand, or a picture without a card.
            data = file.data_of({name: blobs[blob] for name, blob in state.items()})
            if data is not None and (digest(data), c.author, c.message, int(c.time)) not in works:
                events.append(
                    _Event(data, _commit_time(c, history.latest()), c.author, COMMIT, c.message, c.id)
                )
    return events


def _states(logs: dict[str, list[git.Commit] | None]) -> list[tuple[git.Commit, dict[str, str]]]:
    """Each commit that touched any of the files, with the blob of each file as it then stood."""
    blobs: dict[str, dict[str, str]] = {}
    commits: dict[str, git.Commit] = {}
    order: TopologicalSorter[str] = TopologicalSorter()
    for name, log in logs.items():
        for index, commit in enumerate(log or []):
            commits[commit.id] = commit
            blobs.setdefault(commit.id, {})[name] = commit.blob
            order.add(commit.id, *(earlier.id for earlier in (log or [])[max(0, index - 1) : index]))
    states, state, ready = [], dict[str, str](), list[str]()
    with suppress(CycleError):  # Branches that the files' logs order differently: take what can be ordered.
        order.prepare()
    while ready := sorted([*ready, *order.get_ready()], key=lambda id: commits[id].time):
        order.done(id := ready.pop(0))
        state = {name: blob for name, blob in (state | blobs[id]).items() if blob}
        states.append((commits[id], state))
    return states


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
