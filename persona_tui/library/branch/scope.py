"""The folder, or the one file, that a review is of."""

from pathlib import PurePosixPath
from typing import NamedTuple

from persona_tui.formats.places import ARCHIVE
from persona_tui.formats.stored.names import is_loaded_folder
from persona_tui.formats.stored.tree import is_under
from persona_tui.library.walking import is_skipped_folder


class Scope(NamedTuple):
    path: str = ""
    """From the root of the repository, which is an empty string."""

    def holds(self, path: str) -> bool:
        return is_under(path, self.path)

    @property
    def is_in_archive(self) -> bool:
        return ARCHIVE in self.path.split("/")

    def skips(self, path: str) -> bool:
        """Return whether a file is among dependencies or build output, where no runtime looks."""
        for folder in PurePosixPath(path).parents[:-1]:
            is_skipped = is_skipped_folder(folder.parent, folder.name)
            if is_skipped and not is_under(self.path, str(folder)) and not is_loaded_folder(str(folder)):
                return True
        return False
