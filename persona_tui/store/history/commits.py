"""A persona's commits as git has them now: the state of all of its files after each commit."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, product
from pathlib import Path
from typing import TypeVar

from persona_tui.formats.project_root import repository_root
from persona_tui.store.disk import resolved
from persona_tui.store.history import git
from persona_tui.store.history.git_log import Commit, commits_of
from persona_tui.store.reader import PersonaReader

Node = TypeVar("Node")
Blobs = Mapping[str, str]
"""The blob of each of a persona's files that exists, by its name in the format."""
FileChanges = dict[str, Commit]
"""What one commit did to each of a persona's files that it touched, by its name in the format."""


@dataclass(frozen=True)
class CommitState:
    """A persona as one commit left it."""

    commit: Commit
    blobs: Blobs
    """Empty if the commit deleted the persona."""
    renamed_from: str
    parents: tuple[str, ...]
    """For each parent that has the persona, the commit that last changed it."""
    is_shallow: bool
    """Whether a shallow clone starts here, so that nothing is known of who wrote what."""


def ancestors(start: Node, parents_of: Callable[[Node], Iterable[Node]]) -> set[Node]:
    """Return a node and all that come before it."""
    visited = set()
    waiting = [start]
    while waiting:
        node = waiting.pop()
        if node not in visited:
            visited.add(node)
            waiting += parents_of(node)
    return visited


class CommitLog:
    """The commits of all of a persona's files. A link can put one of them in another repository."""

    def __init__(self, paths: Mapping[str, Path], shallow_commits: frozenset[str]) -> None:
        self.paths = paths
        self.commits_by_file = {name: commits_of(path) for name, path in paths.items()}
        self.states: dict[str, CommitState] = {}
        """By commit id, oldest first."""
        self._add_states(_changes_in_order(self.commits_by_file), shallow_commits)

    def _add_states(self, all_changes: list[FileChanges], shallow_commits: frozenset[str]) -> None:
        commit_ids: list[str] = []
        for changes in all_changes:
            commit = _commit_of(changes)
            commit_ids += [commit.id, *commit.parents]
        blobs_by_commit = self.blobs_at(commit_ids)

        last_commit_with: dict[frozenset[tuple[str, str]], str] = {}
        blobs: Blobs = {}
        for changes in all_changes:
            commit = _commit_of(changes)
            # A file in another repository stays as it was.
            elsewhere = {name: blobs[name] for name in blobs if not self._shares_repository(name, changes)}
            blobs = _with_changes(elsewhere | blobs_by_commit[commit.id], changes)
            parents = []
            for parent_id in commit.parents:
                parent_blobs = elsewhere | blobs_by_commit[parent_id]
                parent = last_commit_with.get(frozenset(parent_blobs.items()))
                if parent and parent not in parents:
                    parents.append(parent)
            if len(commit.parents) > 1 and self._is_plain_merge(blobs, parents):
                continue
            renamed_from = max(change.renamed_from for change in changes.values())
            is_shallow = commit.id in shallow_commits
            self.states[commit.id] = CommitState(commit, blobs, renamed_from, tuple(parents), is_shallow)
            last_commit_with[frozenset(blobs.items())] = commit.id

    def _is_plain_merge(self, blobs: Blobs, parents: list[str]) -> bool:
        """Return whether only one side had changed the persona, and the merge took that side."""
        for parent in parents:
            if self.states[parent].blobs == blobs:
                return ancestors(parent, lambda commit_id: self.states[commit_id].parents) >= set(parents)
        return False

    def _shares_repository(self, name: str, other_names: Iterable[str]) -> bool:
        repository = _repository_of(self.paths[name])
        return any(_repository_of(self.paths[other]) == repository for other in other_names)

    @property
    def first_path(self) -> Path:
        return next(iter(self.paths.values()))

    def blobs_at(self, commit_ids: Iterable[str]) -> dict[str, dict[str, str]]:
        """Return the persona's blobs in any commits, under the newest path that each file has there."""
        unique_ids = list(dict.fromkeys(commit_ids))
        blobs_by_commit: dict[str, dict[str, str]] = defaultdict(dict)
        for name, path in self.paths.items():
            git_paths = list(dict.fromkeys(commit.path for commit in self.commits_by_file[name]))
            if not git_paths:
                if not path.exists():
                    continue
                git_paths = [path.relative_to(git.root(path.parent)).as_posix()]
            files = [
                git.FileInCommit(commit_id, git_path)
                for git_path, commit_id in product(git_paths, unique_ids)
            ]
            for file, blob in git.blobs_at(path.parent, files).items():
                blobs_by_commit[file.commit][name] = blob
        return blobs_by_commit

    def tags(self) -> dict[str, list[str]]:
        """Return, by commit, the tags under which the persona is as that commit left it."""
        tags = git.references(self.first_path.parent, "refs/tags")
        if not tags:
            return {}
        blobs_by_commit = self.blobs_at(tag.commit for tag in tags)
        names_by_commit: dict[str, list[str]] = defaultdict(list)
        for tag in reversed(tags):
            if commit_id := self._tagged_commit(tag, blobs_by_commit[tag.commit]):
                names_by_commit[commit_id].append(tag.name)
        return names_by_commit

    def _tagged_commit(self, tag: git.Reference, blobs: Blobs) -> str:
        """Return the tag's own commit if it is in the log, else the last earlier one with these blobs."""
        if not blobs:
            return ""
        latest = ""
        for commit_id, state in self.states.items():
            if state.blobs != blobs:
                continue
            if commit_id == tag.commit:
                return commit_id
            if state.commit.time <= tag.time:
                latest = commit_id
        return latest


@dataclass(frozen=True)
class Checkout:
    """What a persona's log depends on. While this stays the same, the log need not be read again."""

    paths: tuple[tuple[str, Path], ...]
    """The name and real path of each of the persona's files that is in a repository."""
    heads: tuple[str, ...]
    shallow_commits: frozenset[str]

    @classmethod
    def of(cls, file: PersonaReader) -> "Checkout | None":
        """Return None if none of the persona's files is in a repository that has a commit."""
        paths = {name: resolved(path) for name, path in file.paths.items()}
        heads = {}
        shallow_commits: set[str] = set()
        for folder in {path.parent for path in paths.values()}:
            if head := git.head(folder):
                heads[folder] = head
                shallow_commits |= git.shallow_commits(folder)
        if not heads:
            return None
        paths_in_git = tuple((name, path) for name, path in paths.items() if path.parent in heads)
        return cls(paths_in_git, tuple(sorted(set(heads.values()))), frozenset(shallow_commits))

    @property
    def folder(self) -> Path:
        _, first_path = self.paths[0]
        return first_path.parent

    @property
    def key(self) -> str:
        """What the database records, as `git_head`, once the log has been imported."""
        return " ".join(["heads", *self.heads, "shallow", *sorted(self.shallow_commits)])

    def log(self) -> CommitLog:
        return _cached_log(self)


@lru_cache(maxsize=8)
def _cached_log(checkout: Checkout) -> CommitLog:
    return CommitLog(dict(checkout.paths), checkout.shallow_commits)


@lru_cache(maxsize=16)
def _repository_of(path: Path) -> Path | None:
    return repository_root(path.parent)


def _commit_of(changes: FileChanges) -> Commit:
    """Return any of the changes, for the id, time, author and parents that they share."""
    return next(iter(changes.values()))


def _with_changes(blobs: Blobs, changes: FileChanges) -> Blobs:
    result = dict(blobs)
    for name, change in changes.items():
        if change.blob:
            result[name] = change.blob
        else:
            result.pop(name, None)
    return result


def _changes_in_order(commits_by_file: Mapping[str, list[Commit]]) -> list[FileChanges]:
    """Return the changes of each commit that touched any of the files, oldest first."""
    changes: dict[str, FileChanges] = defaultdict(dict)
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for name, commits in commits_by_file.items():
        for commit in commits:
            changes[commit.id][name] = commit
            sorter.add(commit.id)
        for earlier, later in pairwise(commits):
            sorter.add(later.id, earlier.id)
    with suppress(CycleError):  # The files' logs can order branches differently. Take what can be ordered.
        sorter.prepare()

    ordered: list[FileChanges] = []
    ready: list[Commit] = []
    while True:
        ready += [_commit_of(changes[commit_id]) for commit_id in sorter.get_ready()]
        if not ready:
            return ordered
        ready.sort(key=lambda commit: commit.time)
        oldest = _first_without_parent_among(ready)
        ready.remove(oldest)
        sorter.done(oldest.id)
        ordered.append(changes[oldest.id])


def _first_without_parent_among(commits: list[Commit]) -> Commit:
    """A commit must come after its parent, even if both were made in the same second."""
    ids = {commit.id for commit in commits}
    for commit in commits:
        if ids.isdisjoint(commit.parents):
            return commit
    return commits[0]
