"""Reading a project's files for an agent's request. Nothing personal, ignored or outside it is read."""

import os
from pathlib import Path

from persona_tui.formats.known_names import is_personal_file
from persona_tui.formats.project_files import Listing
from persona_tui.formats.project_root import folders_down_to, repository_root
from persona_tui.model.errors import PersonaError
from persona_tui.model.file_signature import signature
from persona_tui.model.omissions import Reason, WithheldError
from persona_tui.store.disk import read_file, resolved
from persona_tui.store.folder_search import FolderSearch, is_folder
from persona_tui.store.git_ignore import IgnoredFiles
from persona_tui.store.history.git_command import GitError
from persona_tui.syntax.decoding import decode


class ProjectOnDisk:
    """A project as it was when each file was first read. Replace it once it `has_changed`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._signatures: dict[Path, object] = {}
        self._texts: dict[Path, str] = {}
        self._searches: dict[tuple[Path, str | None], Listing] = {}
        self._git_failure = ""
        self._top = self._find_repository()
        self._ignored = IgnoredFiles(self._top) if self._top else None
        self.folders = folders_down_to(root)

    @property
    def has_changed(self) -> bool:
        """Whether any file or folder that an answer depended on has changed since."""
        watched = self._signatures.copy()  # Another thread may be adding to it.
        return any(signature(path) != old_signature for path, old_signature in watched.items())

    def exists(self, path: Path) -> bool:
        if not _is_possible(path):
            return False
        self.watch(path)
        return os.path.lexists(path) and not is_folder(path)

    def real_path(self, path: Path) -> Path:
        return resolved(path)

    def text(self, path: Path, within: Path, is_import: bool = False) -> str:
        target = resolved(path)
        if not path.is_relative_to(within) or not target.is_relative_to(within):
            raise WithheldError(Reason.OUTSIDE)
        if is_personal_file(path.name) or is_personal_file(target.name):
            raise WithheldError(Reason.PERSONAL)
        self.watch(path)
        if signature(target) is None:
            raise WithheldError(Reason.UNREADABLE, "the link is broken, or its folder is closed")
        for named in (path, target):
            self._refuse_if_ignored(named, is_reference=is_import or target != path)
        return self._read(target)

    def local_text(self, path: Path) -> str:
        if resolved(path) == path and path.is_relative_to(self.root):
            return self._read(path)
        return self.text(path, self.root)

    def files_under(self, folder: Path) -> Listing:
        return self._search(folder, suffix=None)

    def nested(self, file_name: str) -> Listing:
        search = self._search(self.root, suffix=Path(file_name).suffix)
        files = [path for path in search.files if path.name == file_name]
        return Listing([path for path in files if path.parent != self.root], search.omissions)

    def _find_repository(self) -> Path | None:
        top = repository_root(self.root)
        if top:
            self.watch(top / ".git/index")
            self.watch(top / ".git/info/exclude")
        else:
            self.watch(self.root / ".git")
        return top

    def watch(self, path: Path) -> None:
        if path not in self._signatures:
            self._signatures[path] = signature(path)

    def _read(self, path: Path) -> str:
        if path not in self._texts:
            self.watch(path)
            try:
                text, _ = decode(read_file(path) or b"")
            except PersonaError as error:
                raise WithheldError(Reason.UNREADABLE, error.problem) from error
            if "\0" in text:
                raise WithheldError(Reason.UNREADABLE, "it is not text")
            self._texts[path] = text.replace("\r\n", "\n")
        return self._texts[path]

    def _refuse_if_ignored(self, path: Path, is_reference: bool) -> None:
        top = self._top or self.root
        ignore_files = [folder / ".gitignore" for folder in path.parents if folder.is_relative_to(top)]
        has_rules = False
        for ignore_file in ignore_files:
            has_rules |= self.exists(ignore_file)
        if self._ignored is None:
            # In a copy of a repository, an import or a link could reach a file that is meant to be ignored.
            if has_rules and is_reference:
                raise WithheldError(Reason.UNKNOWN, "git cannot apply .gitignore here; run `git init`")
            return
        if not self._git_failure:
            try:
                is_ignored = self._ignored.ignores(path)
            except GitError as error:
                self._git_failure = error.problem
            else:
                if is_ignored:
                    raise WithheldError(Reason.IGNORED)
                return
        raise WithheldError(Reason.UNKNOWN, f"git may ignore it, and {self._git_failure}")

    def _search(self, start: Path, suffix: str | None) -> Listing:
        if not _is_possible(start):
            return Listing([], [])
        key = start, suffix
        if key not in self._searches:
            self.watch(start)
            search = FolderSearch(self.root, suffix)
            self._searches[key] = search.run(start)
            for folder, folder_signature in search.signatures.items():
                self._signatures.setdefault(folder, folder_signature)
        return self._searches[key]


def _is_possible(path: Path) -> bool:
    """A path that a project's file names may have characters that no file's name can."""
    try:
        return b"\0" not in os.fsencode(path)
    except UnicodeError:
        return False
