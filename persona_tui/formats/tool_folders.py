"""The folders in which a coding tool searches for the files of one format."""

from typing import NamedTuple


class ToolFolders(NamedTuple):
    paths: tuple[str, ...]
    """Each is a folder of the tool's own, which starts with a dot, and then one more: ".tool/helpers"."""
    loads_hidden: bool | None = False
    """Whether the tool also loads what is in a hidden folder under these. None if that is not known."""
    checkouts: tuple[str, ...] = ()
    """Folders, written like `paths`, in which the tool keeps whole projects that are not its own."""

    @property
    def homes(self) -> set[str]:
        """The tool's own folders: `paths` without their last parts."""
        return {path.rpartition("/")[0] for path in self.paths}

    @property
    def names(self) -> set[str]:
        """The last parts of `paths`."""
        return {path.rpartition("/")[2] for path in self.paths}
