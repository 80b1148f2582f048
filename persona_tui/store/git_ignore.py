"""Asking git which files it ignores."""

import os
from collections.abc import Hashable, Sequence
from functools import lru_cache
from pathlib import Path

from persona_tui.model.file_signature import signature
from persona_tui.model.one_pass import once_per_pass
from persona_tui.store.history.git_command import GitError, git_fields, run_git


def would_ignore_any(top: Path, names: Sequence[str]) -> bool:
    """Return whether a repository ignores any of these paths, which need not exist. False if git fails."""
    known = _known_answers(top)
    if all(name in known for name in names):
        return any(known[name] for name in names)
    return bool(_ignored_among(top, tuple(names), signature(top / ".gitignore")))


def ask_ahead(top: Path, names: Sequence[str]) -> None:
    """In `one_pass`, ask about many paths with one run of git, so that `would_ignore_any` needs none."""
    ignored = _ask_git(top, names)
    if ignored is not None:
        _known_answers(top).update({name: name in ignored for name in names})


@once_per_pass
def _known_answers(_top: Path) -> dict[str, bool]:
    return {}


@lru_cache(maxsize=1024)
def _ignored_among(top: Path, names: tuple[str, ...], _rules_signature: Hashable) -> set[str] | None:
    """The editor asks again after each change, so the answer is kept until the .gitignore changes."""
    return _ask_git(top, names)


def _ask_git(top: Path, names: Sequence[str]) -> set[str] | None:
    """Return None if git fails, as it does if even one of the paths is in a submodule or behind a link."""
    if not os.path.lexists(top / ".git"):
        return set()
    paths = b"".join(os.fsencode(f"./{name}\0") for name in names)
    try:
        output = run_git(top, "--no-literal-pathspecs", "check-ignore", "-z", "--stdin", stdin=paths)
    except GitError:
        return None
    return {os.fsdecode(path).removeprefix("./") for path in output.split(b"\0") if path}


class IgnoredFiles:
    """The answers for one repository. Git is run once for each entry at its top that is asked about."""

    def __init__(self, top: Path) -> None:
        self._top = top
        self._listed: dict[str, set[Path]] = {}
        self._inner: dict[Path, IgnoredFiles] = {}

    def ignores(self, path: Path) -> bool:
        """A tracked file is never ignored. Raise GitError if git cannot tell."""
        relative = path.relative_to(self._top)
        listed = self._listed_under(relative.parts[0])
        if relative in listed:
            return False
        # Git lists a link to a folder, or a submodule, but not the files in it.
        for parent in relative.parents:
            if parent not in listed:
                continue
            folder = self._top / parent
            if folder.is_symlink():
                return False
            inner = self._inner.setdefault(folder, IgnoredFiles(folder))
            return inner.ignores(path)
        return True

    def _listed_under(self, entry: str) -> set[Path]:
        if entry not in self._listed:
            # `git check-ignore` cannot be told to take paths literally.
            options = ("-z", "--cached", "--others", "--exclude-standard")
            names = git_fields(self._top, "ls-files", *options, "--", entry)
            self._listed[entry] = {Path(name) for name in names if name not in ("", "./")}
        return self._listed[entry]
