"""A card inside a CHARX: a ZIP with `card.json` at its root, beside the card's assets."""

import io
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import IO

from persona_tui.formats.card.limits import MAX_PARTS, unpacked_size_error
from persona_tui.model.errors import LimitError, PersonaError
from persona_tui.model.limits import MAX_IMAGE_BYTES, MAX_JSON_BYTES, check_file_size

_CARD_FILE = "card.json"
_DIRECTORY_ENTRY_SIGNATURE = b"PK\x01\x02"
_MAX_UNPACKED_BYTES = 8 * MAX_IMAGE_BYTES
_DAMAGE_ERRORS = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError, OSError)


def unwrap_charx(content: bytes) -> bytes:
    """Return an archive's card."""
    check_file_size(len(content), MAX_IMAGE_BYTES)
    with _opened(content) as archive:
        entry = copy(archive.getinfo(_CARD_FILE))
        # The stated size may be false, so what counts is how much comes out.
        entry.file_size = _MAX_UNPACKED_BYTES
        with _open_entry(archive, entry) as card_file:
            card = card_file.read(MAX_JSON_BYTES + 1)
    if len(card) > MAX_JSON_BYTES:
        raise unpacked_size_error()
    return card


def wrap_charx(card: bytes, content: bytes | None) -> bytes:
    """Return the archive with this card in place of its own. If there is no archive, make one."""
    if not content:
        return _new_archive(card)
    if unwrap_charx(content) == card:
        return content
    output = io.BytesIO()
    with _opened(content) as old:
        entries = old.infolist()
        check_file_size(sum(entry.file_size for entry in entries), _MAX_UNPACKED_BYTES)
        # Some hosts put a JPEG before the ZIP, so that the file also shows as a picture.
        zip_start = min(entry.header_offset for entry in entries)
        output.write(content[:zip_start])
        with zipfile.ZipFile(output, "a") as new:
            new.comment = old.comment
            for entry in entries:
                source = io.BytesIO(card) if entry.filename == _CARD_FILE else _open_entry(old, entry)
                with source, new.open(copy(entry), "w") as target:
                    shutil.copyfileobj(source, target)
                check_file_size(output.tell(), MAX_IMAGE_BYTES)
    return output.getvalue()


def _new_archive(card: bytes) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_CARD_FILE, card)
    return output.getvalue()


@contextmanager
def _opened(content: bytes) -> Iterator[zipfile.ZipFile]:
    """Open an archive. Damage that shows while it is open becomes a PersonaError."""
    if content.count(_DIRECTORY_ENTRY_SIGNATURE) > MAX_PARTS:
        raise LimitError(f"the archive is over the limit of {MAX_PARTS:,} files", "remove some assets")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield archive
    except _DAMAGE_ERRORS as error:
        problem = f"this is not a whole ZIP with a {_CARD_FILE} at its root"
        raise PersonaError(problem, "export it again") from error


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile unpacks bzip2 and LZMA without a bound, however little is asked for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        problem = f"{entry.filename} is compressed in a way that cannot be held to the limit of its size"
        raise LimitError(problem, "zip it again with the usual method, Deflate")
    return archive.open(entry)
