"""Choosing the commits that a review compares."""

from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.model.text import quoted
from persona_tui.store.history import git
from persona_tui.store.history.git_command import git_text

_USUAL_BASES = ("main", "master", "origin/main", "origin/master")
_MERGE_HEAD = "MERGE_HEAD"
_MAX_BRANCHES_SUGGESTED = 8


def usual_base(folder: Path) -> str:
    """Return the branch that work is usually compared with, else HEAD."""
    for name in _USUAL_BASES:
        if git.commit_of(folder, name):
            return name
    return "HEAD"


def require_commit(root: Path, reference: str) -> str:
    commit = git.commit_of(root, reference)
    if commit:
        return commit
    names = [branch.name for branch in git.references(root, "refs/heads", "refs/remotes")]
    hint = "fetch it"
    if names:
        hint += f", or use one of {', '.join(names[:_MAX_BRANCHES_SUGGESTED])}"
    raise PersonaError(f"git has no commit, branch or tag {quoted(reference)}", hint)


def base_being_merged(root: Path, start: str) -> str:
    """Return the commit of the base that an unfinished merge brings in. Another branch is new work."""
    commit = git.commit_of(root, _MERGE_HEAD)
    if not commit:
        return ""
    names = (*_USUAL_BASES, "origin/HEAD") if start == "HEAD" else (start, f"origin/{start}")
    for name in names:
        if git.commit_of(root, name) and git.merge_base(root, commit, name) == commit:
            return commit
    return ""


def base_left_out(folder: Path) -> str:
    """Return the usual base if HEAD has commits that it lacks, which a review from HEAD leaves out."""
    base = usual_base(folder)
    if base == "HEAD" or git.merge_base(folder, base, "HEAD") == git.head(folder):
        return ""
    return base


def merge_base(root: Path, start: str, end: str | None) -> str:
    """An unfinished merge counts as made, for the working tree has both of its parents' changes."""
    if start == "HEAD" and not git.head(root):
        return git.empty_tree(root)
    merged = [_MERGE_HEAD] if end is None and git.commit_of(root, _MERGE_HEAD) else []
    end = end or "HEAD"
    base = git_text(root, "merge-base", require_commit(root, start), require_commit(root, end), *merged)
    if not base:
        hint = "in a shallow clone, run `git fetch --unshallow`"
        raise PersonaError(f"{start} and {end} have no commit in common", hint)
    return base
