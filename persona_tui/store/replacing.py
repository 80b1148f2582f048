"""Putting a persona's new bytes in its files. Several are replaced one by one, under a marker."""

import os
from collections.abc import Mapping
from pathlib import Path

from persona_tui.formats import bundle
from persona_tui.store.disk import PRIVATE, explained, mode_of, remove, scratch_path, write_atomically
from persona_tui.store.reader import PersonaReader


def contents_for(file: PersonaReader, data: bytes, wrapping: bytes | None = None) -> dict[str, bytes]:
    if file.format.files:
        return bundle.unpack(data, file.format.files[0])
    return {"": file.format.wrap(data, wrapping)}


def mark(file: PersonaReader) -> None:
    with explained(file.path, "save it"):
        write_atomically(file.marker, b"", scratch=scratch_path(file.marker))


def replace_files(file: PersonaReader, old: Mapping[str, bytes], new: Mapping[str, bytes]) -> None:
    """A file that `new` lacks is deleted."""
    changed = [name for name in file.paths if old.get(name) != new.get(name) or file.format.is_native]
    with explained(file.path, "save it"):
        # Last first: a toolset is in place before the files that make its folder a persona.
        for name in reversed(changed):
            real = _real(file.paths[name])
            if name not in new:
                file.paths[name].unlink()
            else:
                mode = PRIVATE if file.format.is_native else mode_of(real)
                write_atomically(real, new[name], scratch=scratch_path(real), mode=mode)


def complete(file: PersonaReader, old: bytes | None, new: bytes) -> bool:
    """Finish replacing several files, if any was replaced. One that was changed outside since stays."""
    now = file.contents()
    before, after = contents_for(file, old) if old is not None else {}, contents_for(file, new)
    changed = [name for name in file.paths if before.get(name) != after.get(name)]
    if not any(now.get(name) == after.get(name) for name in changed):
        return False
    left = {name for name in changed if now.get(name) == before.get(name)}
    kept = {name: content for name, content in now.items() if name not in left}
    replace_files(file, now, kept | {name: after[name] for name in left & after.keys()})
    return True


def clear_scratch(file: PersonaReader) -> None:
    for path in [*file.paths.values(), file.marker]:
        remove(scratch_path(_real(path)))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
