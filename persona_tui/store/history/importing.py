"""Importing into the history what happened elsewhere: commits, a runtime's backups and outside edits."""

import heapq
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.diffs.changes import describe
from persona_tui.store.disk import read_file
from persona_tui.store.history import git_filters
from persona_tui.store.history.backups import Backups
from persona_tui.store.history.blobs import digest, is_hash_of
from persona_tui.store.history.commit_documents import read_documents
from persona_tui.store.history.commits import Checkout, CommitLog, CommitState
from persona_tui.store.history.git import short_id
from persona_tui.store.history.git_command import GitError
from persona_tui.store.history.masking import masked_data
from persona_tui.store.history.revisions import BACKUP, COMMIT, DELETE, FOUND, OUTSIDE, History
from persona_tui.store.history.similarity import is_same_persona
from persona_tui.store.reader import PersonaReader

_MAX_COMMITS_NAMED = 3


@dataclass(frozen=True)
class _NewRevision:
    data: bytes
    time: float
    author: str
    action: str
    note: str
    origin: str


@dataclass(frozen=True)
class _NewCommits:
    revisions: list[_NewRevision] = field(default_factory=list)
    git_head: str = ""
    """What to record as imported. Empty after a problem, so that the problem is reported again."""
    newest_id: str = ""
    """The persona's newest commit, if git's head has moved since the last import."""


def import_outside_changes(history: History, file: PersonaReader, current: Document | None) -> None:
    """Record each change once, oldest first, ending with the file as it is now. The caller holds the lock."""
    try:
        commits = _new_commits(history, file, current)
    except GitError as error:
        _report_git_error(history, error)
        commits = _NewCommits()
    backups = []
    if file.format.has_bookkeeping:
        committed_hashes = {digest(revision.data) for revision in commits.revisions}
        backups = list(_new_backups(history, committed_hashes))
    revisions = heapq.merge(
        _with_ordered_times(commits.revisions), _with_ordered_times(backups), key=lambda new: new.time
    )
    with history.connection:
        for new in revisions:
            history.add(new.data, new.time, new.author, new.action, new.note, new.origin)
        if commits.git_head:
            history.set("git_head", commits.git_head)
        if current and not is_hash_of(history.get("disk_hash"), current.data):
            _import_current_file(history, file, current, commits.newest_id)


def _import_current_file(
    history: History, file: PersonaReader, current: Document, newest_commit: str
) -> None:
    latest = history.latest()
    if latest and masked_data(history.content(latest)) == masked_data(current.data):
        history.set("disk_hash", latest.hash)
        return
    origin = ""
    if newest_commit and _is_text_of_commit(history, current, newest_commit):
        action = OUTSIDE
        note = f"checked out as of commit {short_id(newest_commit)}"
        origin = newest_commit
    elif latest and history.get("disk_hash"):
        action = OUTSIDE
        note = f"edited outside: {describe(file.document_of(history.content(latest)), current)}"
    else:
        action = FOUND
        note = "as first found"
    when = max(_modified_at(file), history.latest_time())
    revision = history.add(current.data, when, _owner(history.path), action, note, origin)
    history.set("disk_hash", revision.hash)


def _is_text_of_commit(history: History, document: Document, commit_id: str) -> bool:
    content_hash = digest(masked_data(document.data))
    return any(
        revision.origin == commit_id and revision.hash == content_hash for revision in history.revisions()
    )


def _modified_at(file: PersonaReader) -> float:
    """Return when any of the persona's files last changed, but no time in the future."""
    now = time.time()
    with suppress(OSError, ValueError):
        mtimes = [path.stat().st_mtime for path in file.paths.values() if path.exists()]
        return min(now, max(mtimes))
    return now


def _new_commits(history: History, file: PersonaReader, current: Document | None) -> _NewCommits:
    checkout = Checkout.of(file)
    if checkout is None or checkout.key == history.get("git_head"):
        return _NewCommits()
    log = checkout.log()
    revisions = _revisions_from_log(history, file, current, log)
    git_head = "" if history.git_problem else checkout.key
    return _NewCommits(revisions, git_head, newest_id=next(reversed(log.states), ""))


def _revisions_from_log(
    history: History, file: PersonaReader, current: Document | None, log: CommitLog
) -> list[_NewRevision]:
    """Return a revision for each commit that the history lacks."""
    imported_ids = {revision.origin for revision in history.revisions() if revision.is_from_git}
    if imported_ids >= log.states.keys():
        return []
    to_read = _without_filtered(history, log, _states_to_read(log, imported_ids))
    documents, problems = read_documents(file, log, {state.commit.id: state.blobs for state in to_read})
    line_end_model = None
    if current and git_filters.converts_line_ends(log.first_path) and not file.format.container:
        line_end_model = current

    latest_time = history.latest_time()
    revisions = []
    left_out = {}
    for state in _states_of_this_persona(log, documents):
        commit = state.commit
        if commit.id in imported_ids:
            continue
        if commit.id in problems:
            left_out[commit.id] = problems[commit.id]
        document = documents.get(_commit_with_text(state))
        if document is None:
            continue
        if line_end_model:
            document = document.with_line_ends_of(line_end_model)
        # Git drops fractions of a second, which must not put a commit before the save that it follows.
        when = latest_time if int(latest_time) == commit.time else commit.time
        action = COMMIT if state.blobs else DELETE
        revisions.append(_NewRevision(document.data, when, commit.author, action, commit.message, commit.id))
    if left_out:
        _report_unread_commits(history, left_out)
    return revisions


def _commit_with_text(state: CommitState) -> str:
    """Return the commit whose text a revision gets. A deletion gets the text that it deleted."""
    if state.blobs:
        return state.commit.id
    return state.parents[0] if state.parents else ""


def _states_to_read(log: CommitLog, imported_ids: set[str]) -> list[CommitState]:
    """Return the new commits, every rename, and the parents of renames and of new deletions."""
    states = []
    for commit_id, state in log.states.items():
        if commit_id in imported_ids and not state.renamed_from:
            continue
        states.append(state)
        if state.renamed_from or not state.blobs:
            states += [log.states[parent] for parent in state.parents]
    return states


def _without_filtered(history: History, log: CommitLog, states: list[CommitState]) -> list[CommitState]:
    """Leave out, and report, the commits in which a file went through a git filter."""
    for name, path in log.paths.items():
        if filters := git_filters.filtered_blobs(path, log.commits_by_file[name]):
            states = [state for state in states if state.blobs.get(name) not in filters]
            _report_git_error(history, git_filters.filter_error(path, max(filters.values())))
    return states


def _states_of_this_persona(log: CommitLog, documents: dict[str, Document]) -> list[CommitState]:
    """Git also calls it a rename when a commit deletes a persona and adds a similar one. Start from there."""
    states = list(log.states.values())
    start = 0
    for index, state in enumerate(states):
        if not (state.renamed_from and state.parents):
            continue
        old = documents.get(state.parents[0])
        new = documents.get(state.commit.id)
        if old and new and not is_same_persona(old, new, state.renamed_from):
            start = index
    return states[start:]


def _report_git_error(history: History, error: GitError) -> None:
    history.git_problem = f"Commits are left out, as {error.message}"
    history.can_follow_git = False


def _report_unread_commits(history: History, problems: dict[str, str]) -> None:
    """`problems` says, by commit id, why the persona could not be read."""
    ids_by_problem: dict[str, list[str]] = {}
    for commit_id, problem in problems.items():
        ids_by_problem.setdefault(problem, []).append(short_id(commit_id))
    reasons = []
    for problem, ids in ids_by_problem.items():
        named = ", ".join(ids[:_MAX_COMMITS_NAMED])
        if len(ids) > _MAX_COMMITS_NAMED:
            named += f" and {len(ids) - _MAX_COMMITS_NAMED} more"
        reasons.append(f"{problem} in {named}")
    report = f"Commits are left out, as {' and '.join(reasons)}; {git_filters.CHECK_OUT_HINT}"
    if history.git_problem:
        report = f"{history.git_problem}. {report}"
    history.git_problem = report


def _new_backups(history: History, committed_hashes: set[str]) -> Iterator[_NewRevision]:
    """Yield the backups whose text the history lacks. The backups that we wrote are revisions already."""
    backups = Backups(history.path)
    latest_time = history.latest_time()
    previous_data = None
    for path in backups.paths():
        with suppress(PersonaError, OSError):  # An unreadable backup must not stop a save.
            data = read_file(path)
            if data is None or data == previous_data:
                continue
            previous_data = data
            if digest(data) not in committed_hashes and not history.has_content(data):
                when = max(backups.saved_at(path), latest_time)
                yield _NewRevision(data, when, _owner(path), BACKUP, f"backup {path.name}", path.name)


def _with_ordered_times(revisions: list[_NewRevision]) -> Iterator[_NewRevision]:
    """Adjust the times so that they keep the given order and none is in the future."""
    now = time.time()
    when = 0.0
    for revision in revisions:
        when = max(when, min(revision.time, now))
        yield replace(revision, time=when)


def _owner(path: Path) -> str:
    """Who made an outside edit is not known. The file's owner is the best guess."""
    if sys.platform != "win32":
        with suppress(OSError, KeyError):
            return path.owner()
    return "unknown"
