"""The card inside a CHARX file, which is a ZIP with `card.json` at its root beside the card's assets."""

import io
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from persona_tui.model.errors import MAX_IMAGE_BYTES, MAX_JSON_BYTES, PersonaError, check_file_size

_CARD = "card.json"
_MAX_UNPACKED = 8 * MAX_IMAGE_BYTES


@contextmanager
def _opened(content: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError, OSError) as error:
        raise PersonaError(
            f"this is not a whole ZIP with a {_CARD} at its root", "export it again"
        ) from error


def unwrap(content: bytes) -> bytes:
    with _opened(content) as archive:
        check_file_size(archive.getinfo(_CARD).file_size, MAX_JSON_BYTES)
        return archive.read(_CARD)


def wrap(data: bytes, content: bytes | None) -> bytes:
    if content and unwrap(content) == data:
        return content
    output = io.BytesIO()
    if not content:
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as new:
            new.writestr(_CARD, data)
        return output.getvalue()
    with _opened(content) as old:
        check_file_size(sum(entry.file_size for entry in old.infolist()), _MAX_UNPACKED)
        # Some hosts put a JPEG before the ZIP, so that the file also shows as a picture.
        output.write(content[: min(entry.header_offset for entry in old.infolist())])
        with zipfile.ZipFile(output, "a") as new:
            new.comment = old.comment
            for entry in old.infolist():
                source = io.BytesIO(data) if entry.filename == _CARD else old.open(entry)
                with source, new.open(copy(entry), "w") as target:
                    shutil.copyfileobj(source, target)
    return output.getvalue()
