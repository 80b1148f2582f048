"""What a format's files are called, and where they are kept."""

from fnmatch import fnmatchcase
from pathlib import Path, PurePath
from typing import NamedTuple

from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.slugs import slug_of

PERSONAS = "personas"
"""The folder of a workspace, or of the data folder, in which each persona has a folder of its own."""


class FileLayout(NamedTuple):
    file_name: str
    """The name of a new file."""
    patterns: tuple[str, ...] = ()
    """Lower-case globs for the other names that its files can have, such as "*.md"."""
    is_listed_by_name: bool = True
    """False if most files with such names are not personas, so that a search must not go by the name."""
    is_name_conclusive: bool = False
    """True if any file called `file_name` is a persona, so the library lists it even if it is unreadable."""
    stands_for_folder: bool = True
    """True if a file called `file_name` is the persona of its folder, so that a PATH can be the folder."""
    other_folder_files: tuple[str, ...] = ()
    """Other names that stand for their folder in the same way."""
    collection: str = PERSONAS
    """The name of the folder in which its runtime keeps a folder for each persona."""
    hidden_folders: tuple[str, ...] = ()
    """Folders that start with a dot and can hold its files. A search skips other hidden folders."""
    loaded_folders: tuple[str, ...] = ()
    """The folders of a project from which a coding tool loads its files, such as ".tool/rules"."""
    project_files: tuple[str, ...] = ()
    """The paths of its files that show a folder to be a coding project."""
    home_file: str = ""
    """The path, under the home folder, of a persona that the library always lists."""
    private_files: tuple[str, ...] = ()
    """Files in which its runtime keeps facts about the user. They are never opened as personas."""
    is_private: bool = False
    """True if its files are written so that other users cannot read them."""
    file_limit: int = MAX_FILE_BYTES
    """The most bytes that one of its files can have."""

    @property
    def folder_files(self) -> tuple[str, ...]:
        """The names of all the files that stand for their folder."""
        if not self.stands_for_folder:
            return ()
        return (self.file_name, *self.other_folder_files)

    def matches(self, file_name: str) -> bool:
        """Return whether a file of this name is worth reading in a search."""
        if file_name in self.folder_files:
            return True
        lower_name = file_name.lower()
        return any(fnmatchcase(lower_name, pattern) for pattern in self.patterns)

    def suffix_of(self, file_name: str) -> str:
        """Return the ending that marks a file as this format. It can have two parts, as in .tar.gz."""
        longest = 0
        for pattern in self.patterns:
            ending = pattern.removeprefix("*")
            if pattern.startswith("*.") and file_name.lower().endswith(ending):
                longest = max(longest, len(ending))
        if longest:
            return file_name[-longest:]
        return PurePath(file_name).suffix

    def main_file(self, out: Path) -> Path:
        """Return the file to write, given the OUT of `convert` when that is not an existing folder."""
        return out

    def folder_slug(self, folder_name: str) -> str:
        """Return the slug of a persona that has a folder in a collection."""
        return folder_name

    def default_slug(self, file_name: str, folder_name: str) -> str:
        """Return the slug of a persona with no name. `file_name` is empty if it stands for the folder."""
        stem = file_name.removesuffix(self.suffix_of(file_name))
        return slug_of(stem, "") or slug_of(folder_name)
