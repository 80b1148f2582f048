"""Gathers the project's files for one request, and notes each file that it leaves out."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from persona_tui.formats.project_files import ProjectFiles
from persona_tui.formats.settings.kinds import SettingsKind
from persona_tui.formats.settings.reading import SettingsFiles, read_settings
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.omissions import Omission, Reason, WithheldError
from persona_tui.model.prompt import Part

MAX_FILES = 500
MAX_CHARACTERS = 4 * MAX_FILE_BYTES
_OVER_LIMIT = Omission("further files", Reason.UNKNOWN, f"a request takes {MAX_FILES} files or 4 MB at most")
_MAX_IMPORTS = 2_000
_TOO_MANY_IMPORTS = Omission("further imports", Reason.UNKNOWN, f"only the first {_MAX_IMPORTS:,} are tried")
_DOCUMENT_SUFFIXES = (".md", ".mdx", ".txt")


class Collector:
    """A runtime's module reads files through this, and adds their parts to the three lists."""

    def __init__(
        self,
        project: ProjectFiles,
        read_settings: Callable[[Path, Sequence[SettingsKind]], SettingsFiles] = read_settings,
    ) -> None:
        self.project = project
        self.read_settings = read_settings
        self.root = project.root
        self.system: list[Part] = []
        """What follows the agent's own prompt in the system message."""
        self.before_task: list[Part] = []
        """What is sent as the user, before the first message."""
        self.after_task: list[Part] = []
        self.omissions: list[Omission] = []
        self.notes: list[str] = []
        self._imports_tried = 0
        self._files_read = 0
        self._characters_read = 0

    def name(self, path: Path) -> str:
        """Return a path as it is shown and sent: from the project's root, or from `~`."""
        if self._is_users_own(path):
            return f"~/{path.relative_to(Path.home()).as_posix()}"
        return Path(os.path.relpath(path, self.root)).as_posix()

    def _is_users_own(self, path: Path) -> bool:
        return path.is_relative_to(Path.home()) and not path.is_relative_to(self.project.folders[0])

    def part(self, path: Path, text: str, opens_section: bool = True) -> Part:
        return Part(self.name(path), text, opens_section=opens_section, file=path)

    def existing(self, folder: Path, *names: str) -> list[Path]:
        return [folder / name for name in names if self.project.exists(folder / name)]

    def files_under(self, folder: Path, suffix: str = "") -> list[Path]:
        listing = self.project.files_under(folder)
        self.omissions += listing.omissions
        return [path for path in listing.files if path.name.endswith(suffix)]

    def read(self, path: Path, within: Path | None = None, is_import: bool = False) -> str | None:
        """Return the text of a file that may be sent. Otherwise note why not, and return None."""
        if self._files_read >= MAX_FILES or self._characters_read >= MAX_CHARACTERS:
            self.omissions.append(_OVER_LIMIT)
            return None
        try:
            text = self.project.text(path, within or self.root, is_import)
        except WithheldError as error:
            self.omit(path, error.reason, error.detail)
            return None
        self._files_read += 1
        self._characters_read += len(text)
        return text

    def read_locally(self, path: Path) -> str:
        """Return the text of a file that is not sent, such as settings. It is empty if there is none."""
        if not self.project.exists(path):
            return ""
        try:
            return self.project.local_text(path)
        except WithheldError as error:
            self.omit(path, error.reason, error.detail)
            return ""

    def find_import(self, written: str, importer: Path) -> Path | None:
        """Return the file that an import names, or None if there is none."""
        self._imports_tried += 1
        if self._imports_tried > _MAX_IMPORTS:
            self.omissions.append(_TOO_MANY_IMPORTS)
            return None
        if written.startswith("~/"):
            path = Path.home() / written.removeprefix("~/")
        else:
            path = importer.parent / written
        path = Path(os.path.normpath(path))
        if self.project.exists(path):
            return path
        if written.endswith(_DOCUMENT_SUFFIXES):  # Most other words after an @ are people or packages.
            self.omit(path, Reason.MISSING, f"{self.name(importer)} imports it")
        return None

    def omit(self, path: Path, reason: Reason, detail: str = "") -> None:
        if reason is Reason.OUTSIDE and self._is_users_own(path):
            reason = Reason.PERSONAL
        can_open = reason in (Reason.LATER, Reason.UNUSED) and path.is_relative_to(self.root)
        can_open = can_open and self.project.real_path(path) == path  # A link may lead anywhere.
        self.omissions.append(Omission(self.name(path), reason, detail, path if can_open else None))

    def omit_all(self, paths: Iterable[Path], reason: Reason, detail: str = "") -> None:
        for path in paths:
            self.omit(path, reason, detail)

    def omit_personal(self, *names: str) -> None:
        """Name those of these files, under the user's home, that exist."""
        self.omit_all(self.existing(Path.home(), *names), Reason.PERSONAL)

    def omit_personal_folder(self, name: str) -> None:
        if os.access(Path.home() / name, os.F_OK):
            self.omissions.append(Omission(f"~/{name}/", Reason.PERSONAL))

    def omit_nested(self, file_name: str) -> None:
        """Name the files in subfolders, which a runtime sends once the agent works there."""
        listing = self.project.nested(file_name)
        self.omit_all(listing.files, Reason.LATER, "when it reads a file in that folder")
        for folder in listing.omissions:
            detail = f"any instruction files there; {folder.explanation}"
            self.omissions.append(Omission(folder.name, Reason.LATER, detail))
