"""Listing the commits that changed one file, through its renames."""

import os
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from persona_tui.store.history import git
from persona_tui.store.history.git_command import decoded, git_fields, run_git

_LOG_ARGUMENTS = [
    # These options make the output independent of the user's settings.
    *("-c", "log.showRoot=true", "-c", "log.follow=false"),
    *("log", "--no-show-signature", "--no-color", "--encoding=UTF-8", "--no-abbrev", "--no-relative"),
    *("--author-date-order", "--full-history", "--raw", "-m", "--no-renames", "-z"),
    "--format=%H %P%x00%at%x00%aN%x00%B",
]
_HEADER_FIELDS = 4
"""The ids of a commit and its parents, its time, its author and its message."""


@dataclass(frozen=True)
class Commit:
    """A commit, with what it did to one file."""

    id: str
    time: float
    author: str
    message: str
    blob: str
    """Empty if the commit deleted the file."""
    path: str
    """The file's path in this commit, from the root of the repository."""
    parents: tuple[str, ...]
    adds_file: bool
    """Whether a parent has no file at that path."""
    renamed_from: str = ""
    """The file's earlier path, if git takes this commit for a rename."""


def commits_of(file: Path) -> list[Commit]:
    """Return the file's commits, oldest first.

    `git log --follow` is no use here: it leaves out merges, and takes a file that comes back for a copy.
    """
    top = git.root(file.parent)
    if not os.path.lexists(file) and _is_new_to_git(top, file.parent):
        return []
    path = git.path_in_repository(file)
    start_points = ["HEAD"]
    commits: dict[str, Commit] = {}
    while True:
        output = run_git(top, *_LOG_ARGUMENTS, *start_points, "--", path)
        log = [commit for commit in _parse_log(output) if commit.id not in commits]
        if not log:
            break
        for commit in log:
            commits[commit.id] = commit  # A merge is listed once for each parent that differs.
        oldest = log[-1]
        path = _path_before_rename(top, oldest)
        if not path:
            break
        commits[oldest.id] = replace(oldest, renamed_from=path)
        start_points = []
        for commit in log:
            if commit.adds_file:
                start_points += commit.parents
    return list(reversed(commits.values()))


def _is_new_to_git(top: Path, folder: Path) -> bool:
    """Return whether no commit has touched a folder. One answer serves a whole batch of new files."""
    path = git.path_in_repository(folder) if folder != top else "."
    return not run_git(top, "rev-list", "--max-count=1", "--full-history", "HEAD", "--", path)


def _path_before_rename(top: Path, commit: Commit) -> str:
    """Return the path that a commit renamed the file from. Empty if it is no rename."""
    if not (commit.adds_file and commit.parents):
        return ""
    options = ("-r", "-M", "-z", "--name-status", "--diff-filter=R")
    fields = git_fields(top, "diff-tree", *options, commit.parents[0], commit.id)
    # Each rename is three fields: a status, the old path and the new path.
    for old_path, new_path in zip(fields[1::3], fields[2::3], strict=False):
        if new_path == commit.path:
            return old_path
    return ""


def _parse_log(output: bytes) -> Iterator[Commit]:
    """Each commit is a header, then two fields for each change: `:modes blobs status`, and the path."""
    fields = deque(output.split(b"\0"))
    while len(fields) > _HEADER_FIELDS:
        ids, time, author, message = [decoded(fields.popleft()) for _ in range(_HEADER_FIELDS)]
        commit_id, *parents = ids.split()
        while fields and fields[0].lstrip(b"\n")[:1] in (b":", b""):
            change = decoded(fields.popleft()).lstrip(":").split()
            if not change:
                continue
            old_mode, new_mode, _old_blob, new_blob, _status = change
            is_regular_file = new_mode.startswith(git.REGULAR_FILE_MODE)
            yield Commit(
                id=commit_id,
                time=float(time or 0),
                author=author,
                message=message,
                blob=new_blob if is_regular_file else "",
                path=os.fsdecode(fields.popleft()),
                parents=tuple(parents),
                adds_file=int(old_mode) == 0,
            )
