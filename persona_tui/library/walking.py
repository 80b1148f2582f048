"""Walking a folder for the files that may be worth listing."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath

from persona_tui.formats.base import FileKind
from persona_tui.formats.embedded import EMBEDDING_FILES
from persona_tui.formats.known_names import kind_loaded_from, searched_hidden_folders
from persona_tui.formats.places import ARCHIVE
from persona_tui.formats.registry import registered
from persona_tui.store.folder_search import NEVER_SEARCHED
from persona_tui.store.history import backups
from persona_tui.store.locations import persona_path

OnError = Callable[[OSError], None]

_BUILD_FOLDERS = {"vendor", "target", "dist"}
_LITTER_PREFIXES = (".#", "._")  # Emacs's locks, and macOS's resource forks.


def is_skipped_folder(parent: PurePath, name: str) -> bool:
    """Return whether a folder holds only dependencies, build output or backups."""
    if name in NEVER_SEARCHED or name == backups.FOLDER:
        return True
    return name in _BUILD_FOLDERS and kind_loaded_from(parent) is None


class Walker:
    def __init__(self) -> None:
        self._layouts = [format_class.layout for format_class in registered()]
        self._collections = {layout.collection for layout in self._layouts}
        self._hidden_folders = {ARCHIVE, *searched_hidden_folders()}

    def paths(self, top: Path, is_deep: bool, on_error: OnError | None = None) -> Iterator[Path]:
        """Yield the files whose names some format has, and the links to folders that a tool would follow."""
        for parent, folder_names, file_names in os.walk(top, onerror=on_error):
            folder = Path(parent)
            loaded_kind = kind_loaded_from(folder.absolute())
            # A tool loads hidden files too. In a folder of skills, those are the tool's own.
            loads_hidden = loaded_kind not in (None, FileKind.SKILL)
            is_collection = folder.name in self._collections
            if not is_deep:
                folder_names.clear()
            elif not is_collection:
                folder_names[:] = [name for name in folder_names if self._enters(folder, name, loads_hidden)]
            folder_names.sort()
            for name in sorted(file_names):
                if self._is_candidate(name, loads_hidden):
                    yield folder / name
            yield from _links(folder, folder_names, is_collection)

    def _enters(self, parent: Path, name: str, loads_hidden: bool) -> bool:
        if name in self._hidden_folders:
            return True
        if name.startswith(".") and not loads_hidden:
            return False
        return not is_skipped_folder(parent.absolute(), name)

    def _is_candidate(self, name: str, loads_hidden: bool) -> bool:
        if name.startswith(_LITTER_PREFIXES):
            return False
        if name.startswith(".") and not loads_hidden:
            return any(name in layout.patterns for layout in self._layouts)
        return name in EMBEDDING_FILES or any(layout.matches(name) for layout in self._layouts)


def _links(folder: Path, folder_names: list[str], is_collection: bool) -> Iterator[Path]:
    """`os.walk` enters no link. A linked persona is listed, and a tool's linked folder gets a note."""
    for name in folder_names:
        link = folder / name
        if not os.path.islink(link):  # noqa: PTH114 - it never raises.
            continue
        if is_collection:
            yield persona_path(link)
        elif name.startswith(".") or kind_loaded_from(link.absolute()) or kind_loaded_from(folder.absolute()):
            yield link
