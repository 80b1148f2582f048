"""How a format reads the other files of an agent's project. The store provides this."""

from pathlib import Path
from typing import NamedTuple, Protocol

from persona_tui.model.omissions import Omission


class Listing(NamedTuple):
    files: list[Path]
    omissions: list[Omission]
    """The folders that were not searched."""


class ProjectFiles(Protocol):
    """Every path is absolute. Answers are cached, so asking again is cheap."""

    @property
    def root(self) -> Path:
        """The folder that holds the runtime's own folder. The runtime is taken to start here."""

    @property
    def folders(self) -> list[Path]:
        """The folders from the top of the repository down to `root`. Usually that is `root` alone."""

    def watch(self, path: Path) -> None:
        """Make the request depend on a file that is read in another way, or may be made later."""

    def exists(self, path: Path) -> bool:
        """Return whether there is a file, or a broken link. The path may be anywhere."""

    def real_path(self, path: Path) -> Path:
        """Return the path without links."""

    def text(self, path: Path, within: Path, is_import: bool = False) -> str:
        """Return a file's text, for sending.

        Raise WithheldError if it is not under `within`, is personal, is ignored by git, or cannot be read.
        """

    def local_text(self, path: Path) -> str:
        """Return a file's text for a use that sends none of it. Git may ignore it, unless it is a link."""

    def files_under(self, folder: Path) -> Listing:
        """Return the files in a folder and below it, in order."""

    def nested(self, file_name: str) -> Listing:
        """Return the files of one name in the folders below `root`."""
