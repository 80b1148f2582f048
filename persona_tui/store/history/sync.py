"""Importing into the history what happened elsewhere: commits, a runtime's backups and outside edits."""

import heapq
import re
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path, PurePosixPath

from persona_tui.formats.base import Ability
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.changes import describe
from persona_tui.store.disk import read_file, resolved
from persona_tui.store.history import git
from persona_tui.store.history.backups import Backups
from persona_tui.store.history.revisions import BACKUP, COMMIT, FOUND, OUTSIDE, History, Revision, digest
from persona_tui.store.reader import PersonaReader

_PROPER_NOUN = re.compile(r"(?<=[a-z,] )[A-Z][a-z]\w*")


@dataclass(frozen=True)
class _Event:
    data: bytes
    time: float
    author: str
    action: str
    note: str
    origin: str


@dataclass(frozen=True)
class _State:
    """A persona's files after a commit."""

    commit: git.Commit
    blobs: dict[str, str]
    renamed_from: str


def import_outside_changes(history: History, file: PersonaReader, current: Document | None) -> None:
    """Record each once, oldest first, ending with what the file holds now. The caller holds the lock."""
    head, commits = "", list[_Event]()
    try:
        folders = dict.fromkeys(resolved(path).parent for path in file.paths.values())
        heads = {folder: commit for folder in folders if (commit := git.head(folder))}
        latest_commits = " ".join(dict.fromkeys(heads.values()))
        if heads and latest_commits != history.get("git_head"):
            commits = _new_commits(history, file, current, set(heads))
            head = "" if history.git_problem else latest_commits  # So that the problem is reported again.
    except git.GitError as error:
        history.git_problem = f"Commits are left out, as {error.message}"
    committed = {digest(event.data) for event in commits}
    backups = list(_new_backups(history, committed)) if file.format.has(Ability.BACKUPS) else []
    with history.connection:
        for event in heapq.merge(_in_order(commits), _in_order(backups), key=lambda event: event.time):
            history.add(event.data, event.time, event.author, event.action, event.note, event.origin)
        if head:
            history.set("git_head", head)
        if current and digest(current.data) != history.get("disk_hash"):
            _import_file(history, file, current)


def take_over_from_link(connection: sqlite3.Connection, file: PersonaReader) -> None:
    """Give a persona whose main file is a link the history that was kept for it under the link's target."""
    history = History.existing(connection, resolved(file.path))
    if history is None or History.existing(connection, file.real_path):
        return
    latest = history.latest()
    if latest and file.has_companions_of(history.content(latest)):
        with connection:
            history.make_room(file.real_path)
            history.move_to(file.real_path)


def as_checked_out(
    document: Document, commit_id: str, file: PersonaReader, current: Document | None
) -> Document:
    """Return a commit's document as it should be in the working folder. Raise GitError if that is unknown."""
    path = resolved(file.path)
    if not git.is_in_repository(path.parent):
        return document
    for own in map(resolved, file.paths.values()):
        git.require_unfiltered(own)
        # The first release imported commits without looking for a filter.
        log = (
            [commit for commit in git.commits(own) if commit.id == commit_id] if git.head(own.parent) else []
        )
        if filtered := git.filtered_blobs(own, log):
            raise git.filter_error(own, max(filtered.values()))
    if current and not file.format.container and git.converts_line_ends(path):
        return document.with_line_ends_of(current)
    return document


def _import_file(history: History, file: PersonaReader, current: Document) -> None:
    latest = history.latest()
    if latest is None or latest.hash != digest(current.data):
        action, note = FOUND, "as first found"
        if latest and history.get("disk_hash"):
            action = OUTSIDE
            note = f"edited outside: {describe(file.document_of(history.content(latest)), current)}"
        when = time.time()
        with suppress(OSError, ValueError):
            when = min(when, max(path.stat().st_mtime for path in file.paths.values() if path.exists()))
        history.add(current.data, max(when, latest.time if latest else 0), _owner(history.path), action, note)
    history.set("disk_hash", digest(current.data))


def _new_commits(
    history: History, file: PersonaReader, current: Document | None, folders: set[Path]
) -> list[_Event]:
    """Return the commits that the history lacks. Only the files in `folders` are in git."""
    paths = {name: real for name, path in file.paths.items() if (real := resolved(path)).parent in folders}
    logs = {name: git.commits(path) for name, path in paths.items()}
    states = _states(logs)
    imported = [revision for revision in history.revisions() if revision.action == COMMIT]
    ids = {revision.origin for revision in imported}
    renames = [(before, after) for before, after in pairwise(states) if after.renamed_from]
    needed = [state for state in states if state.commit.id not in ids]
    if not needed:
        return []
    needed += [state for pair in renames for state in pair]
    for name, path in paths.items():
        if filtered := git.filtered_blobs(path, logs[name]):
            needed = [state for state in needed if state.blobs.get(name) not in filtered]
            error = git.filter_error(path, max(filtered.values()))
            history.git_problem = f"Commits are left out, as {error.message}"
    documents = _documents(file, paths, needed)

    # Git calls it a rename when one commit deletes a persona and adds a similar one.
    for before, after in renames:
        old, new = documents.get(before.commit.id), documents.get(after.commit.id)
        if old and new and not _is_same_persona(old, new, after.renamed_from):
            states = states[states.index(after) :]

    line_ends = current if current and git.converts_line_ends(next(iter(paths.values()))) else None
    # A rebase gives the same work a new id.
    known = {(revision.hash, revision.author, revision.note, int(revision.time)) for revision in imported}
    events = []
    for commit in (state.commit for state in states):
        if commit.id in ids or (document := documents.get(commit.id)) is None:
            continue
        if line_ends and not file.format.container:
            document = document.with_line_ends_of(line_ends)
        if (digest(document.data), commit.author, commit.message, int(commit.time)) not in known:
            when = _commit_time(commit, history.latest())
            events.append(_Event(document.data, when, commit.author, COMMIT, commit.message, commit.id))
    return events


def _states(logs: dict[str, list[git.Commit]]) -> list[_State]:
    """Return the state after each commit that touched any of the files, oldest first."""
    changes: dict[str, dict[str, git.Commit]] = {}
    order: TopologicalSorter[str] = TopologicalSorter()
    for name, log in logs.items():
        for commit in log:
            changes.setdefault(commit.id, {})[name] = commit
            order.add(commit.id)
        for earlier, later in pairwise(log):
            order.add(later.id, earlier.id)
    commits = {id: next(iter(by_file.values())) for id, by_file in changes.items()}
    with suppress(CycleError):  # The files' logs can order branches differently. Take what can be ordered.
        order.prepare()
    states, blobs, ready = [], dict[str, str](), list[str]()
    while ready := sorted([*ready, *order.get_ready()], key=lambda id: commits[id].time):
        id = ready.pop(0)
        order.done(id)
        blobs = blobs | {name: change.blob for name, change in changes[id].items()}
        renamed_from = max(change.renamed_from for change in changes[id].values())
        states.append(_State(commits[id], {name: blob for name, blob in blobs.items() if blob}, renamed_from))
    return states


def _documents(file: PersonaReader, paths: dict[str, Path], states: list[_State]) -> dict[str, Document]:
    """Return the persona in each state, by commit."""
    contents = {}
    for name, path in paths.items():
        blobs = list({state.blobs[name] for state in states if name in state.blobs})
        contents[name] = git.contents(path, blobs, file.format.file_limit) if blobs else {}
    documents = {}
    for state in states:
        with suppress(KeyError, PersonaError):  # Too large, not fetched, or a picture without a card.
            data = file.data_of({name: contents[name][blob] for name, blob in state.blobs.items()})
            if data is not None:
                documents[state.commit.id] = file.document_of(data)
    return documents


def _is_same_persona(old: Document, new: Document, old_path: str) -> bool:
    """Go by the name. Without one, see whether the text has lost a proper noun or a word of its old path."""
    old_name, new_name = (None if side.error else side.values.get("name") for side in (old, new))
    if old_name and new_name:
        return str(old_name).casefold() == str(new_name).casefold()
    if new_name:  # The old name may be in a companion that git did not follow.
        return _words(str(new_name)) <= _words(f"{old_path} {old.text}")
    path = PurePosixPath(old_path)
    names = " ".join([path.parent.name, path.stem, *_PROPER_NOUN.findall(old.text)])
    return not (_words(old.text) - _words(new.text)) & _words(names)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def _commit_time(commit: git.Commit, latest: Revision | None) -> float:
    """Git drops fractions of a second, which must not put a commit before the save that it follows."""
    return latest.time if latest and int(latest.time) == commit.time else commit.time


def _new_backups(history: History, committed: set[str]) -> Iterator[_Event]:
    """Yield the backups whose text the history lacks. Those that we wrote are revisions already."""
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
    """Adjust the times so that they keep the given order and none is in the future."""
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
