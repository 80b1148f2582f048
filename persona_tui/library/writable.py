"""Checking that a change's files can be written, before any of them is."""

import os
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.store.disk import resolved
from persona_tui.store.permissions import is_replaceable, require_writable
from persona_tui.store.persona_file import PersonaFile


def require_writable_files(file: PersonaFile, before: Document, after: Document, is_new: bool) -> None:
    old = contents_of(file, before)
    new = contents_of(file, after)
    for name, path in file.paths.items():
        if old.get(name) != new.get(name) or (is_new and name in new):
            require_writable(resolved(path))
            if is_replaceable(resolved(path)) or file.format.has_bookkeeping:
                _require_writable_folder(resolved(path))


def _require_writable_folder(path: Path) -> None:
    folder = path.parent
    while not os.path.lexists(folder) and folder != folder.parent:  # A save creates missing folders.
        folder = folder.parent
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise PersonaError(f"cannot save it in {folder}", "check the permissions of the file and its folder")


def contents_of(file: PersonaFile, document: Document) -> dict[str, bytes]:
    """Return the bytes of each of a document's files, by the names that `file.paths` has."""
    if file.format.bundle:
        return file.format.bundle.unpack(document.data)
    return {"": document.data}
