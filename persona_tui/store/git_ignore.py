"""Asking git which files it ignores."""

import os
from collections.abc import Hashable, Sequence
from functools import lru_cache
from pathlib import Path

from persona_tui.model.file_signature import signature
from persona_tui.store.history.git_command import GitError, git_fields, run_git


def would_ignore_any(top: Path, names: Sequence[str]) -> bool:
    """Return whether a repository ignores any of these paths, which need not exist. False if git fails."""
    if not os.path.lexists(top / ".git"):
        return False
    return _would_ignore_any(top, tuple(names), signature(top / ".gitignore"))


@lru_cache(maxsize=1024)
def _would_ignore_any(top: Path, names: tuple[str, ...], _rules_signature: Hashable) -> bool:
    """The editor asks again after each change, so the answer is kept until the .gitignore changes."""
    paths = b"".join(os.fsencode(f"./{name}\0") for name in names)
    try:
        return bool(run_git(top, "--no-literal-pathspecs", "check-ignore", "-z", "--stdin", stdin=paths))
    except GitError:
        return False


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
