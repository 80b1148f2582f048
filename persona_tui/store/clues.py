"""Reading what a file's format is told from."""

import os
from contextlib import suppress
from pathlib import Path

from persona_tui.formats.base import FileProbe
from persona_tui.model.errors import MAX_FILE_BYTES, MAX_IMAGE_BYTES, MAX_JSON_BYTES, PersonaError
from persona_tui.store.disk import read_start

_LIMITS = {".json": MAX_JSON_BYTES, ".png": MAX_IMAGE_BYTES}


def probe_file(path: Path) -> FileProbe:
    """A link counts where it stands, since that is where a runtime finds it."""

    def sibling(name: str) -> bytes | None:
        with suppress(PersonaError):
            return read_start(path.with_name(name), MAX_FILE_BYTES)
        return None

    content = read_start(path, _LIMITS.get(path.suffix.lower(), MAX_FILE_BYTES) + 1)
    return FileProbe(Path(os.path.realpath(path.parent)) / path.name, content, sibling)
