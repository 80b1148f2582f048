"""Writing a persona's files during a save."""

from collections.abc import Mapping
from dataclasses import replace

from persona_tui.store.disk import explained, resolved
from persona_tui.store.permissions import PRIVATE_FILE_MODE, Permissions
from persona_tui.store.reader import PersonaReader
from persona_tui.store.writing import scratch_path, write_atomically, write_keeping_links

Contents = Mapping[str, bytes]
"""The bytes of a persona's files, by their names in the format."""


def contents_for(file: PersonaReader, data: bytes, container: bytes | None = None) -> dict[str, bytes]:
    """Return the bytes of a persona's files, given its bytes as a revision stores them."""
    if file.format.bundle:
        return file.format.bundle.unpack(data)
    if file.format.container:
        return {"": file.format.container.wrap(data, container)}
    return {"": data}


def names_to_write(file: PersonaReader, old: Contents, new: Contents) -> list[str]:
    """Return the files that differ. A private file is written even if it is unchanged, to set its mode."""
    names = []
    for name in file.paths:
        if old.get(name) != new.get(name) or (file.format.layout.is_private and name in new):
            names.append(name)
    return names


def replace_files(file: PersonaReader, old: Contents, new: Contents) -> None:
    """Write the files that differ, and delete any that `new` lacks."""
    with explained(file.path, "save it"):
        # The main file is written last, so that a tool list is in place before its folder is a persona.
        for name in reversed(names_to_write(file, old, new)):
            path = file.paths[name]
            if name not in new:
                path.unlink()
                continue
            # A new companion gets the permissions of the main file.
            permissions_source = path if path.exists() else file.path
            permissions = Permissions.of(resolved(permissions_source), file.format.layout.is_private)
            write_keeping_links(resolved(path), new[name], permissions)


def write_marker(file: PersonaReader, content: bytes = b"") -> None:
    """Write the file that tells the next run to recover, should this one be killed between two steps."""
    with explained(file.path, "save it"):
        permissions = replace(Permissions.of(file.marker), mode=PRIVATE_FILE_MODE)
        write_atomically(file.marker, content, permissions=permissions, scratch=scratch_path(file.marker))
