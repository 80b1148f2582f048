"""Reviewing a branch, the uncommitted work, or a folder that has backups in place of git."""

import os
from dataclasses import replace
from pathlib import Path

from persona_tui.formats.stored.names import may_load_from
from persona_tui.formats.stored.tree import joined
from persona_tui.library.branch.accepted_risks import commit_trailers
from persona_tui.library.branch.bases import base_being_merged, merge_base, require_commit
from persona_tui.library.branch.changes import changes_in
from persona_tui.library.branch.comparison import Comparison
from persona_tui.library.branch.deciding import decided
from persona_tui.library.branch.scope import Scope
from persona_tui.library.branch.snapshot import Snapshot
from persona_tui.library.branch.submodules import snapshots_with_submodules
from persona_tui.library.branch.unfinished_merge import merged_entries
from persona_tui.model.errors import PersonaError
from persona_tui.review.result import WORKING_TREE, FileChange, Review
from persona_tui.store.disk import resolved
from persona_tui.store.history import git
from persona_tui.store.history.git_trees import commit_entries, working_entries


def review(path: Path, start: str | None = None, end: str | None = None) -> Review:
    """Compare the merge base of `start`, or else HEAD, with `end`, or else the working tree."""
    path = _without_outer_links(path)
    folder = _nearest_real_folder(path)
    if not git.is_in_repository(folder):
        # Imported here, because a review of a branch needs no history.
        from persona_tui.library.branch.backups import review_backups

        return decided(_in_order(review_backups(path, start, end)))
    start = start or "HEAD"
    root = git.root(folder)
    end_commit = None if end is None else require_commit(root, end)
    base = merge_base(root, start, end)
    old, new = _snapshots(root, start, base, end_commit)
    scope = Scope(joined("", path.relative_to(root).as_posix()))
    is_known = any(scope.path in side.paths or side.paths_under(scope.path) for side in (old, new))
    if not is_known and not path.exists():
        raise PersonaError("there is no such file or folder", "check the path", path=path)
    changes, unexamined = changes_in(Comparison(old, new, scope))
    result = _in_order(Review(start, end or WORKING_TREE, changes, unexamined))
    return decided(result, old, commit_trailers(root, base, end_commit))


def _without_outer_links(path: Path) -> Path:
    """Resolve a path's links, except those that a runtime follows in a repository. Those are under review."""
    path = Path(os.path.normpath(path.absolute()))
    for above in (*reversed(path.parents), path):
        place = resolved(above.parent) / above.name
        if place.is_symlink() and git.is_in_repository(place.parent) and _is_loaded(place):
            return place / path.relative_to(above)
    return resolved(path)


def _is_loaded(link: Path) -> bool:
    return may_load_from(link.as_posix()) or (
        link.is_file() and resolved(link).is_relative_to(git.root(link.parent))
    )


def _nearest_real_folder(path: Path) -> Path:
    """The branch may have deleted the path."""
    return next(above for above in (path, *path.parents) if above.is_dir() and resolved(above) == above)


def _snapshots(root: Path, start: str, base: str, end_commit: str | None) -> tuple[Snapshot, Snapshot]:
    if end_commit:
        return snapshots_with_submodules(root, commit_entries(root, base), commit_entries(root, end_commit))
    working = working_entries(root)
    merged = base_being_merged(root, start)
    if merged and base == git.head(root):
        return snapshots_with_submodules(root, merged_entries(root, merged, working), working)
    return snapshots_with_submodules(root, commit_entries(root, base), working)


def _in_order(result: Review) -> Review:
    def rank(change: FileChange) -> tuple[int, int, int, str]:
        return change.stakes, -len(change.risks), -len(change.flags), change.name

    return replace(result, changes=sorted(result.changes, key=rank))
