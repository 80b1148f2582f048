"""A PNG as a run of chunks. Its pixels are never decoded."""

import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.model.errors import PersonaError

SIGNATURE = b"\x89PNG\r\n\x1a\n"
DAMAGE_MEND = "download or export it again"
_HEAD = struct.Struct(">I4s")
_CHECKSUM_BYTES = 4


class Chunk(NamedTuple):
    kind: bytes
    start: int
    end: int

    def body(self, content: bytes) -> bytes:
        return content[self.start + _HEAD.size : self.end - _CHECKSUM_BYTES]

    def is_intact(self, content: bytes) -> bool:
        return packed(self.kind, self.body(content)) == content[self.start : self.end]


def chunks(content: bytes) -> Iterator[Chunk]:
    """Up to and including IEND."""
    if not content.startswith(SIGNATURE):
        raise PersonaError("this is not a PNG picture", "export the card as PNG or JSON")
    at = len(SIGNATURE)
    while at + _HEAD.size <= len(content):
        length, kind = _HEAD.unpack_from(content, at)
        end = at + _HEAD.size + length + _CHECKSUM_BYTES
        if end > len(content):
            break
        yield Chunk(kind, at, end)
        if kind == b"IEND":
            return
        at = end
    raise PersonaError(f"the picture is cut short or damaged at byte {at:,}", DAMAGE_MEND)


def packed(kind: bytes, body: bytes) -> bytes:
    return _HEAD.pack(len(body), kind) + body + zlib.crc32(kind + body).to_bytes(_CHECKSUM_BYTES)


def plain_picture() -> bytes:
    """Grey, and of a card's usual shape."""
    width, height = 400, 600
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    pixels = zlib.compress((b"\0" + b"\x80" * width) * height)
    return SIGNATURE + packed(b"IHDR", header) + packed(b"IDAT", pixels) + packed(b"IEND", b"")
