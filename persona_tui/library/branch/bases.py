"""Choosing the commits that a review compares."""

from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.model.text import quoted
from persona_tui.store.history import git

_USUAL_BASES = ("main", "master", "origin/main", "origin/master")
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


def merge_base(root: Path, start: str, end: str | None) -> str:
    if start == "HEAD" and not git.head(root):
        return git.empty_tree(root)
    end = end or "HEAD"
    base = git.merge_base(root, require_commit(root, start), require_commit(root, end))
    if not base:
        hint = "in a shallow clone, run `git fetch --unshallow`"
        raise PersonaError(f"{start} and {end} have no commit in common", hint)
    return base
