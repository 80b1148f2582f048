"""What the working tree holds beyond the last commit, and a quick way to tell that it has changed."""

from collections.abc import Hashable
from pathlib import Path

from persona_tui.library import discovery
from persona_tui.library.branch.comparison import Comparison
from persona_tui.library.branch.scope import Scope
from persona_tui.library.branch.submodules import snapshots_with_submodules
from persona_tui.model.file_signature import signature
from persona_tui.review.result import WORKING_TREE, Review
from persona_tui.store.disk import resolved
from persona_tui.store.history import git
from persona_tui.store.history.git_command import nearest_existing
from persona_tui.store.history.git_trees import commit_entries, working_entries


def unseen_by_ci(review: Review, reviewed: Path) -> list[str]:
    """Return the files whose uncommitted edits count in this review of a branch, but not in CI's."""
    if not review.is_in_git or review.end != WORKING_TREE or review.is_uncommitted:
        return []
    reviewed = resolved(reviewed)
    root = git.root(nearest_existing(reviewed if reviewed.is_dir() else reviewed.parent))
    listed = {change.name for change in review.changes}
    unexamined = set(review.unexamined)
    names = []
    for name in _uncommitted_paths(root):
        # A file that has been put back whole is in the review no more, though the branch still changes it.
        if name in listed or (name not in unexamined and (root / name).is_relative_to(reviewed)):
            names.append(name)
    return names


def _uncommitted_paths(root: Path) -> list[str]:
    """Return the paths at which the working tree differs from the last commit."""
    committed = commit_entries(root, git.head(root) or git.empty_tree(root))
    old, new = snapshots_with_submodules(root, committed, working_entries(root))
    return Comparison(old, new, Scope()).changed


def repository_stamp(root: Path) -> Hashable:
    """Return a value that changes with each commit, and with each edit of a file that is not ignored."""
    stamps: list[Hashable] = [git.head(root)]
    for path, entry in working_entries(root).items():
        stamps.append((path, entry.object_id or signature(root / path)))
    return hash(tuple(stamps))


def folder_stamp(path: Path) -> Hashable:
    """The same for a persona, or a folder of them, that is in no repository."""
    files = [entry.path for entry in discovery.under(path)] if path.is_dir() else [path]
    return hash(tuple((file, signature(file)) for file in files))
