"""Importing into the history what happened elsewhere: commits, a runtime's backups and outside edits.

A file that was only moved needs none of this: `History` knows it by its content.
"""

import heapq
import json
import os
import re
import sqlite3
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path, PurePosixPath

from persona_tui.formats.base import Ability
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.secrets import masked
from persona_tui.review.changes import describe
from persona_tui.store.disk import read_file, resolved
from persona_tui.store.history import git
from persona_tui.store.history.audit import AuditLog
from persona_tui.store.history.backups import Backups
from persona_tui.store.history.commits import Checkout, CommitLog
from persona_tui.store.history.database import (
    BACKUP,
    COMMIT,
    DELETE,
    FOUND,
    OUTSIDE,
    History,
    Revision,
    digest,
    is_hash_of,
    read_blob,
)
from persona_tui.store.history.filling import data_with_keys
from persona_tui.store.history.masking import masked_data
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


def import_outside_changes(history: History, file: PersonaReader, current: Document | None) -> None:
    """Record each once, oldest first, ending with what the file holds now. The caller holds the lock."""
    head, commits, tip = "", list[_Event](), ""
    try:
        checkout = Checkout.of(file)
        if checkout and str(checkout) != history.get("git_head"):
            log = checkout.log()
            commits = _new_commits(history, file, current, log)
            head = "" if history.git_problem else str(checkout)  # So that the problem is reported again.
            tip = log.states[-1].commit.id if log.states else ""
    except git.GitError as error:
        history.git_problem = f"Commits are left out, as {error.message}"
    committed = {digest(event.data) for event in commits}
    backups = list(_new_backups(history, committed)) if file.format.has(Ability.BACKUPS) else []
    with history.connection:
        for event in heapq.merge(_in_order(commits), _in_order(backups), key=lambda event: event.time):
            history.add(event.data, event.time, event.author, event.action, event.note, event.origin)
        if head:
            history.set("git_head", head)
        if current and not is_hash_of(history.get("disk_hash"), current.data):
            _import_file(history, file, current, tip)


def take_over_from_link(connection: sqlite3.Connection, file: PersonaReader) -> None:
    """Give a persona whose main file is a link the history that was kept for it under the link's target."""
    history = History.existing(connection, resolved(file.path))
    if history is None or History.existing(connection, file.real_path):
        return
    latest = history.latest()
    current = file.data_of(file.contents())
    if latest and file.has_companions_of(data_with_keys(history.content(latest), current)):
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


def _import_file(history: History, file: PersonaReader, current: Document, tip: str) -> None:
    """`tip` is the persona's newest commit, if git's head has moved since the last look."""
    latest, content_hash = history.latest(), digest(masked_data(current.data))
    if latest and masked_data(history.content(latest)) == masked_data(current.data):
        content_hash = latest.hash
    else:
        action, note, origin = FOUND, "as first found", ""
        if tip and any((one.origin, one.hash) == (tip, content_hash) for one in history.revisions()):
            action, note, origin = OUTSIDE, f"checked out as of commit {tip[:7]}", tip
        elif latest and history.get("disk_hash"):
            action = OUTSIDE
            note = f"edited outside: {describe(file.document_of(history.content(latest)), current)}"
        when = time.time()
        with suppress(OSError, ValueError):
            when = min(when, max(path.stat().st_mtime for path in file.paths.values() if path.exists()))
        history.add(
            current.data, max(when, latest.time if latest else 0), _owner(history.path), action, note, origin
        )
    history.set("disk_hash", content_hash)


def _new_commits(
    history: History, file: PersonaReader, current: Document | None, log: CommitLog
) -> list[_Event]:
    """Return the commits that the history lacks. A deletion gets the text that was deleted."""
    states = log.states
    ids = {revision.origin for revision in history.revisions() if revision.action in (COMMIT, DELETE)}
    by_id = {state.commit.id: state for state in states}
    needed = [state for state in states if state.commit.id not in ids]
    if not needed:
        return []
    needed += [state for state in states if state.renamed_from]
    needed += [by_id[id] for state in needed if state.renamed_from or not state.blobs for id in state.parents]
    for name, path in log.paths.items():
        if filtered := git.filtered_blobs(path, log.logs[name]):
            needed = [state for state in needed if state.blobs.get(name) not in filtered]
            error = git.filter_error(path, max(filtered.values()))
            history.git_problem = f"Commits are left out, as {error.message}"
    documents = log.documents(file, {state.commit.id: state.blobs for state in needed})

    # Git calls it a rename when one commit deletes a persona and adds a similar one.
    for state in (state for state in log.states if state.renamed_from and state.parents):
        old, new = documents.get(state.parents[0]), documents.get(state.commit.id)
        if old and new and not _is_same_persona(old, new, state.renamed_from):
            states = log.states[log.states.index(state) :]

    line_ends = current if current and git.converts_line_ends(next(iter(log.paths.values()))) else None
    events = []
    for state in states:
        commit = state.commit
        document = documents.get(commit.id if state.blobs else next(iter(state.parents), ""))
        if commit.id in ids or document is None:
            continue
        if line_ends and not file.format.container:
            document = document.with_line_ends_of(line_ends)
        when, action = _commit_time(commit, history.latest()), COMMIT if state.blobs else DELETE
        events.append(_Event(document.data, when, commit.author, action, commit.message, commit.id))
    return events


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
            if digest(data) not in committed and not history.has_content(data):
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


# A file that was both moved and changed. Its earlier history is joined on only if the user agrees

_JOINED, _DECLINED = "join", "join.decline"
# The share of word pairs that two texts must have in common. Personas from one template share many.
_WITH_SAME_NAME, _WITHOUT_NAME, _WITH_OTHER_NAME = 0.3, 0.5, 0.8


@dataclass(frozen=True)
class EarlierHistory:
    path: Path
    """Where the file was."""
    last: Document
    """What it last held."""

    def __str__(self) -> str:
        return f"This looks like {self.path}, which is gone and has a history of its own"


def likeness(old: Document, new: Document) -> float:
    """Return how alike two texts are, from 0 to 1. It is 0 unless they may well be one persona."""
    old_pairs, new_pairs = (Counter(pairwise(["", *masked(side.text).split()])) for side in (old, new))
    share = 2 * (old_pairs & new_pairs).total() / (old_pairs.total() + new_pairs.total() or 1)
    if share < _WITH_SAME_NAME:
        return 0
    old_name, new_name = (None if side.error else side.values.get("name") for side in (old, new))
    needed = _WITHOUT_NAME
    if old_name and new_name:
        needed = _WITH_SAME_NAME if old_name == new_name else _WITH_OTHER_NAME
    return share if share >= needed else 0


def find_earlier_history(file: PersonaReader, history: History) -> EarlierHistory | None:
    """Return the most similar persona whose file is gone, of those that were known before this one."""
    current, run = file.read(), history.connection.execute
    entries = [json.loads(line) for line in history.audit_lines()]
    has_proposals = run("SELECT 1 FROM proposals WHERE persona = ?", (history.id,)).fetchone()
    if current is None or has_proposals or any(entry["action"] == _DECLINED for entry in entries):
        return None
    query = "SELECT path, disk_hash FROM personas WHERE id < ? AND disk_hash IS NOT NULL ORDER BY id DESC"
    best, best_share = None, 0.0
    for stored_path, disk_hash in run(query, (history.id,)).fetchall():
        path = Path(os.fsdecode(stored_path))
        if path.suffix == file.real_path.suffix and not os.path.lexists(path):
            last = file.document_of(read_blob(history.connection, disk_hash))
            if (share := likeness(last, current)) > best_share:
                best, best_share = EarlierHistory(path, last), share
    return best


def join_history(file: PersonaReader, history: History, old_path: Path) -> None:
    """Move the earlier history here, and append to it the revisions that were made since the move."""
    earlier = History.existing(history.connection, old_path)
    if earlier is None:
        return
    with history.connection:
        for revision in history.revisions():
            if revision.action in (COMMIT, DELETE, BACKUP):
                continue  # These are imported again, unless the earlier history has them.
            action, note, latest = revision.action, revision.note, earlier.latest()
            if action == FOUND:
                action, note = OUTSIDE, f"moved from {old_path} and edited outside"
            when = max(revision.time, latest.time if latest else 0)
            added = earlier.add(history.content(revision), when, revision.author, action, note)
            earlier.set("disk_hash", added.hash)
            earlier.copy_name(added.number, history, revision.number)
        for line in history.audit_lines():
            earlier.add_audit(json.loads(line))
        _record(file, earlier, _JOINED, old_path)
        history.set("disk_hash", None)  # So that nothing finds the short history again.
        earlier.make_room(file.real_path)
        earlier.move_to(file.real_path)


def decline_history(file: PersonaReader, history: History, old_path: Path) -> None:
    with history.connection:
        _record(file, history, _DECLINED, old_path)


def _record(file: PersonaReader, history: History, action: str, old_path: Path) -> None:
    current = file.read() or file.defaults()
    history.add_audit(AuditLog(file).entry(action, current, current, {"from_file": str(old_path)}))
